"""A harvest's stored pages as one site. This is the one place that builds its readers."""

from collections.abc import Iterator, Sequence

from crawler.frontier import Frontier, SiteIndex
from crawler.frontier.checkpoint import scope_of, start_page
from crawler.pipelines.review import WARNINGS_KEPT, review
from crawler.store import Store
from crawler.store.models import Harvest, Place
from extraction.discovery.model import Placement
from extraction.records import Record
from extraction.schemas import Schema
from extraction.site import SiteReader, Subtree
from extraction.summary import decode


class StoredSite:
    """Making one gives each page its place in the store. The start page must be stored."""

    def __init__(self, store: Store, harvest: Harvest, schemas: Sequence[Schema]) -> None:
        self._harvest = harvest
        start = start_page(store, harvest)
        assert start is not None
        scope = scope_of(harvest.job, decode(start.summary))
        found = review(store, harvest, Frontier(scope))
        self._doubts = found.doubts
        harvest.stats["traps"] = found.traps.most_common()
        harvest.stats["warnings"] = found.warnings.most_common(WARNINGS_KEPT)
        self._index = index = SiteIndex(
            pages=lambda: store.pages.scan(harvest, heavy=["summary"]),
            page=lambda url: store.pages.get(harvest, url, heavy=["summary"]),
            start=scope.start_url,
        )
        placements = index.arrange(scope)
        store.pages.arrange(harvest, ((url, _place(one)) for url, one in placements.items()))
        self._readers = [
            SiteReader(placements, index.load, index.resolve, schema) for schema in schemas
        ]

    def things(self) -> Iterator[tuple[SiteReader, Subtree]]:
        for reader in self._readers:
            for subtree in reader.join():
                yield reader, subtree

    def read(self, reader: SiteReader, subtree: Subtree) -> Record | None:
        record = reader.read(subtree)
        return record and self._index.with_lasting_addresses(record)

    def note_doubts(self) -> None:
        """Call it when all things are read."""
        of_readers = [doubt for reader in self._readers for doubt in reader.doubts()]
        self._harvest.doubts = [*self._doubts, *of_readers]

    def records(self) -> Iterator[Record]:
        for thing in self.things():
            if record := self.read(*thing):
                yield record
        self.note_doubts()


def read_records(store: Store, harvest: Harvest, schemas: Sequence[Schema]) -> Iterator[Record]:
    """The pages are arranged at once, and the records are read one at a time."""
    return StoredSite(store, harvest, schemas).records()


def _place(placement: Placement) -> Place:
    return Place(
        parent=placement.parent,
        document=placement.document,
        path=placement.path,
        relation=placement.relation.value,
        reason=placement.reason,
    )
