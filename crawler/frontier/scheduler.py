"""Scrapy's scheduler, over a queue that the store can always rebuild."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Self

from scrapy import Request, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from crawler.frontier.carrying import Carrying, Reason
from crawler.frontier.checkpoint import Checkpoint, StartError, costs_a_page, read_checkpoint
from crawler.frontier.losses import unread
from crawler.frontier.messages import Callbacks, entry_of, link_request, local_request, page_request
from crawler.frontier.policy import LinkPolicy
from crawler.frontier.queue import Entry, LinkQueue, NextStep
from crawler.frontier.request import START, PageRequest, conditions
from crawler.frontier.window import SPARE_REQUESTS, Window
from crawler.store.models import CHECKS, PageState, QueuedLink, StoredPage
from crawler.store.writer import StoreWriter

logger = logging.getLogger(__name__)

DROPPED = "a middleware dropped its request"
MALFORMED = "the address is malformed"

Comparable = Callable[[StoredPage | None], StoredPage | None]


class Scheduler(BaseScheduler):
    """A request without a callback is a link, and waits in the queue as a small entry.

    A few entries at a time become requests again; the rest stay while analysis or the store is
    behind. Those requests, their retries and any with a callback of their own are sent in order.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.policy: LinkPolicy | None = None
        self.states: Counter[str] = Counter()
        self.failure: Exception | None = None
        self._crawler = crawler
        self._window = Window(crawler.settings)
        self._sends_referrer = crawler.settings.getbool("REFERER_ENABLED")
        self._ready: deque[Request] = deque()
        self._seen: set[int] = set()
        # By URL: the links that the spider has yielded, and that have not arrived here yet.
        self._offered: dict[str, Entry] = {}
        self._in_hand: set[PageRequest] = set()
        # When each was handed to the engine.
        self._downloading: dict[PageRequest, float] = {}
        self._is_idle = self._start_is_unwritten = False
        self._changed = asyncio.Event()
        self._feeder: asyncio.Task[None] | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def begin(
        self,
        writer: StoreWriter,
        queue: LinkQueue,
        callbacks: Callbacks,
        *,
        listed: Iterable[str],
        backlog: int,
        carrying: Carrying,
        comparable: Comparable | None,
        on_failure: Callable[[Exception], None],
    ) -> None:
        """Feed the engine until `end`. `comparable` is None on a site's first harvest."""
        self.queue = queue
        self._writer = writer
        self._callbacks = callbacks
        self._listed = listed
        self._carrying = carrying
        self._comparable = comparable
        self._on_failure = on_failure
        # A killed harvest fetches these again, so they are just enough to keep the pool busy.
        self._most_in_hand = max(self._window.widest, backlog + SPARE_REQUESTS)
        writer.on_written = self._written
        writer.on_failure = self.fail
        self._crawler.signals.connect(self._idle, signals.spider_idle)
        self._feeder = asyncio.create_task(self._feed())

    def end(self) -> None:
        """No more pages are wanted, so the spider may close once it is idle."""
        if self._feeder:
            self._feeder.cancel()
            self._feeder = None

    def fail(self, error: Exception) -> None:
        if self.failure is None:
            self.failure = error
            self.end()
            self._on_failure(error)

    # What Scrapy's engine calls.

    def enqueue_request(self, request: Request) -> bool:
        if request.callback is not None:
            self._ready.append(request)
            return True
        entry = entry_of(request)
        if self._offered.pop(entry.link.url, None) is None:
            # A middleware has made this one.
            entry.link = replace(entry.link, referrer=self._writer.harvest.job.start)
            entry.key = self.key(entry.link.url)
            if not self._see(entry.key):
                return False
        entry.free = self._reason_to_carry(entry, entry.link.url) is not None
        self._crawler.stats.inc_value("scheduler/enqueued")
        self.queue.add(entry)
        self._changed.set()
        return True

    def has_pending_requests(self) -> bool:
        return bool(self._ready)

    def next_request(self) -> Request | None:
        return self._ready.popleft() if self._ready else None

    def close(self, reason: str) -> None:
        self.end()

    # What the spider and its pipelines call.

    def key(self, url: str) -> str:
        """The same for addresses that are known to be one page."""
        return self.policy.frontier.key(url) if self.policy else url

    def follow(self, links: Iterable[QueuedLink]) -> Iterator[Request]:
        """The requests for those of the links that are new."""
        keyed = ((self.key(link.url), link) for link in links)
        return self.offer(Entry(link, key) for key, link in keyed if self._see(key))

    def offer(self, entries: Iterable[Entry]) -> Iterator[Request]:
        """The most urgent go first, as the first may be fetched before the last has arrived."""
        entries = list(entries)
        for entry in (entry for entry in entries if not entry.fresh):
            entry.link = replace(entry.link, priority=self._carrying.priority(entry.link))
        for entry in sorted(entries, key=lambda entry: -entry.link.priority):
            try:
                request = link_request(entry)
            except ValueError:
                self._refuse(entry, "dead", MALFORMED)
            else:
                self._offered[entry.link.url] = entry
                yield request

    async def claim(self, url: str) -> bool:
        """Whether no worker has fetched or queued the page. From now on none will."""
        key = self.key(url)
        return self._see(key) and await self.queue.claim(key)

    async def restore(self) -> Checkpoint:
        """Learn what the store knows: after a kill, or when other workers have added to it."""
        writer = self._writer
        found = await writer.call(read_checkpoint, writer.store, writer.harvest, self._listed)
        self.policy = LinkPolicy.from_checkpoint(self._crawler, found)
        self._seen.update(map(hash, found.keys))
        return found

    async def redirect(self, asked: PageRequest, target: str) -> None:
        asked.trail.append(target)
        await self._send([asked])

    def arrived(self, asked: PageRequest, latency: float | None = None) -> None:
        """The downloader is done with a request, whose answer took so long once it was sent."""
        handed_over = self._downloading.pop(asked, None)
        if handed_over is not None and latency is not None:
            self._window.note_wait(monotonic() - handed_over - latency)
        self._changed.set()

    def settle(
        self, asked: PageRequest, pages: Sequence[StoredPage], source: bytes | None = None
    ) -> None:
        """A request has ended in these pages; with none, it is still wanted."""
        if asked not in self._in_hand:
            return
        self._in_hand.remove(asked)
        self.arrived(asked)
        if pages:
            self._record(pages, source)
            self._start_is_unwritten |= asked.is_start
            if not (asked.entry.free or any(map(costs_a_page, pages))):
                self.queue.refund()

    def give_up(self, asked: PageRequest, page: StoredPage) -> None:
        if asked.is_start:
            self.fail(StartError(page))
        else:
            self.settle(asked, [page, *asked.hops(page.url)])

    # Feeding the engine.

    async def _feed(self) -> None:
        try:
            while True:
                self._changed.clear()
                if self._start_is_unwritten:
                    # No other worker can judge a page without it, so its links must wait.
                    self._start_is_unwritten = False
                    await self._writer.flush()
                if entries := await self.queue.take(self._room()):
                    await self._dispatch(entries)
                elif not (self._is_idle and self._crawler.crawling and await self._go_on()):
                    with suppress(TimeoutError):
                        async with asyncio.timeout(self.queue.poll_seconds):
                            await self._changed.wait()
        except Exception as error:
            self.fail(error)

    def _room(self) -> int:
        if self._writer.behind or not self._crawler.crawling:
            return 0
        if self.policy is None:
            # Until the start page is read, no other can be judged.
            return 0 if self._in_hand else 1
        downloads = self._window.size - len(self._downloading)
        return max(min(downloads, self._most_in_hand - len(self._in_hand)), 0)

    async def _dispatch(self, entries: list[Entry]) -> None:
        requests = [PageRequest(entry) for entry in entries]
        if self.policy is None and not requests[0].is_start:
            # This worker has joined a harvest that another began.
            await self.restore()
        self._crawler.stats.inc_value("scheduler/dequeued", len(entries))
        self._in_hand.update(requests)
        await self._send([asked for asked in requests if self._is_wanted(asked)])

    def _is_wanted(self, asked: PageRequest) -> bool:
        if self.policy is None or asked.entry.forced:
            return True
        if reason := self.policy.frontier.still_wanted(asked.link.url):
            self._crawler.stats.inc_value(f"links/left/{reason}")
            self.give_up(asked, unread(asked, "left", reason))
        return not reason

    async def _send(self, requests: list[PageRequest]) -> None:
        self._downloading |= dict.fromkeys(requests, monotonic())
        if self._comparable:
            await self._recall(requests)
        for asked in requests:
            has_copy = asked.previous is not None and asked.previous.state == "read"
            asked.carried = self._reason_to_carry(asked.entry, asked.url) if has_copy else None
            headers = conditions(self._comparable(asked.previous)) if self._comparable else {}
            if self._sends_referrer and asked.link.referrer:
                headers["Referer"] = asked.link.referrer
            try:
                self._crawl(page_request(asked, headers, self._callbacks))
            except ValueError:
                self.give_up(asked, unread(asked, "dead", MALFORMED))

    def _reason_to_carry(self, entry: Entry, url: str) -> Reason | None:
        return None if entry.fresh or entry.link.kind == START else self._carrying.reason(url)

    async def _recall(self, requests: Sequence[PageRequest]) -> None:
        """Give the requests what earlier harvests had at their addresses."""
        writer, urls = self._writer, [asked.url for asked in requests]
        known = await writer.call(writer.store.pages.previous, writer.harvest, urls, ["summary"])
        for asked in requests:
            asked.previous = known.get(asked.url)
            # What is only asked after may well have gone.
            asked.was_content |= asked.previous is not None and asked.link.kind not in CHECKS

    def _crawl(self, request: Request) -> None:
        """The request comes back through `enqueue_request`; this way the engine is woken too."""
        self._is_idle = False
        self._crawler.engine.crawl(request)

    def _idle(self) -> None:
        if self._feeder and self._crawler.crawling:
            self._is_idle = True
            self._changed.set()
            raise DontCloseSpider

    async def _go_on(self) -> bool:
        """With the engine idle: False if we must wait for other workers."""
        await self._note_dropped()
        await self._writer.flush()
        step = await self.queue.next_step()
        if step is NextStep.PLAN:
            self._crawl(local_request(self._callbacks.plan))
        elif step is NextStep.HELP:
            self._crawl(local_request(self._callbacks.help))
        return step is not NextStep.WAIT

    async def _note_dropped(self) -> None:
        """What has not come back by now never will, and the store must not go on wanting it."""
        for asked in list(self._in_hand):
            self.give_up(asked, unread(asked, "left", DROPPED))
        while self._offered:
            _, entry = self._offered.popitem()
            if not entry.key or await self.queue.claim(entry.key):
                self._refuse(entry, "left", DROPPED)

    def _refuse(self, entry: Entry, state: PageState, cause: str) -> None:
        """Give up a link that never reached the queue."""
        asked = PageRequest(entry)
        page = unread(asked, state, cause)
        if asked.is_start:
            self.fail(StartError(page))
        else:
            self._record([page])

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

    def _see(self, key: str) -> bool:
        """Whether the key is new to this process."""
        known = len(self._seen)
        self._seen.add(hash(key))
        return len(self._seen) > known
