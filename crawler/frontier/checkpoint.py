"""Where a harvest stands, from its store alone. Resuming and many workers both rest on this."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.errors import HarvestError
from crawler.frontier import Frontier
from crawler.frontier.listed import ListScope
from crawler.frontier.request import LISTED, START, URGENT
from crawler.store import Store
from crawler.store.models import Harvest, Job, QueuedLink, StoredPage
from extraction.discovery.scope import CrawlScope
from extraction.summary import PageSummary, decode


class StartError(HarvestError):
    """Without its start page a harvest has failed for good, and is not resumed."""

    def __init__(self, page: StoredPage) -> None:
        super().__init__(f"The start page {page.url} could not be read: {page.cause}.")
        self.page = page


@dataclass(slots=True)
class Checkpoint:
    # Both are None until the start page has been read.
    scope: CrawlScope | None = None
    frontier: Frontier | None = None
    # What stored pages want, and no stored page is.
    missing: list[QueuedLink] = field(default_factory=list)
    # Of the stored pages and the missing ones.
    keys: set[str] = field(default_factory=set)


def read_checkpoint(store: Store, harvest: Harvest, listed: Iterable[str]) -> Checkpoint:
    """`listed` are the pages that the user's own list names."""
    job, start = harvest.job, start_page(store, harvest)
    scope = stored_scope(job, start)
    if scope is None:
        return Checkpoint(missing=[QueuedLink(job.start, URGENT, kind=START)])
    frontier, urls = Frontier(scope), set()
    if start:
        frontier.replay(start.url, decode(start.summary))
    for page in store.pages.scan(harvest, heavy=["summary"]):
        urls.add(page.url)
        if page.state == "read" and not (start and page.url == start.url):
            frontier.replay(page.url, decode(page.summary))
    # Only now, as the keys change with what the frontier learns.
    found = Checkpoint(scope, frontier, keys=set(map(frontier.key, urls)))
    for url in listed:
        if url not in urls:
            found.keys.add(frontier.key(url))
            found.missing.append(QueuedLink(url, URGENT, kind=LISTED))
    for link in store.pages.missing(harvest):
        if (key := frontier.key(link.url)) not in found.keys:
            found.keys.add(key)
            found.missing.append(link)
    return found


def pages_spent(store: Store, harvest: Harvest) -> int:
    return sum(map(costs_a_page, store.pages.scan(harvest, heavy=())))


def retry_losses(store: Store, harvest: Harvest) -> None:
    """Make lost pages missing again: they may have met the trouble that stopped the last run."""
    lost = store.pages.scan(harvest, state="lost", heavy=())
    parts = [page for page in lost if page.notes.get("part")]
    store.pages.forget(harvest, "lost")
    store.pages.put(harvest, parts)


def start_page(store: Store, harvest: Harvest) -> StoredPage | None:
    """The page that the start URL led to, once it is stored. A list of pages has none."""
    if harvest.job.listed:
        return None
    page = store.pages.get(harvest, harvest.job.start)
    if page is not None and page.alias_of:
        page = store.pages.get(harvest, page.alias_of)
    if page is not None and page.state != "read":
        raise StartError(page)
    return page


def stored_scope(job: Job, start: StoredPage | None) -> CrawlScope | None:
    """None while the start page is yet to be read."""
    if job.listed:
        return ListScope(job.start, job.follow, job.deny)
    return scope_of(job, decode(start.summary)) if start else None


def scope_of(job: Job, start: PageSummary) -> CrawlScope:
    if job.scope == "site":
        return CrawlScope(start.url, start.navigation, "site", job.follow, job.deny)
    return CrawlScope(start.url, start.navigation, "document", job.follow, job.deny)


def costs_a_page(page: StoredPage) -> bool:
    """The budget pays for what was asked of the server. The hops of a redirect go free."""
    return "carried" not in page.notes and (page.status is not None or page.state == "lost")
