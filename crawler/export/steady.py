"""Reads records so that they are all of one night, or says that they are not."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crawler.store import Store
from crawler.store.models import Harvest

WAIT_SECONDS = 0.25
MIXED = (
    "Warning: the harvest {} was being published, so some of these records may be older than "
    "others. Export again once it has ended."
)


@contextmanager
def steady(store: Store, sites: list[str], warn: Callable[[str], None]) -> Iterator[None]:
    """A standalone MongoDB has no transactions, so there a publishing is waited out."""
    if store.backend.has_transactions:
        with store.backend.snapshot():
            yield
        return
    while any(store.workers.live(one.id) for one in _publishing(store, sites)):
        time.sleep(WAIT_SECONDS)
    before = store.harvests.published(sites)
    yield
    begun = {one.id for one in _publishing(store, sites)}
    for harvest in sorted(begun | (store.harvests.published(sites) - before)):
        warn(MIXED.format(harvest))


def _publishing(store: Store, sites: list[str]) -> list[Harvest]:
    unfinished = store.harvests.unfinished()
    return [one for one in unfinished if one.state == "publishing" and one.job.site in sites]
