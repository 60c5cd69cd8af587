"""Sends an asked's requests, and takes each answer to its end: a page for the store."""

import logging
from collections.abc import Awaitable
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.analysis.analyser import our_fault
from crawler.errors import CrawlerError
from crawler.frontier import losses
from crawler.frontier.checkpoint import StartError
from crawler.frontier.policy import LinkPolicy
from crawler.frontier.request import PageRequest, conditions, redirect_target
from crawler.frontier.scheduler import Walk
from crawler.middlewares.errors import Interrupted, PageRefused
from crawler.pipelines.tree import Read, Reader
from crawler.spiders.sitemaps import pages_in_sitemaps
from crawler.store.models import StoredPage
from crawler.store.writer import StoreWriter
from extraction.blocks.obstacles import hollowness

logger = logging.getLogger(__name__)

CONTENT = (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION, HTTPStatus.NOT_MODIFIED)


class Visitor:
    """It follows redirects itself, so that one to a page we know costs no second download."""

    def __init__(
        self, crawler: Crawler, walk: Walk, writer: StoreWriter, reader: Reader, budget: int
    ) -> None:
        self._crawler = crawler
        self._walk = walk
        self._writer = writer
        self._reader = reader
        self._budget = budget
        settings = crawler.settings
        self._sends_referrer = settings.getbool("REFERER_ENABLED")
        follows_redirects = settings.getbool("REDIRECT_ENABLED")
        self._most_hops = settings.getint("REDIRECT_MAX_TIMES") if follows_redirects else 0

    def send(self, asked: PageRequest) -> None:
        headers = conditions(self._reader.comparable(asked.previous))
        if self._sends_referrer and asked.want.referrer:
            headers["Referer"] = asked.want.referrer
        meta = {
            "purpose": "start" if asked.is_start else "page",
            "handle_httpstatus_all": True,
            "redirect_urls": asked.trail[:-1],
            "depth": asked.want.depth,
        }
        try:
            request = Request(
                asked.url,
                self._answered,
                errback=self._failed,
                headers=headers,
                meta=meta,
                cb_kwargs={"asked": asked},
                dont_filter=True,
            )
        except ValueError:
            self._walk.arrived()
            self._give_up(asked, losses.unread(asked, "dead", "the address is malformed"))
        else:
            self._crawler.engine.crawl(request)

    def withdraw(self) -> None:
        """Scrapy would send the requests that wait out a download delay before it stops."""
        for slot in self._crawler.engine.downloader.slots.values():
            while slot.queue:
                _, download = slot.queue.popleft()
                download.errback(Interrupted("the harvest is stopping"))

    async def _answered(self, response: Response, asked: PageRequest) -> None:
        self._walk.arrived()
        if target := redirect_target(response):
            await self._guarded(asked, self._redirect(asked, target, response.status))
        elif response.status not in CONTENT:
            self._give_up(asked, losses.after_status(asked, response.status))
        elif response.status == HTTPStatus.OK and (hollow := hollowness(response.body)):
            self._give_up(asked, losses.after_obstacle(asked, hollow, response.status))
        else:
            await self._guarded(asked, self._read(asked, response))

    def _failed(self, failure: Failure) -> None:
        self._walk.arrived()
        asked: PageRequest = failure.request.cb_kwargs["asked"]  # type: ignore[attr-defined]
        if isinstance(failure.value, Interrupted):
            self._walk.settle([])
        else:
            self._give_up(asked, losses.after_error(asked, failure.value or Exception()))

    async def _guarded(self, asked: PageRequest, step: Awaitable[None]) -> None:
        """Whatever goes wrong costs this page alone, unless it is the store."""
        try:
            await step
        except Interrupted:
            self._walk.settle([])
        except PageRefused as refusal:
            self._give_up(asked, losses.after_error(asked, refusal))
        except CrawlerError as error:
            self._walk.fail(error)
        except Exception as error:
            logger.debug("Reading %s:", asked.url, exc_info=True)
            self._give_up(asked, losses.unread(asked, "lost", our_fault(error)))

    async def _redirect(self, asked: PageRequest, target: str, status: int) -> None:
        course = None if asked.is_start else self._walk.course
        if len(asked.trail) > self._most_hops:
            cause = "it redirects too often (REDIRECT_MAX_TIMES)"
            self._give_up(asked, losses.unless_it_was_content(asked, "dead", cause, status))
        elif course and not course.scope.allows(target):
            self._give_up(asked, losses.after_stray_redirect(asked, target, status))
        elif course and self._is_anothers(course, asked, target):
            hops = asked.hops(target)
            hops[0].status = status
            if losses.is_detour(asked, status):
                hops[0].notes["fell_silent"] = True
            self._walk.settle(hops)
        else:
            asked.trail.append(target)
            await self._walk.recall([asked])
            self._walk.departed()
            self.send(asked)

    def _is_anothers(self, course: LinkPolicy, asked: PageRequest, target: str) -> bool:
        """Whether some other asked has fetched, or will fetch, the page at `target`."""
        key = course.frontier.key(target)
        ours = key in map(course.frontier.key, asked.trail)
        return not ours and not self._walk.queue.claim(key)

    async def _read(self, asked: PageRequest, response: Response) -> None:
        with self._walk.holding(response.body):
            read = await self._reader.read(asked, response)
        if obstacle := read.summary.obstacle:
            self._give_up(asked, losses.after_obstacle(asked, obstacle, response.status))
            return
        if asked.is_start or self._walk.course is None:
            await self._begin(asked, read)
            return
        self._walk.course.choose(read.page, read.summary, asked.want.depth)
        self._walk.queue.add(self._walk.course.keyed(read.page.wants))
        self._walk.settle(_pages_of(asked, read), read.source)

    async def _begin(self, asked: PageRequest, read: Read) -> None:
        job = self._writer.harvest.job
        course = LinkPolicy.from_start(self._crawler, job, read.summary)
        course.choose(read.page, read.summary, 0)
        lost: list[StoredPage] = []
        if job.scope == "site":
            listed, lost = await pages_in_sitemaps(self._crawler, read.page.url, self._budget)
            course.add_listed(read.page, listed)
        await self._walk.begin(course, [*_pages_of(asked, read), *lost], read.source)

    def _give_up(self, asked: PageRequest, page: StoredPage) -> None:
        if asked.is_start:
            self._walk.fail(StartError(page))
        else:
            self._walk.settle([page, *asked.hops(page.url)])


def _pages_of(asked: PageRequest, read: Read) -> list[StoredPage]:
    rest = [losses.cut_short(read.page, read.cut)] if read.cut else []
    hops = asked.hops(asked.url)
    if losses.fell_silent(asked, read.page):
        for page in (read.page, *hops):
            page.notes["fell_silent"] = True
    return [read.page, *rest, *hops]
