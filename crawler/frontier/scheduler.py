"""Keeps Scrapy supplied with requests until the store lacks no page that is wanted."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from scrapy.crawler import Crawler

from crawler.frontier.checkpoint import Checkpoint, costs_a_page, survey
from crawler.frontier.losses import unread
from crawler.frontier.policy import LinkPolicy
from crawler.frontier.queue import LinkQueue, NextStep
from crawler.frontier.request import PageRequest
from crawler.store.models import QueuedLink, StoredPage
from crawler.store.writer import StoreWriter
from extraction.limits import MIB

logger = logging.getLogger(__name__)

# Requests that wait in the downloader, so that a connection never waits for us. More would
# keep pages from other workers, and from the frontier's latest judgement.
SPARE_REQUESTS = 4
# While bodies of this size await their analysis, no more are asked for.
MOST_BYTES_IN_HAND = 32 * MIB


class Walk:
    """Only a few requests exist at a time. The rest of the site waits on the queue as addresses,
    and stays there while analysis or the store is behind."""

    def __init__(
        self, crawler: Crawler, writer: StoreWriter, queue: LinkQueue, backlog: int
    ) -> None:
        self.queue = queue
        self.course: LinkPolicy | None = None
        self.states: Counter[str] = Counter()
        self.failure: Exception | None = None
        self._crawler = crawler
        self._writer = writer
        concurrency = _concurrency(crawler)
        self._window = concurrency + min(concurrency, SPARE_REQUESTS)
        # A killed harvest fetches these again, so they are just enough to keep the pool busy.
        self._most_in_hand = max(self._window, backlog + SPARE_REQUESTS)
        self._downloading = 0
        self._in_hand = 0
        self._bytes_in_hand = 0
        self._changed = asyncio.Event()
        writer.on_written = self._written
        writer.on_failure = self.fail

    async def run(self, send: Callable[[PageRequest], None], *, revisiting: bool) -> bool:
        """Walk to the end. True when it falls to this process to finish the harvest."""
        while self.failure is None:
            self._changed.clear()
            if errands := self._take():
                await self._prepare(errands, revisiting=revisiting)
                for asked in errands:
                    send(asked)
            elif (
                self._in_hand
                or self._writer.behind
                or (lull := await self._lull()) is NextStep.WAIT
            ):
                await self._pause()
            elif lull is not NextStep.GO_ON:
                return lull is NextStep.FINISH
        raise self.failure

    def fail(self, error: Exception) -> None:
        self.failure = self.failure or error
        self._changed.set()

    def departed(self) -> None:
        """An asked has gone to the downloader again."""
        self._downloading += 1

    def arrived(self) -> None:
        """The downloader is done with an asked."""
        self._downloading -= 1
        self._changed.set()

    @contextmanager
    def holding(self, body: bytes) -> Iterator[None]:
        self._bytes_in_hand += len(body)
        try:
            yield
        finally:
            self._bytes_in_hand -= len(body)

    def settle(self, pages: Sequence[StoredPage], source: bytes | None = None) -> None:
        """An asked has ended in these pages; with none, there is nothing to write."""
        self._in_hand -= 1
        self._changed.set()
        if pages:
            self._record(pages, source)
            if not any(map(costs_a_page, pages)):
                self.queue.refund()

    async def begin(
        self, course: LinkPolicy, pages: list[StoredPage], source: bytes | None
    ) -> None:
        """Settle the start page. It is written before its links are queued, since no other worker
        can judge a page without it."""
        self.course = course
        self._record(pages, source)
        await self._writer.flush()
        for page in pages:
            self.queue.claim(course.frontier.key(page.url))
        self.queue.add(course.keyed(pages[0].wants))
        self.settle([])

    async def recall(self, errands: Sequence[PageRequest]) -> None:
        """Give the errands what earlier harvests had at their addresses."""
        writer, urls = self._writer, [asked.url for asked in errands]
        known = await writer.call(writer.store.pages.previous, writer.harvest, urls, ["summary"])
        for asked in errands:
            asked.previous = known.get(asked.url)
            asked.was_content |= asked.previous is not None

    def _take(self) -> list[PageRequest]:
        errands = []
        while (
            self._downloading < self._window
            and self._in_hand < self._most_in_hand
            and self._bytes_in_hand < MOST_BYTES_IN_HAND
            and not self._writer.behind
            and (want := self.queue.take(self._is_wanted))
        ):
            self._downloading += 1
            self._in_hand += 1
            errands.append(PageRequest(want))
        return errands

    def _is_wanted(self, want: QueuedLink) -> bool:
        reason = self.course.frontier.still_wanted(want.url) if self.course else None
        if reason:
            self._crawler.stats.inc_value(f"links/left/{reason}")
            self._record([unread(PageRequest(want), "left", reason)])
        return not reason

    async def _prepare(self, errands: list[PageRequest], *, revisiting: bool) -> None:
        if self.course is None and not errands[0].is_start:
            # This worker has joined a harvest that another began.
            await self._survey()
        if revisiting:
            await self.recall(errands)

    def _record(self, pages: Sequence[StoredPage], source: bytes | None = None) -> None:
        self._writer.add(pages, source)
        for page in pages:
            self.states[page.state] += 1
            self._crawler.stats.inc_value(f"pages/{page.state}")
            if page.state != "read" and page.cause:
                level = logging.WARNING if page.state == "lost" else logging.DEBUG
                logger.log(level, "%s %s: %s", page.state.capitalize(), page.url, page.cause)

    def _written(self, pages: Sequence[StoredPage]) -> None:
        self.queue.written(pages)
        self._changed.set()

    async def _lull(self) -> NextStep:
        await self._writer.flush()
        return NextStep.GO_ON if self.failure else await self.queue.lull(self._survey)

    async def _survey(self) -> Checkpoint:
        found = await self._writer.call(survey, self._writer.store, self._writer.harvest)
        self.course = LinkPolicy.from_survey(self._crawler, found)
        return found

    async def _pause(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self.queue.poll_seconds):
                await self._changed.wait()


def _concurrency(crawler: Crawler) -> int:
    """How many requests Scrapy's settings let one site have at a time. To them, 0 is no limit."""
    names = ("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN")
    return min(filter(None, map(crawler.settings.getint, names)), default=1)
