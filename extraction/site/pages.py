"""A site's pages as one schema reads them, once the site has had its say. Only a few are held."""

from collections.abc import Mapping
from itertools import chain

from cachetools import LRUCache, cached

from extraction.discovery.hierarchy import Resolve
from extraction.discovery.model import Link, LinkKind, Placement, Relation
from extraction.limits import MIB
from extraction.records import Record
from extraction.schemas import Schema
from extraction.sdom.reading import Reading
from extraction.site.conventions import SharedConventions
from extraction.site.corrections import Corrected, Corrections
from extraction.site.templates import Load, Templates, reading_of
from extraction.site.votes import Votes
from extraction.summary import PageSummary
from extraction.vocabulary import fold

# The latest pages are held while their encoded readings fit into this, and a few of any size.
BYTES_HELD = 10 * MIB
LEAST_PAGES_HELD = 32
# What a page weighs besides.
BYTES_A_PAGE = 2000
# Conventions are taken from so many pages of each template.
CONVENTION_PAGES = 20


class Site:
    """`load` must give a fresh summary each time, as its scores are changed in place."""

    def __init__(
        self,
        placements: Mapping[str, Placement],
        load: Load,
        resolve: Resolve,
        schema: Schema,
        corrected: Corrected,
    ) -> None:
        self.placements, self.resolve, self.schema = placements, resolve, schema
        self._load = load
        self._first_pages: dict[str, str] = {}
        # Parents come before their children.
        for url, place in placements.items():
            if place.parent and place.relation is not Relation.DOWN:
                self._first_pages[url] = self.first_page(place.parent)
        # Known from an earlier load, which spares most detail pages one.
        self._leaves: set[str] = set()
        self.templates = Templates(placements, load, resolve, schema)
        self._votes = Votes(self.templates, self._alone, schema)
        samples = chain.from_iterable(one.sample[:CONVENTION_PAGES] for one in self.templates.all)
        self._conventions = SharedConventions(map(self._alone, samples))
        self.corrections = Corrections(corrected, self._alone_at, schema)
        self.load = cached(LRUCache(BYTES_HELD, _weight))(self._with_the_site_s_say)

    def _alone(self, url: str) -> Reading:
        return reading_of(self._load(url), self.schema)

    def _alone_at(self, link: str) -> Reading | None:
        page = self.resolve(link)
        return self._alone(page) if page else None

    def _with_the_site_s_say(self, url: str) -> PageSummary:
        summary = self._load(url)
        if all(link.kind is not LinkKind.DOWN for link in summary.navigation.links):
            self._leaves.add(url)
        reading = reading_of(summary, self.schema)
        self._votes.apply(url, reading)
        for draft in filter(None, (reading.subject, *reading.entries)):
            self.corrections.apply(draft)
            if self.schema.base == "product":
                self._conventions.apply(draft)
                draft.expects_price = self.templates.has_prices
        return summary

    def links_down(self, url: str) -> list[Link]:
        """The page's links to what lies beneath it, its frames among them."""
        links = () if url in self._leaves else self.load(url).navigation.links
        return [link for link in links if link.kind is LinkKind.DOWN]

    def first_page(self, url: str) -> str:
        """Of the listing that the page continues, or of the page that it is a frame of."""
        return self._first_pages.get(url, url)

    def reading(self, url: str) -> Reading:
        return reading_of(self.load(url), self.schema)

    def entries(self, url: str) -> list[Record]:
        """What the page lists."""
        reading = self.reading(url)
        return reading.records if reading.listed else []

    def is_detail(self, url: str) -> bool:
        reading = self.reading(url)
        return bool(reading.drafts) and not reading.listed

    def detail(self, url: str) -> Record | None:
        """The one thing that the page is about."""
        return self.reading(url).records[0] if self.is_detail(url) else None

    def name_of(self, record: Record) -> str:
        """The record's title, in the form in which titles are compared."""
        title = self.schema.title
        return fold(str(record.fields.get(title.name, ""))).rstrip(".… ") if title else ""


def _weight(summary: PageSummary) -> int:
    return min(len(summary.encoded_readings) + BYTES_A_PAGE, BYTES_HELD // LEAST_PAGES_HELD)
