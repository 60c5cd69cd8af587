"""The pages being joined, as one schema reads them. Only a few are held at a time."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from extraction.discovery.hierarchy import Resolve
from extraction.discovery.model import Link, LinkKind, Placement
from extraction.records import Record
from extraction.schemas import Schema
from extraction.sdom.reading import Reading
from extraction.summary import PageSummary
from extraction.vocabulary import fold

Load = Callable[[str], PageSummary]

PAGES_HELD = 32


class Site:
    def __init__(
        self, placements: Mapping[str, Placement], load: Load, resolve: Resolve, schema: Schema
    ) -> None:
        self.placements = placements
        self.load = lru_cache(maxsize=PAGES_HELD)(self._noting)
        self._load = load
        # Known from an earlier load, which spares most detail pages one.
        self._leaves: set[str] = set()
        self.resolve = resolve
        self.schema = schema

    def _noting(self, url: str) -> PageSummary:
        summary = self._load(url)
        if all(link.kind is not LinkKind.DOWN for link in summary.navigation.links):
            self._leaves.add(url)
        return summary

    def links_down(self, url: str) -> list[Link]:
        """The page's links to what lies beneath it, its frames among them."""
        links = () if url in self._leaves else self.load(url).navigation.links
        return [link for link in links if link.kind is LinkKind.DOWN]

    def reading(self, url: str) -> Reading:
        return self.load(url).readings.get(self.schema.name) or Reading()

    def entries(self, url: str) -> list[Record]:
        """What the page lists."""
        reading = self.reading(url)
        return reading.records if reading.listed else []

    def detail(self, url: str) -> Record | None:
        """The one thing that the page is about."""
        reading = self.reading(url)
        return reading.records[0] if reading.records and not reading.listed else None

    def part(self, url: str) -> Record | None:
        """What the page adds to the record of a thing that it belongs to."""
        return self.detail(url) or self.reading(url).fragment

    def name_of(self, record: Record) -> str:
        """The record's title, in the form in which titles are compared."""
        title = self.schema.title
        return fold(str(record.fields.get(title.name, ""))).rstrip(". ") if title else ""
