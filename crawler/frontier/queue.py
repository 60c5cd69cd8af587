"""What is left to fetch, within the page budget. It is only a cache of what the store says."""

import heapq
from collections import deque
from collections.abc import Sequence
from enum import Enum, auto
from itertools import count
from typing import Protocol

import msgspec

from crawler.store.models import Json, QueuedLink, StoredPage


class Entry(msgspec.Struct, omit_defaults=True):
    """A link in the queue."""

    link: QueuedLink
    # Of entries with one key, only the first is queued. One without a key always is.
    key: str = ""
    # It is fetched even if it looks like a trap, or like a copy of another page.
    forced: bool = False
    # It is fetched even if the last harvest's copy would do.
    fresh: bool = False
    # It needs no request, and so none of the budget.
    free: bool = False
    # What spider middlewares changed in its request: url, headers, cookies, meta.
    changes: Json | None = None


class NextStep(Enum):
    """What a process that has run out of work is to do."""

    GO_ON = auto()
    WAIT = auto()
    # No worker has any, and it falls to this one to open another round or to finish.
    PLAN = auto()
    # Another is finishing, and has records for it to read.
    HELP = auto()


class LinkQueue(Protocol):
    # How often to look for work that others have added; None when there are no others.
    poll_seconds: float | None

    @property
    def waiting(self) -> int:
        """How many pages wait their turn. At the finish, those that the budget did not reach."""

    async def open_round(self, allowance: int, seen: Sequence[str]) -> None:
        """Let so many pages be taken from now on, and take these keys as not new."""

    def add(self, entry: Entry) -> None: ...

    async def claim(self, key: str) -> bool:
        """Whether the key is new to the other workers. From now on it is not."""

    async def take(self, most: int) -> list[Entry]:
        """The most urgent entries, paid for from the allowance."""

    def refund(self) -> None:
        """An entry that was paid for has cost no page."""

    def written(self, pages: Sequence[StoredPage]) -> None:
        """These pages are safe in the store."""

    async def next_step(self) -> NextStep:
        """Called with nothing in hand and all pages written."""

    async def close(self, *, ended: bool) -> None:
        """`ended`: the harvest is over for good, not just for this process."""


class LocalQueue:
    """For a harvest in one process."""

    poll_seconds: float | None = None

    def __init__(self) -> None:
        self._allowance = 0
        self._free: deque[Entry] = deque()
        self._paid: list[tuple[int, int, Entry]] = []
        self._arrivals = count()

    @property
    def waiting(self) -> int:
        return len(self._free) + len(self._paid)

    async def open_round(self, allowance: int, seen: Sequence[str]) -> None:
        self._allowance = allowance

    def add(self, entry: Entry) -> None:
        if entry.free:
            self._free.append(entry)
        else:
            heapq.heappush(self._paid, (-entry.link.priority, next(self._arrivals), entry))

    async def claim(self, key: str) -> bool:
        return True

    async def take(self, most: int) -> list[Entry]:
        taken: list[Entry] = []
        while self._free and len(taken) < most:
            taken.append(self._free.popleft())
        while self._paid and self._allowance > 0 and len(taken) < most:
            self._allowance -= 1
            taken.append(heapq.heappop(self._paid)[-1])
        return taken

    def refund(self) -> None:
        self._allowance += 1

    def written(self, pages: Sequence[StoredPage]) -> None:
        """Nobody else needs to know."""

    async def next_step(self) -> NextStep:
        can_take = self._free or (self._paid and self._allowance > 0)
        return NextStep.GO_ON if can_take else NextStep.PLAN

    async def close(self, *, ended: bool) -> None:
        """It holds nothing outside this process."""
