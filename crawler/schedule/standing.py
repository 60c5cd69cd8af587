"""Whether a site is due. The store's own harvests tell, so no other state is kept."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from crawler.errors import NoStore
from crawler.schedule.sites import Site
from crawler.store import open_store
from crawler.store.models import UNFINISHED

# A harvest that failed is tried again after this long, if it is not due sooner.
RETRY_FAILED = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Standing:
    # "joinable" is a running harvest that takes more workers.
    state: Literal["due", "waiting", "running", "joinable"]
    reason: str
    # When a waiting site falls due.
    due: datetime | None = None


def standing_of(site: Site, now: datetime) -> Standing:
    """Raises `CrawlerError` when the store cannot be read."""
    never = Standing("due", "it is due, as it was never harvested")
    try:
        store = open_store(site.store, site.database, create=False)
    except NoStore:
        return never
    with store:
        last = next(store.harvests.find(key=site.job.key), None)
        if last is None:
            return never
        if last.state in UNFINISHED:
            if not store.workers.live(last.id):
                return Standing("due", "it is due, as its last harvest was interrupted")
            joinable = site.shared and last.state == "running"
            return Standing("joinable" if joinable else "running", "it is being harvested")
    due = next_try(site, last.started, failed=last.outcome == "failed")
    if due <= now:
        return Standing("due", f"it has been due since {due:%Y-%m-%d %H:%M} UTC")
    return Standing("waiting", f"it is next due at {due:%Y-%m-%d %H:%M} UTC", due)


def next_try(site: Site, last: datetime, *, failed: bool) -> datetime:
    due = site.timing.next_after(last)
    return min(due, last + RETRY_FAILED) if failed else due
