"""The batches of records that are left to read after the walk: one more stream of the group.

It only shares the work out. The leading worker asks the store what is done, and does the rest.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from redis import RedisError

from crawler.frontier.shared.streams import GROUP
from crawler.store.writer import StoreWriter

# To help, a worker must first join the whole site. That is not worth it for what is over sooner.
HEAD_START_SECONDS = 5.0


class Task(NamedTuple):
    id: bytes
    # Equal for workers that have joined the site alike.
    plan: str
    number: int


class Tasks:
    """While Redis is away, or has forgotten the stream, there are none."""

    def __init__(self, redis: Any, namespace: str, writer: StoreWriter) -> None:
        self._redis = redis
        self._stream = f"{namespace}:batches"
        self._writer = writer
        self._worker = writer.store.workers.id
        self._noticed: float | None = None
        self._is_prepared = False

    async def announce(self) -> None:
        """The pages are final, so the others may begin to join them."""
        with suppress(RedisError):
            await self._redis.xgroup_create(self._stream, GROUP, 0, mkstream=True)

    async def offer(self, plan: str, numbers: Iterable[int]) -> None:
        """Instead of any that an earlier leader has left."""
        with suppress(RedisError):
            await self._redis.xtrim(self._stream, 0, approximate=False)
            for number in numbers:
                task = {"plan": plan, "number": number}
                await self._redis.xadd(self._stream, task, nomkstream=True)

    async def withdraw(self) -> None:
        with suppress(RedisError):
            await self._redis.unlink(self._stream)

    async def want_help(self) -> bool:
        """True once in order to prepare, and then whenever there is a task to take."""
        with suppress(RedisError):
            taken = (await self._redis.xpending(self._stream, GROUP))["pending"]
            self._noticed = self._noticed or time.monotonic()
            if time.monotonic() - self._noticed < HEAD_START_SECONDS:
                return False
            was_prepared, self._is_prepared = self._is_prepared, True
            return not was_prepared or await self._redis.xlen(self._stream) > taken
        return False

    async def take(self) -> Task | None:
        with suppress(RedisError):
            read = await self._redis.xreadgroup(GROUP, self._worker, {self._stream: ">"}, count=1)
            for _, [(id, task)] in read:
                return Task(id, task[b"plan"].decode(), int(task[b"number"]))
        return None

    async def acknowledge(self, task: Task) -> None:
        with suppress(RedisError):
            await self._redis.xdel(self._stream, task.id)
            await self._redis.xack(self._stream, GROUP, task.id)

    async def are_in_hand(self) -> bool:
        """Whether another worker has taken one, and is alive."""
        with suppress(RedisError):
            holders = (await self._redis.xpending(self._stream, GROUP))["consumers"]
            writer = self._writer
            others = await writer.call(writer.store.workers.others, writer.harvest.id)
            return any(holder["name"].decode() in others for holder in holders)
        return False
