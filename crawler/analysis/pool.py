"""Decides where each page is analysed: here while the harvest is small, then in other processes."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from crawler.analysis.allowance import Allowance
from crawler.analysis.deadline import Overdue, cpu_deadline
from crawler.analysis.model import (
    Analysis,
    AnalysisConfig,
    Answer,
    NeedsSheets,
    PageSource,
    Unreadable,
)
from crawler.analysis.process import AnalysisProcess, ProcessEnded
from extraction.limits import MIB

if TYPE_CHECKING:
    from crawler.analysis.analyser import Analyser

# A new process must load the library and learn the site's template, which takes over a second.
# So a harvest has none until it has done so much without, and then gains one at a time.
PAGES_BEFORE_POOL, SECONDS_BEFORE_POOL = 300, 15.0
SECONDS_A_PROCESS = 4.0
# A larger page may take long enough to stall the downloads.
LARGEST_PAGE_HERE = 2 * MIB
# A small page that takes longer is begun again in a process that can be killed.
LONGEST_SECONDS_HERE = 3.0
# What analysis takes at its peak, in bytes.
MEMORY_AN_ELEMENT = 1700
MEMORY_A_BYTE = 12
MEMORY_A_PROCESS = 64 * MIB
# Pages wait until they fit into this together; one that needs more is analysed alone.
MEMORY_FOR_PAGES = 512 * MIB
# A page that needs more gets a process of its own, which gives the memory back when it ends.
MOST_MEMORY_POOLED = 96 * MIB
# One spider cannot feed more.
MOST_PROCESSES = 8
PAGES_A_PROCESS = 4
# The first end of a process may have another cause than the page, such as a lack of memory.
CRASHES_A_PAGE = 2

SheetSupplier = Callable[[str], Awaitable[bytes]]


def default_size() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_PROCESSES)


class AnalysisPool:
    """A page that crashes or hangs a process is `Unreadable`; the pages beside it are not."""

    def __init__(self, config: AnalysisConfig, size: int, timeout: float) -> None:
        self.config = config
        self.capacity = max(size, 1) * PAGES_A_PROCESS
        self._size = size
        self._timeout = timeout
        self._pages_here, self._seconds_here = 0, 0.0
        self._last_start = 0.0
        self._isolated = False
        self._processes: list[AnalysisProcess] = []
        self._places = asyncio.Semaphore(self.capacity)
        self._memory = Allowance(MEMORY_FOR_PAGES)

    def isolate(self) -> None:
        """Analyse nothing more in this process."""
        self._isolated = True

    async def analyse(self, source: PageSource, sheet_at: SheetSupplier) -> Analysis | Unreadable:
        while isinstance(answer := await self._ask(source), NeedsSheets):
            sheets = await asyncio.gather(*map(sheet_at, answer.urls))
            source.sheets.update(zip(answer.urls, sheets, strict=True))
        return answer

    def close(self) -> None:
        for process in self._processes:
            process.close()

    @cached_property
    def _analyser(self) -> "Analyser":
        """A night on which no page has changed does not even load it."""
        from crawler.analysis.analyser import Analyser

        return Analyser(self.config)

    async def _ask(self, source: PageSource) -> Answer:
        if not self._size:
            return self._analyser.analyse(source)
        memory = memory_needed(source.body)
        if memory <= MOST_MEMORY_POOLED and self._belongs_here(source):
            try:
                return self._analyse_here(source)
            except Overdue:
                self.isolate()
        ask = self._ask_alone if memory > MOST_MEMORY_POOLED else self._ask_pool
        if memory > MOST_MEMORY_POOLED:
            # Its process has the library to load, too.
            memory += MEMORY_A_PROCESS
        crashes = 0
        while crashes < CRASHES_A_PAGE:
            try:
                async with self._places, self._memory.taking(memory):
                    return await ask(source)
            except ProcessEnded as ending:
                crashes += ending.reached
        return Unreadable("it crashed the process that analysed it")

    def _belongs_here(self, source: PageSource) -> bool:
        self._isolated = self._isolated or any(process.ready for process in self._processes)
        return not self._isolated and len(source.body) <= LARGEST_PAGE_HERE

    def _analyse_here(self, source: PageSource) -> Answer:
        analyser, started = self._analyser, time.thread_time()
        with cpu_deadline(LONGEST_SECONDS_HERE):
            answer = analyser.analyse(source)
        self._seconds_here += time.thread_time() - started
        self._pages_here += 1
        is_long = self._pages_here >= PAGES_BEFORE_POOL or self._seconds_here > SECONDS_BEFORE_POOL
        if is_long and not self._processes:
            self._start_process()
        return answer

    async def _ask_pool(self, source: PageSource) -> Answer:
        return await self._least_busy().ask(source)

    def _least_busy(self) -> AnalysisProcess:
        """A further process is started only when all have work waiting."""
        self._processes = [process for process in self._processes if process.alive]
        is_due = time.monotonic() - self._last_start > SECONDS_A_PROCESS
        may_grow = is_due and len(self._processes) < self._size
        if not self._processes or (may_grow and all(one.load > 1 for one in self._processes)):
            self._start_process()
        return min(self._processes, key=attrgetter("load"))

    def _start_process(self) -> None:
        self._processes.append(AnalysisProcess(self.config, self._timeout))
        self._last_start = time.monotonic()

    async def _ask_alone(self, source: PageSource) -> Answer:
        process = AnalysisProcess(self.config, self._timeout)
        try:
            return await process.ask(source)
        finally:
            process.close()


def memory_needed(body: bytes) -> int:
    elements = body.count(b"<") - body.count(b"</")
    return MEMORY_AN_ELEMENT * elements + MEMORY_A_BYTE * len(body)
