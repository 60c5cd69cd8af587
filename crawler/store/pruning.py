"""Drops old pages and harvests, so that a store does not grow by a site a night; or a site."""

from crawler.batching import batches
from crawler.errors import AlreadyRunning
from crawler.store.backends.base import Backend
from crawler.store.changes import Changes
from crawler.store.harvests import Harvests
from crawler.store.layout import (
    CHANGES,
    COLLECTIONS,
    DOCUMENTS,
    FINDINGS,
    GATHERED,
    HARVESTS,
    PAGES,
    SHEETS,
    SOURCES,
    TEMPLATES,
    VERDICTS,
)
from crawler.store.models import UNFINISHED, Job
from crawler.store.workers import Workers


def prune(
    backend: Backend, harvests: Harvests, job: Job, keep_pages: int, keep_harvests: int
) -> None:
    """The last published harvest always stays, and so does the last that fetched its own pages."""
    listed = with_pages = 0
    # Whether a published rereading has been passed, and a published harvest of the site itself.
    passed: set[bool] = set()
    for harvest in harvests.find(key=job.key):
        if harvest.state in UNFINISHED:
            continue
        listed += 1
        last_published = harvest.state == "published" and not passed & {False, harvest.is_rereading}
        if last_published:
            passed.add(harvest.is_rereading)
        whole = harvest.state in ("published", "held")
        with_pages += whole
        if last_published:
            continue
        unlisted = 0 < keep_harvests < listed
        # A failed harvest keeps its pages while it is the newest, to show what went wrong.
        stale = keep_pages and (with_pages > keep_pages if whole else listed > 1)
        if (stale or unlisted) and not harvest.pruned:
            if harvest.state == "held":
                # So that a half-dropped harvest is never accepted.
                harvest.state = "abandoned"
                harvests.save(harvest)
            _drop_pages(backend, harvest.id)
            harvest.pruned = True
            harvests.save(harvest)
        if unlisted:
            backend.delete(HARVESTS, {"_id": harvest.id})


def forget(backend: Backend, harvests: Harvests, workers: Workers, site: str) -> None:
    """Its harvests go last, so that the site is still listed if this has to be done again."""
    for harvest in harvests.unfinished():
        if harvest.job.site == site and workers.live(harvest.id):
            raise AlreadyRunning(f"The site {site} is being harvested, so nothing was removed.")
    for harvest in harvests.find(site=site):
        _drop_pages(backend, harvest.id)
    with backend.atomically():
        backend.delete(VERDICTS, {"other_site": site})
        for collection in COLLECTIONS:
            if "site" in collection.columns and collection not in (HARVESTS, CHANGES):
                backend.delete(collection, {"site": site})
        Changes(backend, workers).forget(site)
        backend.delete(HARVESTS, {"site": site})


def _drop_pages(backend: Backend, harvest: str) -> None:
    """In batches, so that no write keeps the others waiting."""
    backend.delete(DOCUMENTS, {"harvest": harvest})
    backend.delete(GATHERED, {"harvest": harvest})
    for batch in batches(backend.scan(FINDINGS, {"harvest": harvest}, ["position"], ["_id"])):
        backend.delete(FINDINGS, {"_id": {"$in": [row["_id"] for row in batch]}})
    for collection in (PAGES, SHEETS):
        rows = backend.scan(collection, {"harvest": harvest}, ["url"], ["_id", "content_hash"])
        for batch in batches(rows):
            backend.delete(collection, {"_id": {"$in": [row["_id"] for row in batch]}})
            _drop_unused_sources(backend, {row["content_hash"] for row in batch} - {None})
    backend.delete(TEMPLATES, {"_id": harvest})


def _drop_unused_sources(backend: Backend, hashes: set[str]) -> None:
    for collection in (PAGES, SHEETS):
        where = {"content_hash": {"$in": list(hashes)}}
        users = backend.select(collection, where, columns=["content_hash"])
        hashes -= {row["content_hash"] for row in users}
    if hashes:
        backend.delete(SOURCES, {"_id": {"$in": list(hashes)}})
