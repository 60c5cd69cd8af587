"""What is left to fetch, within the page budget. It is only a cache of what the store says."""

import heapq
from collections.abc import Awaitable, Callable, Iterable, Sequence
from enum import Enum, auto
from itertools import count
from typing import Protocol

from crawler.frontier.checkpoint import Checkpoint
from crawler.store.models import QueuedLink, StoredPage

Surveyor = Callable[[], Awaitable[Checkpoint]]


class NextStep(Enum):
    """What a process that has run out of work is to do."""

    GO_ON = auto()
    WAIT = auto()
    FINISH = auto()
    # Another worker has finished the harvest.
    LEAVE = auto()


class LinkQueue(Protocol):
    # How often to look for work that others have added; None when there are no others.
    poll_seconds: float | None

    @property
    def waiting(self) -> int:
        """How many pages wait their turn. At the finish, those that the budget did not reach."""

    def add(self, wants: Iterable[tuple[str, QueuedLink]]) -> None:
        """Queue those of the wants whose keys are new."""

    def claim(self, key: str) -> bool:
        """Whether the key is new. From now on it is not."""

    def take(self, is_wanted: Callable[[QueuedLink], bool]) -> QueuedLink | None:
        """The most urgent want that passes the test, paid for from the budget."""

    def refund(self) -> None:
        """A want that was taken has cost no page."""

    def written(self, pages: Sequence[StoredPage]) -> None:
        """These pages are safe in the store."""

    async def lull(self, survey: Surveyor) -> NextStep:
        """Called with nothing to take, nothing in hand and all pages written."""

    def close(self, *, ended: bool) -> None:
        """`ended`: the harvest is over for good, not just for this process."""


class LocalQueue:
    """For a harvest in one process. It asks the store once, before it begins."""

    poll_seconds: float | None = None

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._seen: set[int] = set()
        self._queue: list[tuple[int, int, QueuedLink]] = []
        self._arrivals = count()
        self._begun = False

    @property
    def waiting(self) -> int:
        return len(self._queue)

    def add(self, wants: Iterable[tuple[str, QueuedLink]]) -> None:
        for key, want in wants:
            if self.claim(key):
                heapq.heappush(self._queue, (-want.priority, next(self._arrivals), want))

    def claim(self, key: str) -> bool:
        known = len(self._seen)
        self._seen.add(hash(key))
        return len(self._seen) > known

    def take(self, is_wanted: Callable[[QueuedLink], bool]) -> QueuedLink | None:
        while self._queue and self._budget > 0:
            if is_wanted(want := heapq.heappop(self._queue)[-1]):
                self._budget -= 1
                return want
        return None

    def refund(self) -> None:
        self._budget += 1

    def written(self, pages: Sequence[StoredPage]) -> None:
        """Nobody else needs to know."""

    async def lull(self, survey: Surveyor) -> NextStep:
        if self._begun:
            return NextStep.FINISH
        found = await survey()
        self._begun = True
        self._budget -= found.spent
        self._seen.update(map(hash, found.stored_keys))
        self.add(found.missing.items())
        return NextStep.GO_ON

    def close(self, *, ended: bool) -> None:
        """It holds nothing outside this process."""
