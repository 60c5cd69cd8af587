"""Drops old pages and harvests, so that a store does not grow by a site a night."""

from crawler.store import Store
from crawler.store.backends.base import Backend, batches
from crawler.store.layout import DOCUMENTS, FINDINGS, HARVESTS, PAGES, SHEETS, SOURCES
from crawler.store.models import UNFINISHED, Job


def prune(store: Store, job: Job, keep_pages: int, keep_harvests: int) -> None:
    """Keep so many of a job's newest harvests, 0 meaning all, and always the last published one.

    Records and changes are never pruned.
    """
    listed = with_pages = 0
    published_seen = False
    for harvest in store.harvests.find(key=job.key):
        if harvest.state in UNFINISHED:
            continue
        listed += 1
        last_published = harvest.state == "published" and not published_seen
        published_seen |= last_published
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
                store.harvests.save(harvest)
            _drop_pages(store.backend, harvest.id)
            harvest.pruned = True
            store.harvests.save(harvest)
        if unlisted:
            store.backend.delete(HARVESTS, {"_id": harvest.id})


def _drop_pages(backend: Backend, harvest: str) -> None:
    """In batches, so that no write keeps the others waiting."""
    backend.delete(DOCUMENTS, {"harvest": harvest})
    for batch in batches(backend.scan(FINDINGS, {"harvest": harvest}, ["position"], ["_id"])):
        backend.delete(FINDINGS, {"_id": {"$in": [row["_id"] for row in batch]}})
    for collection in (PAGES, SHEETS):
        rows = backend.scan(collection, {"harvest": harvest}, ["url"], ["_id", "content_hash"])
        for batch in batches(rows):
            backend.delete(collection, {"_id": {"$in": [row["_id"] for row in batch]}})
            _drop_unused_sources(backend, {row["content_hash"] for row in batch} - {None})


def _drop_unused_sources(backend: Backend, hashes: set[str]) -> None:
    for collection in (PAGES, SHEETS):
        where = {"content_hash": {"$in": list(hashes)}}
        users = backend.select(collection, where, columns=["content_hash"])
        hashes -= {row["content_hash"] for row in users}
    if hashes:
        backend.delete(SOURCES, {"_id": {"$in": list(hashes)}})
