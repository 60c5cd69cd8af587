"""The queue of a harvest that workers share.

scrapy-redis forgets a page once a worker has taken it, and Redis may forget everything. So an empty
queue proves nothing: when no live worker is busy, one of them asks the store what is missing, and
either queues that again or finishes the harvest.
"""

import logging
from collections.abc import Callable, Iterable, Sequence

from crawler.frontier.losses import unread
from crawler.frontier.queue import NextStep, Surveyor
from crawler.frontier.request import PageRequest
from crawler.frontier.shared.connection import Connection
from crawler.frontier.shared.state import SharedState
from crawler.store.models import UNFINISHED, QueuedLink, StoredPage, now
from crawler.store.workers import LEASE
from crawler.store.writer import StoreWriter

logger = logging.getLogger(__name__)

# A page is given up when this many workers have died with it in hand.
MOST_TRIES = 3


class SharedQueue:
    poll_seconds: float | None = 0.1

    def __init__(
        self, connection: Connection, board: SharedState, writer: StoreWriter, budget: int
    ) -> None:
        self._connection = connection
        self._board = board
        self._writer = writer
        self._budget = budget
        self._me = writer.store.workers.id
        self._lock = f"finish:{writer.harvest.id}"
        # Spares Redis the links that every page repeats.
        self._offered: set[int] = set()
        self._in_hand: set[str] = set()
        # A page on its last try waits until it can be fetched alone, so that no other is blamed.
        self._suspect: QueuedLink | None = None
        self._busy = False
        self._unreached: int | None = None

    @property
    def waiting(self) -> int:
        if self._unreached is None:
            with self._connection.best_effort():
                return len(self._board)
        return self._unreached or 0

    def add(self, wants: Iterable[tuple[str, QueuedLink]]) -> None:
        fresh = {key: want for key, want in wants if hash(key) not in self._offered}
        self._offered.update(map(hash, fresh))
        with self._connection.best_effort():
            # A board that is not ready would take pages that are long stored for new ones.
            if fresh and self._board.spent() is not None:
                for want, is_new in zip(fresh.values(), self._board.see(list(fresh)), strict=True):
                    if is_new:
                        self._board.push(want)

    def claim(self, key: str) -> bool:
        with self._connection.best_effort():
            return self._board.see([key])[0]
        return True

    def take(self, is_wanted: Callable[[QueuedLink], bool]) -> QueuedLink | None:
        with self._connection.best_effort():
            if self._suspect is None and (want := self._take(is_wanted)):
                if self._board.count_try(want.url) < MOST_TRIES:
                    return self._hold(want)
                self._suspect = want
                self._board.count_try(want.url, -1)
        if self._suspect is None or self._in_hand:
            return None
        with self._connection.best_effort():
            self._board.count_try(self._suspect.url)
        return self._hold(self._suspect)

    def refund(self) -> None:
        with self._connection.best_effort():
            self._board.spend(-1)

    def written(self, pages: Sequence[StoredPage]) -> None:
        urls = self._in_hand.intersection(page.url for page in pages)
        self._in_hand -= urls
        if self._suspect and self._suspect.url in urls:
            self._suspect = None
        with self._connection.best_effort():
            self._board.forget_tries(urls)

    async def lull(self, survey: Surveyor) -> NextStep:
        if self._suspect:
            return NextStep.GO_ON
        with self._connection.best_effort():
            self._board.mark_idle(self._me)
            self._busy = False
            lull = await self._take_stock(survey)
            self._connection.is_back()
            return lull
        self._connection.is_away()
        return NextStep.WAIT

    def close(self, *, ended: bool) -> None:
        with self._connection.best_effort():
            # Leaving with a page in hand is not dying of it.
            self._board.forget_tries(self._in_hand)
            self._board.mark_idle(self._me)
            if ended:
                self._board.clear()
        self._connection.redis.close()

    def _take(self, is_wanted: Callable[[QueuedLink], bool]) -> QueuedLink | None:
        spent = self._board.spent()
        if spent is None:
            # The board has forgotten who is busy, too.
            if self._in_hand:
                self._board.mark_busy(self._me)
            return None
        if spent >= self._budget or not (self._busy or len(self._board)):
            return None
        if not self._busy:
            self._board.mark_busy(self._me)
            self._busy = True
        while want := self._board.pop():
            if self._board.spend(1) > self._budget:
                self._board.spend(-1)
                self._board.push(want)
                return None
            if is_wanted(want):
                return want
            self._board.spend(-1)
        return None

    def _hold(self, want: QueuedLink) -> QueuedLink:
        self._in_hand.add(want.url)
        return want

    async def _take_stock(self, survey: Surveyor) -> NextStep:
        call, workers = self._writer.call, self._writer.store.workers
        if await self._others_are_busy() or not await call(workers.acquire, self._lock):
            return NextStep.WAIT
        lull = NextStep.WAIT
        try:
            lull = await self._decide(survey)
        finally:
            if lull is not NextStep.FINISH:
                await call(workers.release, self._lock)
        return lull

    async def _others_are_busy(self) -> bool:
        if not (busy := self._board.busy()):
            return False
        live = await self._writer.call(self._writer.store.workers.live, self._writer.harvest.id)
        return any(worker.id in busy and now() - worker.beat < LEASE for worker in live)

    async def _decide(self, survey: Surveyor) -> NextStep:
        """Called with the lock, which the worker that finishes keeps."""
        writer = self._writer
        latest = await writer.call(writer.store.harvests.get, writer.harvest.id)
        writer.harvest = latest or writer.harvest
        if writer.harvest.state != "running":
            return NextStep.FINISH if writer.harvest.state in UNFINISHED else NextStep.LEAVE
        # The lock's last holder may have just refilled the queue.
        spent = self._board.spent()
        if (spent is not None and spent < self._budget and len(self._board)) or (
            await self._others_are_busy()
        ):
            return NextStep.WAIT
        found = await survey()
        if self._give_up_killers(found.missing.values()):
            return NextStep.GO_ON
        if not found.missing or found.spent >= self._budget:
            self._unreached = len(found.missing)
            return NextStep.FINISH
        if found.stored_keys:
            logger.info("Queueing again the %d pages that the store lacks", len(found.missing))
        self._board.rebuild(
            [*found.stored_keys, *found.missing], found.missing.values(), found.spent
        )
        return NextStep.GO_ON

    def _give_up_killers(self, missing: Iterable[QueuedLink]) -> bool:
        tries = self._board.tries()
        cause = f"{MOST_TRIES} workers died while they were reading it"
        killers = [want for want in missing if tries.get(want.url, 0) >= MOST_TRIES]
        for want in killers:
            logger.warning("Lost %s: %s", want.url, cause)
            self._writer.add([unread(PageRequest(want), "lost", cause)])
        return bool(killers)
