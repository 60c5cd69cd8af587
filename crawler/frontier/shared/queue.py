"""The queue of a harvest that workers share: a consumer group on Redis streams.

A message is acknowledged once its page is stored, so Redis knows what each worker holds. It may
itself forget everything, which is why the worker that plans asks the store before it finishes.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence

from crawler.frontier.losses import unread
from crawler.frontier.queue import Entry, NextStep
from crawler.frontier.request import PageRequest
from crawler.frontier.shared.connection import Connection
from crawler.frontier.shared.streams import CHUNK, Pending, Receipt, Streams, Taken
from crawler.frontier.shared.tasks import Tasks
from crawler.store.models import StoredPage
from crawler.store.writer import StoreWriter

logger = logging.getLogger(__name__)

# A page is given up when this many workers have died with it in hand.
MOST_TRIES = 3


class SharedQueue:
    poll_seconds: float | None = 0.1

    def __init__(
        self, connection: Connection, streams: Streams, tasks: Tasks, writer: StoreWriter
    ) -> None:
        self.waiting = 0
        self._connection = connection
        self._streams = streams
        self._tasks = tasks
        self._writer = writer
        self._lock = f"finish:{writer.harvest.id}"
        self._has_lock = False
        # What Redis has yet to be told.
        self._added: list[Entry] = []
        self._done: list[Receipt] = []
        self._refunds = 0
        self._held: defaultdict[str, list[Receipt]] = defaultdict(list)
        self._taken_over: list[Entry] = []
        # A page on its last try is fetched alone, so that no other is blamed.
        self._is_last_try = False

    async def open_round(self, allowance: int, seen: Sequence[str]) -> None:
        with self._connection.best_effort():
            await self._streams.open(allowance, seen)

    def add(self, entry: Entry) -> None:
        self._added.append(entry)

    async def claim(self, key: str) -> bool:
        with self._connection.best_effort():
            return await self._streams.see(key)
        return True

    async def take(self, most: int) -> list[Entry]:
        entries, self._taken_over = self._taken_over[:most], self._taken_over[most:]
        with self._connection.best_effort():
            entries += self._hold(
                await self._exchange(0 if self._is_last_try else most - len(entries))
            )
        return entries

    def refund(self) -> None:
        self._refunds += 1

    def written(self, pages: Sequence[StoredPage]) -> None:
        for page in pages:
            self._done += self._held.pop(page.url, ())

    async def next_step(self) -> NextStep:
        if self._taken_over:
            return NextStep.GO_ON
        self._is_last_try = False
        with self._connection.best_effort():
            await self._exchange(0)
            step = await self._decide()
            self._connection.is_back()
            return step
        self._connection.is_away()
        return NextStep.WAIT

    async def close(self, *, ended: bool) -> None:
        with self._connection.best_effort():
            if ended:
                await self._streams.clear()
            else:
                await self._exchange(0)
                # Leaving with a page in hand is not dying of it.
                for receipts in self._held.values():
                    await self._streams.forgive(receipts[0])
        await self._connection.redis.aclose()

    async def _exchange(self, most: int) -> Taken:
        """Links go before acknowledgements, so that no worker takes the harvest for finished."""
        while len(self._added) > CHUNK:
            await self._streams.exchange(self._added[:CHUNK], (), 0, 0)
            del self._added[:CHUNK]
        added, done, refunds = self._added[:], self._done[:], self._refunds
        self.waiting, taken = await self._streams.exchange(added, done, refunds, most)
        del self._added[: len(added)], self._done[: len(done)]
        self._refunds -= refunds
        return taken

    def _hold(self, taken: Taken) -> list[Entry]:
        for receipt, entry in taken:
            self._held[entry.link.url].append(receipt)
        return [entry for _, entry in taken]

    async def _decide(self) -> NextStep:
        call, workers = self._writer.call, self._writer.store.workers
        takeable, pending = await self._streams.backlog()
        if not takeable and not pending:
            if self._has_lock:
                await self._exchange(0)
                return NextStep.PLAN
            # The lock's last holder may have just opened a round, so we look again once we have it.
            self._has_lock = await call(workers.acquire, self._lock)
            if self._has_lock:
                return NextStep.GO_ON
            return NextStep.HELP if await self._tasks.want_help() else NextStep.WAIT
        if self._has_lock:
            await call(workers.release, self._lock)
            self._has_lock = False
        return NextStep.GO_ON if takeable or await self._take_over(pending) else NextStep.WAIT

    async def _take_over(self, pending: list[Pending]) -> bool:
        """Take the messages that no live worker is working on, if there are any."""
        writer = self._writer
        others = await writer.call(writer.store.workers.others, writer.harvest.id)
        orphans = [one for one in pending if one.worker not in others]
        trusted = [one for one in orphans if one.deliveries < MOST_TRIES - 1]
        self._is_last_try = bool(orphans) and not trusted
        for orphan in trusted or orphans[:1]:
            for entry in self._hold(await self._streams.take_over(orphan)):
                if orphan.deliveries < MOST_TRIES:
                    self._taken_over.append(entry)
                else:
                    cause = f"{MOST_TRIES} workers died while they were reading it"
                    logger.warning("Lost %s: %s", entry.link.url, cause)
                    self._writer.add([unread(PageRequest(entry), "lost", cause)])
        return bool(orphans)
