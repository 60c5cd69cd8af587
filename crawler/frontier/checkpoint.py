"""Where a harvest stands, from its store alone. Resuming and many workers both rest on this."""

from dataclasses import dataclass, field

from crawler.errors import HarvestError
from crawler.frontier import Frontier
from crawler.store import Store
from crawler.store.models import Harvest, Job, QueuedLink, StoredPage
from extraction.discovery.scope import Scope
from extraction.summary import PageSummary, decode


class StartError(HarvestError):
    """Without its start page a harvest has failed for good, and is not resumed."""

    def __init__(self, page: StoredPage) -> None:
        super().__init__(f"The start page {page.url} could not be read: {page.cause}.")


@dataclass(slots=True)
class Checkpoint:
    # Both are None until the start page has been read.
    scope: Scope | None = None
    frontier: Frontier | None = None
    stored_keys: list[str] = field(default_factory=list)
    spent: int = 0
    # By key: what stored pages want, and no stored page is.
    missing: dict[str, QueuedLink] = field(default_factory=dict)


def survey(store: Store, harvest: Harvest) -> Checkpoint:
    start = start_page(store, harvest)
    if start is None:
        return Checkpoint(missing={harvest.job.start: QueuedLink(harvest.job.start)})
    summary = decode(start.summary)
    scope = scope_of(harvest.job, summary)
    frontier = Frontier(scope)
    frontier.replay(start.url, summary)
    found, urls = Checkpoint(scope, frontier), []
    for page in store.pages.scan(harvest, heavy=["summary"]):
        urls.append(page.url)
        found.spent += costs_a_page(page)
        if page.state == "read" and page.url != start.url:
            frontier.replay(page.url, decode(page.summary))
    # Only now, as the keys change with what the frontier learns.
    found.stored_keys = [frontier.key(url) for url in urls]
    stored = set(found.stored_keys)
    for want in store.pages.missing(harvest):
        if (key := frontier.key(want.url)) not in stored:
            found.missing.setdefault(key, want)
    return found


def retry_losses(store: Store, harvest: Harvest) -> None:
    """Make lost pages missing again: they may have met the trouble that stopped the last run."""
    lost = store.pages.scan(harvest, state="lost", heavy=())
    parts = [page for page in lost if page.notes.get("part")]
    store.pages.forget(harvest, "lost")
    store.pages.put(harvest, parts)


def start_page(store: Store, harvest: Harvest) -> StoredPage | None:
    """The page that the start URL led to, once it is stored."""
    page = store.pages.get(harvest, harvest.job.start)
    if page is not None and page.alias_of:
        page = store.pages.get(harvest, page.alias_of)
    if page is not None and page.state != "read":
        raise StartError(page)
    return page


def scope_of(job: Job, start: PageSummary) -> Scope:
    if job.scope == "site":
        return Scope(start.url, start.navigation, "site", job.follow, job.deny)
    return Scope(start.url, start.navigation, "document", job.follow, job.deny)


def costs_a_page(page: StoredPage) -> bool:
    """The budget pays for what was asked of the server. The hops of a redirect go free."""
    return page.status is not None or page.state == "lost"
