"""Whether a site is due. The store's own harvests tell, so no other state is kept."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from crawler.errors import NoStore
from crawler.schedule.sites import ScheduledSite
from crawler.store import Store, open_store
from crawler.store.models import UNFINISHED, Harvest, Job

# A harvest that failed is tried again after this long, if it is not due sooner.
RETRY_FAILED = timedelta(hours=1)
# How far the clocks of two machines may differ.
CLOCK_SKEW = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Standing:
    # "joinable" is a running harvest that takes more workers.
    state: Literal["due", "waiting", "running", "joinable"]
    reason: str
    # When a waiting site falls due.
    due: datetime | None = None


def standing_of(site: ScheduledSite, now: datetime) -> Standing:
    """Raises `CrawlerError` when the store cannot be read."""
    never = Standing("due", "it is due, as it was never harvested")
    try:
        store = open_store(site.store, site.database, create=False)
    except NoStore:
        return never
    with store:
        last = _last_harvest(store, site.job)
        for harvest in store.harvests.unfinished():
            if _is_of(harvest, site.job) and store.workers.live(harvest.id):
                joinable = site.shared and harvest.state == "running" and not harvest.is_rereading
                return Standing("joinable" if joinable else "running", "it is being harvested")
    if last is None:
        return never
    if last.state in UNFINISHED:
        return Standing("due", "it is due, as its last harvest was interrupted")
    if last.started > now + CLOCK_SKEW:
        return Standing("due", "it is due, as its last harvest began by a clock that was ahead")
    due = next_try(site, last.started, failed=last.outcome == "failed")
    if due <= now:
        return Standing("due", f"it has been due since {due:%Y-%m-%d %H:%M} UTC")
    return Standing("waiting", f"it is next due at {due:%Y-%m-%d %H:%M} UTC", due)


def _is_of(harvest: Harvest, job: Job) -> bool:
    """A list of pages has a job for each host."""
    if job.listed:
        return (harvest.job.listed, harvest.job.schemas) == (job.listed, job.schemas)
    return harvest.job.key == job.key


def _last_harvest(store: Store, job: Job) -> Harvest | None:
    if not job.listed:
        return store.harvests.last(job)
    of_hosts = (one for one in store.harvests.last_of_jobs() if _is_of(one, job))
    return max(of_hosts, key=lambda one: (one.state in UNFINISHED, one.seq), default=None)


def next_try(site: ScheduledSite, last: datetime, *, failed: bool) -> datetime:
    due = site.timing.next_after(last)
    return min(due, last + RETRY_FAILED) if failed else due
