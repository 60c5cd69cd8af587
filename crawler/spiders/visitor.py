"""Takes each answer to its end: a page for the pipelines, a redirect, or a loss."""

import logging
from collections.abc import AsyncIterator, Iterable
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.analysis.model import our_fault
from crawler.errors import CrawlerError
from crawler.frontier import losses
from crawler.frontier.policy import LinkPolicy
from crawler.frontier.request import LISTED, PageRequest, redirect_target
from crawler.frontier.scheduler import Scheduler
from crawler.middlewares.errors import Interrupted, PageRefused
from crawler.pipelines.items import PageItem
from crawler.spiders.arguments import Arguments
from crawler.spiders.sitemaps import pages_in_sitemaps
from crawler.store.models import StoredPage
from extraction.blocks.obstacles import hollowness
from extraction.html.urls import is_home

logger = logging.getLogger(__name__)

CONTENT = (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION, HTTPStatus.NOT_MODIFIED)


class Visitor:
    """It follows redirects itself, so that one to a page we know costs no second download."""

    def __init__(self, crawler: Crawler, scheduler: Scheduler, arguments: Arguments) -> None:
        self._crawler = crawler
        self._scheduler = scheduler
        self._arguments = arguments
        self._in_sitemaps: tuple[dict[str, str | None], list[StoredPage]] | None = None
        follows_redirects = crawler.settings.getbool("REDIRECT_ENABLED")
        self._most_hops = crawler.settings.getint("REDIRECT_MAX_TIMES") if follows_redirects else 0

    async def answered(
        self, asked: PageRequest, response: Response
    ) -> AsyncIterator[PageItem | Request]:
        """The page's item, and once that has its tree, the requests for its links."""
        scheduler, status = self._scheduler, response.status
        scheduler.arrived(asked, response.meta.get("download_latency"))
        try:
            if target := redirect_target(response):
                await self._redirect(asked, target, status)
            elif status not in CONTENT:
                scheduler.give_up(asked, losses.after_status(asked, status))
            elif status == HTTPStatus.OK and (hollow := hollowness(response.body)):
                scheduler.give_up(asked, losses.after_obstacle(asked, hollow, status))
            else:
                item = await self._item(asked, response)
                yield item
                await item.processed()
                for request in scheduler.follow(item.read.page.wants if item.read else ()):
                    yield request
        except (Interrupted, PageRefused, CrawlerError) as error:
            self.failed(asked, error)
        except Exception as error:
            logger.debug("Reading %s:", asked.url, exc_info=True)
            scheduler.give_up(asked, losses.unread(asked, "lost", our_fault(error)))

    def failed(self, asked: PageRequest, error: BaseException) -> None:
        """Whatever goes wrong costs this page alone, unless it is the likes of the store."""
        if isinstance(error, Interrupted):
            self._scheduler.settle(asked, [])
        elif isinstance(error, CrawlerError):
            self._scheduler.fail(error)
        else:
            self._scheduler.give_up(asked, losses.after_error(asked, error))

    async def sitemap_pages(self, start: str) -> Iterable[str]:
        """For a check only, so a sitemap that is lost makes no harvest partial."""
        dates, _ = await self._sitemaps(start)
        return dates

    async def _sitemaps(self, start: str) -> tuple[dict[str, str | None], list[StoredPage]]:
        if self._in_sitemaps is None:
            budget, deny = self._arguments.max_pages, self._arguments.job.deny
            self._in_sitemaps = await pages_in_sitemaps(self._crawler, start, budget, deny)
        return self._in_sitemaps

    async def _item(self, asked: PageRequest, response: Response) -> PageItem:
        item = PageItem(asked=asked, response=response)
        arguments = self._arguments
        is_whole_site = arguments.job.scope == "site"
        if asked.is_start and (is_whole_site or arguments.refresh == "changed"):
            dates, lost = await self._sitemaps(asked.url)
            item.lastmod = {url: date for url, date in dates.items() if date}
            if is_whole_site:
                item.listed, item.lost_sitemaps = list(dates), lost
        return item

    async def _redirect(self, asked: PageRequest, target: str, status: int) -> None:
        scheduler = self._scheduler
        policy = None if asked.is_start else scheduler.policy
        if len(asked.trail) > self._most_hops:
            cause = "it redirects too often (REDIRECT_MAX_TIMES)"
            scheduler.give_up(asked, losses.unless_it_was_content(asked, "dead", cause, status))
        elif policy and not policy.scope.allows(target):
            scheduler.give_up(asked, losses.after_stray_redirect(asked, target, status))
        elif asked.link.kind == LISTED and is_home(target) and not is_home(asked.link.url):
            cause = "it redirects to the home page"
            scheduler.give_up(asked, losses.unless_it_was_content(asked, "dead", cause, status))
        elif policy and await self._is_anothers(policy, asked, target):
            hops = asked.hops(target)
            hops[0].status = status
            if losses.is_detour(asked, status):
                hops[0].notes["fell_silent"] = True
            scheduler.settle(asked, hops)
        else:
            asked.is_detour |= len(asked.trail) == 1 and losses.is_detour(asked, status)
            await scheduler.redirect(asked, target)

    async def _is_anothers(self, policy: LinkPolicy, asked: PageRequest, target: str) -> bool:
        """Whether some other request has fetched, or will fetch, the page at `target`."""
        is_ours = policy.frontier.key(target) in map(policy.frontier.key, asked.trail)
        return not is_ours and not await self._scheduler.claim(target)
