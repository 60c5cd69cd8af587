"""What the workers of a harvest share in Redis. All of it can be rebuilt from the store."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any
from urllib.parse import quote

import msgspec
from redis import Redis
from scrapy import Request, Spider
from scrapy_redis.queue import PriorityQueue

from crawler.batching import batches
from crawler.store.models import QueuedLink, content_hash

# 64 bits tell a hundred million addresses apart.
DIGEST_LENGTH = 16
CHUNK = 1000


class WantSerializer:
    """JSON in place of scrapy-redis's pickles. It can name an address, but no class or callback."""

    @staticmethod
    def dumps(request: dict[str, Any]) -> bytes:
        return msgspec.json.encode(request["meta"]["want"])

    @staticmethod
    def loads(data: bytes) -> dict[str, Any]:
        return {"url": "data:,", "meta": {"want": msgspec.json.decode(data, type=QueuedLink)}}


class SharedState:
    """The keys under `logicaldoc:NAME:HARVEST:`. Any method may raise `RedisError`.

    queue  the wants, by priority          spent  pages taken from the budget
    seen   digests of the keys ever queued  tries  how often each unwritten page was taken
    busy   workers that may add more        ready  absent until the others match the store
    """

    def __init__(self, redis: Redis, spider: Spider, name: str, harvest: str) -> None:
        self._redis: Any = redis
        self._of_name = f"logicaldoc:{quote(name, safe='')}"
        self.namespace = f"{self._of_name}:{harvest}"
        # scrapy-redis fills in its key as a template.
        template = self._key("queue").replace("%", "%%")
        self._queue = PriorityQueue(redis, spider, template, WantSerializer)

    def __len__(self) -> int:
        return len(self._queue)

    def spent(self) -> int | None:
        """None while the board is not ready: it is new, or Redis has restarted empty."""
        ready, spent = self._redis.mget(self._key("ready"), self._key("spent"))
        return int(spent or 0) if ready else None

    def spend(self, pages: int) -> int:
        return int(self._redis.incrby(self._key("spent"), pages))

    def see(self, keys: Sequence[str]) -> list[bool]:
        """Which of the keys no worker has seen before."""
        pipeline = self._redis.pipeline(transaction=False)
        for key in keys:
            pipeline.sadd(self._key("seen"), _digest(key))
        return list(map(bool, pipeline.execute()))

    def push(self, want: QueuedLink) -> None:
        self._queue.push(Request("data:,", priority=want.priority, meta={"want": want}))

    def pop(self) -> QueuedLink | None:
        request = self._queue.pop()
        return request.meta["want"] if request else None

    def count_try(self, url: str, step: int = 1) -> int:
        return int(self._redis.hincrby(self._key("tries"), url, step))

    def forget_tries(self, urls: Collection[str]) -> None:
        if urls:
            self._redis.hdel(self._key("tries"), *urls)

    def tries(self) -> dict[str, int]:
        return {url.decode(): int(n) for url, n in self._redis.hgetall(self._key("tries")).items()}

    def mark_busy(self, worker: str) -> None:
        self._redis.sadd(self._key("busy"), worker)

    def mark_idle(self, worker: str) -> None:
        self._redis.srem(self._key("busy"), worker)

    def busy(self) -> set[str]:
        return {worker.decode() for worker in self._redis.smembers(self._key("busy"))}

    def rebuild(self, seen: Iterable[str], wants: Iterable[QueuedLink], spent: int) -> None:
        self._redis.delete(self._key("ready"), self._key("queue"))
        # A Redis that restarts meanwhile loses this key, and then the board is not made ready.
        self._redis.set(self._key("rebuilding"), 1)
        for chunk in batches(map(_digest, seen), CHUNK):
            self._redis.sadd(self._key("seen"), *chunk)
        for want in wants:
            self.push(want)
        self._redis.set(self._key("spent"), spent)
        self._redis.rename(self._key("rebuilding"), self._key("ready"))

    def clear(self) -> None:
        """Remove the keys, and any that a harvest of the same name left when it was abandoned."""
        for key in self._redis.scan_iter(f"{self._of_name}:*", CHUNK):
            self._redis.unlink(key)

    def _key(self, name: str) -> str:
        return f"{self.namespace}:{name}"


def _digest(key: str) -> str:
    return content_hash(key.encode())[:DIGEST_LENGTH]
