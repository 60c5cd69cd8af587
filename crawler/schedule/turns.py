"""Machines that run one sites file on one store share its sites, and harvest each once."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler.schedule.sites import ScheduledSite
from crawler.store import open_store


@contextmanager
def claiming(site: ScheduledSite) -> Iterator[bool]:
    """Whether the site is this runner's for the block. A dead runner holds nothing.

    Raises `CrawlerError` when the store cannot be opened.
    """
    with open_store(site.store, site.database, patience=site.policy.patience) as store:
        yield store.workers.acquire(f"run:{site.job.listed or site.job.key}")
