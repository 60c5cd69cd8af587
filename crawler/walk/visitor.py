"""Sends an errand's requests, and takes each answer to its end: a page for the store."""

import logging
from collections.abc import Awaitable
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from crawler.analysis.analyser import our_fault
from crawler.errors import CrawlerError
from crawler.middlewares.errors import Interrupted, PageRefused
from crawler.store.models import StoredPage
from crawler.walk import mishaps
from crawler.walk.course import Course
from crawler.walk.errand import Errand, conditions, redirect_target
from crawler.walk.ledger import Ledger
from crawler.walk.reader import Read, Reader
from crawler.walk.survey import StartError
from crawler.walk.walk import Walk
from extraction.blocks.obstacles import hollowness

logger = logging.getLogger(__name__)

CONTENT = (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION, HTTPStatus.NOT_MODIFIED)


class Visitor:
    """It follows redirects itself, so that one to a page we know costs no second download."""

    def __init__(
        self, crawler: Crawler, walk: Walk, ledger: Ledger, reader: Reader, budget: int
    ) -> None:
        self._crawler = crawler
        self._walk = walk
        self._ledger = ledger
        self._reader = reader
        self._budget = budget
        settings = crawler.settings
        self._sends_referrer = settings.getbool("REFERER_ENABLED")
        follows_redirects = settings.getbool("REDIRECT_ENABLED")
        self._most_hops = settings.getint("REDIRECT_MAX_TIMES") if follows_redirects else 0

    def send(self, errand: Errand) -> None:
        headers = conditions(self._reader.comparable(errand.previous))
        if self._sends_referrer and errand.want.referrer:
            headers["Referer"] = errand.want.referrer
        meta = {
            "purpose": "start" if errand.is_start else "page",
            "handle_httpstatus_all": True,
            "redirect_urls": errand.trail[:-1],
            "depth": errand.want.depth,
        }
        try:
            request = Request(
                errand.url,
                self._answered,
                errback=self._failed,
                headers=headers,
                meta=meta,
                cb_kwargs={"errand": errand},
                dont_filter=True,
            )
        except ValueError:
            self._walk.arrived()
            self._give_up(errand, mishaps.unread(errand, "dead", "the address is malformed"))
        else:
            self._crawler.engine.crawl(request)

    def withdraw(self) -> None:
        """Scrapy would send the requests that wait out a download delay before it stops."""
        for slot in self._crawler.engine.downloader.slots.values():
            while slot.queue:
                _, download = slot.queue.popleft()
                download.errback(Interrupted("the harvest is stopping"))

    async def _answered(self, response: Response, errand: Errand) -> None:
        self._walk.arrived()
        if target := redirect_target(response):
            await self._guarded(errand, self._redirect(errand, target, response.status))
        elif response.status not in CONTENT:
            self._give_up(errand, mishaps.after_status(errand, response.status))
        elif response.status == HTTPStatus.OK and (hollow := hollowness(response.body)):
            self._give_up(errand, mishaps.after_obstacle(errand, hollow, response.status))
        else:
            await self._guarded(errand, self._read(errand, response))

    def _failed(self, failure: Failure) -> None:
        self._walk.arrived()
        errand: Errand = failure.request.cb_kwargs["errand"]  # type: ignore[attr-defined]
        if isinstance(failure.value, Interrupted):
            self._walk.settle([])
        else:
            self._give_up(errand, mishaps.after_error(errand, failure.value or Exception()))

    async def _guarded(self, errand: Errand, step: Awaitable[None]) -> None:
        """Whatever goes wrong costs this page alone, unless it is the store."""
        try:
            await step
        except Interrupted:
            self._walk.settle([])
        except PageRefused as refusal:
            self._give_up(errand, mishaps.after_error(errand, refusal))
        except CrawlerError as error:
            self._walk.fail(error)
        except Exception as error:
            logger.debug("Reading %s:", errand.url, exc_info=True)
            self._give_up(errand, mishaps.unread(errand, "lost", our_fault(error)))

    async def _redirect(self, errand: Errand, target: str, status: int) -> None:
        course = None if errand.is_start else self._walk.course
        if len(errand.trail) > self._most_hops:
            cause = "it redirects too often (REDIRECT_MAX_TIMES)"
            self._give_up(errand, mishaps.unless_it_was_content(errand, "dead", cause, status))
        elif course and not course.scope.allows(target):
            self._give_up(errand, mishaps.after_stray_redirect(errand, target, status))
        elif course and self._is_anothers(course, errand, target):
            hops = errand.hops(target)
            hops[0].status = status
            if mishaps.is_detour(errand, status):
                hops[0].notes["fell_silent"] = True
            self._walk.settle(hops)
        else:
            errand.trail.append(target)
            await self._walk.recall([errand])
            self._walk.departed()
            self.send(errand)

    def _is_anothers(self, course: Course, errand: Errand, target: str) -> bool:
        """Whether some other errand has fetched, or will fetch, the page at `target`."""
        key = course.frontier.key(target)
        ours = key in map(course.frontier.key, errand.trail)
        return not ours and not self._walk.agenda.claim(key)

    async def _read(self, errand: Errand, response: Response) -> None:
        with self._walk.holding(response.body):
            read = await self._reader.read(errand, response)
        if obstacle := read.summary.obstacle:
            self._give_up(errand, mishaps.after_obstacle(errand, obstacle, response.status))
            return
        if errand.is_start or self._walk.course is None:
            await self._begin(errand, read)
            return
        self._walk.course.choose(read.page, read.summary, errand.want.depth)
        self._walk.agenda.add(self._walk.course.keyed(read.page.wants))
        self._walk.settle(_pages_of(errand, read), read.source)

    async def _begin(self, errand: Errand, read: Read) -> None:
        job = self._ledger.harvest.job
        course = Course.from_start(self._crawler, job, read.summary)
        course.choose(read.page, read.summary, 0)
        lost = await course.add_sitemaps(read.page, self._budget) if job.scope == "site" else []
        await self._walk.begin(course, [*_pages_of(errand, read), *lost], read.source)

    def _give_up(self, errand: Errand, page: StoredPage) -> None:
        if errand.is_start:
            self._walk.fail(StartError(page))
        else:
            self._walk.settle([page, *errand.hops(page.url)])


def _pages_of(errand: Errand, read: Read) -> list[StoredPage]:
    rest = [mishaps.cut_short(read.page, read.cut)] if read.cut else []
    hops = errand.hops(errand.url)
    if mishaps.fell_silent(errand, read.page):
        for page in (read.page, *hops):
            page.notes["fell_silent"] = True
    return [read.page, *rest, *hops]
