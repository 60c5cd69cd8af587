"""The pages to ask for, so that a harvest can tell whether the records it misses are gone."""

from collections.abc import Iterator
from heapq import nsmallest
from urllib.parse import urldefrag, urljoin, urlsplit

from crawler.harvest.coverage import Coverage
from crawler.harvest.lineage import Lineage
from crawler.harvest.proof import Judge, own_page, sightings_of
from crawler.store import Store
from crawler.store.models import Harvest, Json
from crawler.store.scratch import scratch_database
from extraction.identity import Shape, address

MOST_CHECKS = 1000
COLUMNS = ("url", "shown_on", "evidence", "status", "seq")


def pages_to_check(store: Store, harvest: Harvest) -> list[str]:
    """The pages of the job's active records that the harvest has neither stored nor a link to.

    Those of records that whole listings lack come first, and then those that have waited longest.
    """
    lineage = Lineage(store, harvest)
    if not lineage.published or harvest.job.scope == "list":
        return []
    with scratch_database() as scratch:
        coverage = Coverage(store, harvest, scratch)
        judge = Judge(coverage, lineage)
        wanted: dict[str, tuple[bool, int]] = {}
        for record in _active_records(store, harvest, lineage):
            pages = [page for page in _pages_of(record, coverage) if not coverage.seen(page)]
            if pages and judge.is_in_sight(record) and not judge.is_denied(record):
                urgency = (bool(judge.unseen(record)), record["seq"] or 0)
                for page in pages:
                    wanted.setdefault(_on_this_site(page, record, coverage, harvest), urgency)
        room = MOST_CHECKS - coverage.count_checks()
    return nsmallest(max(room, 0), wanted, key=lambda url: (wanted[url], url))


def _active_records(store: Store, harvest: Harvest, lineage: Lineage) -> Iterator[Json]:
    shapes = {shape.name: shape for one in lineage.published for shape in one.shapes}
    for schema in harvest.job.schemas:
        for name in lineage.names_of(shapes.get(schema) or Shape(name=schema)):
            records = store.records.scan(harvest.job.site, name, COLUMNS)
            yield from (record for record in records if record["status"] == "active")


def _pages_of(record: Json, coverage: Coverage) -> list[str]:
    """Its own page, and its pages of listings that may only have lost their pager."""
    sightings, url = sightings_of(record), own_page(record)
    if url is None:
        return [sighting.page for sighting in sightings]
    pages = [one.page for one in sightings if one.listing and coverage.is_whole(one.listing)]
    # It may have an address in each category, and one of them will do.
    is_linked = any(coverage.is_linked(one.link) for one in sightings)
    return pages if is_linked else [urldefrag(url).url, *pages]


def _on_this_site(page: str, record: Json, coverage: Coverage, harvest: Harvest) -> str:
    """The site may have moved to another host since the record was stored."""
    parts = urlsplit(record["url"] or "")
    if parts.netloc in coverage.origins:
        return f"{parts.scheme}://{parts.netloc}{address(page)}"
    return urljoin(next(iter(coverage.origins.values()), harvest.job.start), address(page))
