"""Which of the links that a harvest meets are followed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from crawler.frontier import Frontier
from crawler.frontier.checkpoint import Checkpoint, scope_of
from crawler.frontier.request import without_credentials
from crawler.frontier.url import split
from crawler.store.models import Job, QueuedLink, StoredPage
from extraction.discovery.scope import CrawlScope
from extraction.summary import PageSummary


class LinkPolicy:
    """The scope and the frontier, which both begin with the start page, and Scrapy's limits."""

    def __init__(self, crawler: Crawler, scope: CrawlScope, frontier: Frontier) -> None:
        self.scope = scope
        self.frontier = frontier
        self._crawler = crawler
        self._deepest = crawler.settings.getint("DEPTH_LIMIT")
        self._longest = crawler.settings.getint("URLLENGTH_LIMIT")
        self._reuses_work = crawler.settings.getbool("REUSE_WORK")

    @classmethod
    def from_start(cls, crawler: Crawler, job: Job, start: PageSummary) -> "LinkPolicy":
        scope = scope_of(job, start)
        return cls(crawler, scope, Frontier(scope))

    @classmethod
    def from_checkpoint(cls, crawler: Crawler, found: Checkpoint) -> "LinkPolicy | None":
        return cls(crawler, found.scope, found.frontier) if found.scope and found.frontier else None

    def choose(self, page: StoredPage, summary: PageSummary, depth: int) -> None:
        """Note in the page what it wants followed, and the reason for each link's fate."""
        visit = self.frontier.visit(page.url, summary, whole=not self._reuses_work)
        page.wants = self._within_limits(visit.wants, depth + 1)
        links = [(one.link.url, one.link.kind, one.follow, one.reason) for one in visit.choices]
        page.reasons = {"links": links}
        if visit.traps:
            page.notes["traps"] = list(visit.traps.items())
        for (follow, reason), count in Counter(link[2:] for link in links).items():
            self._crawler.stats.inc_value(
                f"links/{'followed' if follow else 'left'}/{reason}", count
            )

    def add_listed(self, start: StoredPage, urls: Iterable[str]) -> None:
        """The start page wants what sitemaps list, so that the store knows of those pages too."""
        start.wants += self._within_limits(self.frontier.admit(urls, start.url), 1)

    def _within_limits(self, wants: list[QueuedLink], depth: int) -> list[QueuedLink]:
        if self._deepest:
            if depth > self._deepest:
                self._crawler.stats.inc_value("links/left/too_deep", len(wants))
                return []
            wants = [replace(link, depth=depth) for link in wants]
        kept = [link for link in wants if not 0 < self._longest < len(link.url)]
        if len(kept) < len(wants):
            self._crawler.stats.inc_value("links/left/too_long", len(wants) - len(kept))
        return [
            replace(link, url=without_credentials(link.url)) if "@" in link.url else link
            for link in kept
        ]


def may_fetch_sheet(settings: BaseSettings, page: str, url: str) -> bool:
    return settings.getbool("OFFSITE_STYLESHEETS") or split(url).host == split(page).host
