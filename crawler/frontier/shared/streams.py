"""What the workers of a harvest share in Redis. All of it can be rebuilt from the store."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec
from redis.asyncio import Redis

from crawler.errors import UsageError
from crawler.frontier.queue import Entry
from crawler.store.models import content_hash

GROUP = "workers"
# A stream keeps no order but that of arrival, so there is one for each of these least priorities.
BANDS = (85, 75, 20, 0)
# 64 bits tell a hundred million addresses apart.
DIGEST_LENGTH = 16
CHUNK = 1000

# The scripts take the keys `left` and `seen`, and then the streams, the free one first.
# Without `left`, Redis is new or has restarted, and would take stored pages for new ones.
OPEN = """
for i = 3, #KEYS do redis.pcall('XGROUP', 'CREATE', KEYS[i], 'workers', 0, 'MKSTREAM') end
redis.call('SET', KEYS[1], ARGV[1])
"""
EXCHANGE = """
local left = redis.call('GET', KEYS[1])
if not left then return {0, {}} end
local sent, taken, length = cjson.decode(ARGV[1]), {}, 0
left = left + sent.refunds
for _, new in ipairs(sent.add) do
    if new[2] == '' or redis.call('SADD', KEYS[2], new[2]) == 1 then
        redis.call('XADD', KEYS[3 + new[1]], '*', 'entry', new[3])
    end
end
for _, done in ipairs(sent.done) do
    redis.call('XACK', KEYS[3 + done[1]], 'workers', done[2])
    redis.call('XDEL', KEYS[3 + done[1]], done[2])
end
for i = 3, #KEYS do
    local price = i == 3 and 0 or 1
    local count = math.min(sent.most - #taken, price == 1 and left or sent.most)
    local read = count > 0 and redis.call(
        'XREADGROUP', 'GROUP', 'workers', sent.worker, 'COUNT', count, 'STREAMS', KEYS[i], '>')
    for _, message in ipairs(read and read[1][2] or {}) do
        table.insert(taken, {i - 3, message[1], message[2][2]})
        left = left - price
    end
    length = length + redis.call('XLEN', KEYS[i])
end
redis.call('SET', KEYS[1], left)
return {length, taken}
"""
BACKLOG = """
local left = redis.call('GET', KEYS[1])
if not left then return {0, {}} end
local takeable, held = 0, {}
for i = 3, #KEYS do
    local pending = redis.call('XPENDING', KEYS[i], 'workers', '-', '+', 100000)
    for _, one in ipairs(pending) do table.insert(held, {i - 3, unpack(one)}) end
    if i == 3 or tonumber(left) > 0 then
        takeable = takeable + redis.call('XLEN', KEYS[i]) - #pending
    end
end
return {takeable, held}
"""


class Receipt(NamedTuple):
    """Names a message: its stream's number, and its id there."""

    stream: int
    id: str


class Pending(NamedTuple):
    """A message that a worker has taken, and whose page is not stored yet."""

    receipt: Receipt
    worker: str
    idle_ms: int
    deliveries: int


Taken = list[tuple[Receipt, Entry]]


class Streams:
    """The keys under `logicaldoc:NAME:HARVEST:`. Any method may raise `RedisError`."""

    def __init__(self, redis: Redis, name: str, harvest: str, worker: str) -> None:
        self._redis: Any = redis
        self._worker = worker
        self._of_name = f"logicaldoc:{quote(name, safe='')}"
        self.namespace = f"{self._of_name}:{harvest}"
        self._seen = f"{self.namespace}:seen"
        self._streams = [f"{self.namespace}:queue:{band}" for band in ("free", *BANDS)]
        self._keys = [f"{self.namespace}:left", self._seen, *self._streams]
        self._open, self._exchange, self._backlog = (
            self._redis.register_script(script) for script in (OPEN, EXCHANGE, BACKLOG)
        )

    async def open(self, allowance: int, seen: Sequence[str]) -> None:
        digests = map(_digest, seen)
        while chunk := list(islice(digests, CHUNK)):
            await self._redis.sadd(self._seen, *chunk)
        await self._open(self._keys, [allowance])

    async def exchange(
        self, add: Sequence[Entry], done: Sequence[Receipt], refunds: int, most: int
    ) -> tuple[int, Taken]:
        """In one step: queue, acknowledge, refund and take. Also gives the messages' number."""
        added = [(_stream_of(one), one.key and _digest(one.key), _encode(one)) for one in add]
        sent = {"add": added, "done": done, "refunds": refunds, "most": most}
        message = msgspec.json.encode(sent | {"worker": self._worker})
        length, taken = await self._exchange(self._keys, [message])
        return length, [(Receipt(n, id.decode()), _decode(entry)) for n, id, entry in taken]

    async def backlog(self) -> tuple[int, list[Pending]]:
        """How many messages could be taken now, and those that have been."""
        takeable, held = await self._backlog(self._keys)
        return takeable, [
            Pending(Receipt(stream, id.decode()), worker.decode(), idle, deliveries)
            for stream, id, worker, idle, deliveries in held
        ]

    async def take_over(self, pending: Pending) -> Taken:
        """Empty if another worker was quicker, as the message is then less idle."""
        stream, id = pending.receipt
        claimed = await self._redis.xclaim(
            self._streams[stream], GROUP, self._worker, pending.idle_ms, [id]
        )
        return [(pending.receipt, _decode(fields[b"entry"])) for _, fields in claimed]

    async def forgive(self, receipt: Receipt) -> None:
        """Have the message count as never delivered."""
        stream = self._streams[receipt.stream]
        await self._redis.xclaim(stream, GROUP, self._worker, 0, [receipt.id], retrycount=0)

    async def see(self, key: str) -> bool:
        return bool(await self._redis.sadd(self._seen, _digest(key)))

    async def clear(self) -> None:
        """Remove the keys, and any that a harvest of the same name left when it was abandoned."""
        async for key in self._redis.scan_iter(f"{self._of_name}:*", CHUNK):
            await self._redis.unlink(key)


def _stream_of(entry: Entry) -> int:
    if entry.free:
        return 0
    return 1 + sum(entry.link.priority < least for least in BANDS[:-1])


def _encode(entry: Entry) -> str:
    """JSON can name an address, but no class or callback."""
    try:
        return msgspec.json.encode(entry).decode()
    except TypeError as error:
        raise UsageError(
            f"Workers can share only plain values in a request's meta: {error}."
        ) from None


def _decode(text: bytes) -> Entry:
    return msgspec.json.decode(text, type=Entry)


def _digest(key: str) -> str:
    return content_hash(key.encode())[:DIGEST_LENGTH]
