"""The pages to ask for, so that a harvest can tell whether the records it misses are gone."""

from collections.abc import Iterator
from heapq import nsmallest
from urllib.parse import urldefrag, urlsplit

from crawler.batching import batches
from crawler.harvest.coverage import Coverage
from crawler.harvest.lineage import Lineage
from crawler.harvest.proof import Judge, own_page, sightings_of
from crawler.store import Store
from crawler.store.models import CHECK, CHECK_NEXT, Harvest, Json, QueuedLink
from crawler.store.scratch import scratch_database
from extraction.identity import Shape, address

MOST_CHECKS = 1000
COLUMNS = ("url", "shown_on", "evidence", "seq")


def pages_to_check(store: Store, harvest: Harvest) -> list[QueuedLink]:
    """The pages of the job's active records that the harvest would not come to by itself.

    Those of records that whole listings lack come first, and then those that have waited longest.
    """
    lineage = Lineage(store, harvest)
    if not lineage.published or harvest.job.scope == "list":
        return []
    with scratch_database() as scratch:
        coverage = Coverage(store, harvest, scratch, is_arranged=False)
        judge = Judge(coverage, lineage)
        wanted: dict[str, tuple[tuple[bool, int, str], QueuedLink]] = {}
        for record in _out_of_view(store, harvest, lineage, coverage):
            pages = list(_pages_of(record, coverage, judge))
            if not pages or not judge.is_in_sight(record) or judge.is_denied(record):
                continue
            origin = _origin_of(record, coverage, harvest)
            for page, head in pages:
                url, referrer = origin + page, origin + head if head else harvest.job.start
                link = QueuedLink(url, referrer=referrer, kind=CHECK_NEXT if head else CHECK)
                urgency = (bool(judge.unseen(record)), record["seq"], url)
                wanted.setdefault(url, (urgency, link))
        room = max(MOST_CHECKS - coverage.count_checks(), 0)
    return [link for _, link in nsmallest(room, wanted.values())]


def _out_of_view(
    store: Store, harvest: Harvest, lineage: Lineage, coverage: Coverage
) -> Iterator[Json]:
    """The active records, less the many that are plainly where they were."""
    shapes = {shape.name: shape for one in lineage.published for shape in one.shapes}
    for schema in harvest.job.schemas:
        for name in lineage.names_of(shapes.get(schema) or Shape(name=schema)):
            records = store.records.scan(harvest.job.site, name, ["shown_on", "status"])
            active = (one for one in records if one["status"] == "active")
            for ids in batches(one["_id"] for one in active if not _is_in_view(one, coverage)):
                yield from store.records.rows(ids, COLUMNS).values()


def _is_in_view(record: Json, coverage: Coverage) -> bool:
    return all(
        coverage.seen(one["page"])
        and (one["link"] == one["page"] or coverage.is_listed(one["link"]))
        for one in record["shown_on"]
    )


def _pages_of(record: Json, coverage: Coverage, judge: Judge) -> Iterator[tuple[str, str | None]]:
    """Its own page, and its listings' pages; each with the first page that it continues, if any."""
    sightings, url = sightings_of(record), own_page(record)
    # It may have an address in each category, and one of them will do.
    if url and not any(coverage.is_listed(one.link) for one in sightings):
        page = address(urldefrag(url).url)
        # One that waits for its turn in the budget is urgent once its listings lack it.
        is_waiting = not coverage.was_asked(page) and sightings[0].listing
        if not coverage.seen(page) or (is_waiting and not judge.unseen(record)):
            yield page, None
    for one in sightings:
        if coverage.seen(one.page):
            continue
        if one.listing and coverage.is_whole(one.listing):
            # The listing may have shrunk, or only have lost its pager.
            yield one.page, one.listing
        elif url is None:
            yield one.page, None


def _origin_of(record: Json, coverage: Coverage, harvest: Harvest) -> str:
    """The site may have moved to another host since the record was stored."""
    parts = urlsplit(record["url"] or "")
    if parts.netloc not in coverage.origins:
        parts = urlsplit(next(iter(coverage.origins.values()), harvest.job.start))
    return f"{parts.scheme}://{parts.netloc}"
