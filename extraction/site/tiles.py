"""Entries that look like goods, and lead to a category, an article, another supplier or nowhere."""

from decimal import Decimal
from functools import lru_cache

from extraction.html.urls import address
from extraction.records import Record
from extraction.sdom.reading import LIST
from extraction.site.kinds import MIN_CARDED
from extraction.site.pages import Site
from extraction.site.templates import HALF_SAY
from extraction.site.things import Thing
from extraction.vocabulary import fold

TERMS_OF_A_TILE = frozenset({"url", "image", "description", "category", "availability"})
MARKS_OF_GOODS = frozenset({"price", "sku", "gtin"})
# So many tiles, with no product among them, show what a page's other entries are.
MIN_TILES = 2
# A template is the listings' when this share of its pages are such.
LIST_SHARE = 0.75
LISTINGS_KEPT = 64


class Tiles:
    def __init__(self, site: Site, things: list[Thing]) -> None:
        self._site = site
        self._with_pages = sum(bool(thing.pages) for thing in things)
        self._are_most_paged = 2 * self._with_pages > len(things)
        self._lists_tiles = lru_cache(maxsize=LISTINGS_KEPT)(self._leads_to_listings_only)

    def __contains__(self, thing: Thing) -> bool:
        """For a thing that some page lists."""
        site, (listing, place) = self._site, thing.mentions[0]
        if thing.pages and site.is_detail(thing.pages[0]):
            return False
        entry = site.entries(listing)[place]
        if thing.pages and self._leads_to_listing(entry, thing.pages[0]):
            return True
        if any(address(link).host != address(listing).host for link in thing.unread):
            return self._are_most_paged
        if site.schema.base != "product":
            return False
        if any(site.templates.is_article(one, site.reading(one).subject) for one in thing.pages):
            return True
        if not all(map(site.resolve, thing.unread)):
            return all(self._lists_tiles(mention.page) for mention in thing.mentions)
        return MARKS_OF_GOODS.isdisjoint(entry.fields) and self._with_pages >= MIN_CARDED

    def _leads_to_listings_only(self, listing: str) -> bool:
        site, tiles = self._site, 0
        for entry in site.entries(listing):
            if (page := site.resolve(entry.url or listing)) is not None:
                if page == listing or not self._leads_to_listing(entry, page):
                    return False
                tiles += 1
        return tiles >= MIN_TILES

    def _leads_to_listing(self, entry: Record, page: str) -> bool:
        """A category's tile may look like a product's, even with its "from" price."""
        site = self._site
        listed = site.entries(page)
        if not any(one.url != page for one in listed) and len(listed) < 2:
            return False
        if site.name_of(entry) in map(site.name_of, listed):
            return False
        is_its_title = site.name_of(entry) == fold(site.load(page).title)
        if is_its_title and self._is_plainly_a_listing(entry, page):
            return True
        if (price := self._price(entry)) is None:
            title = site.schema.title
            return entry.fields.keys() <= {*TERMS_OF_A_TILE, title and title.name}
        return price == min(filter(None, map(self._price, listed)), default=None)

    def _is_plainly_a_listing(self, entry: Record, page: str) -> bool:
        """Where a template's products are misread as listings, each shows its card's price."""
        template, subject = self._site.templates.of(page), self._site.reading(page).subject
        if template is None or template.kinds[LIST] < max(HALF_SAY, LIST_SHARE * template.size):
            return False
        price = subject.best("price") if subject else None
        return price is None or price.value != entry.fields.get("price")

    def _price(self, record: Record) -> Decimal | None:
        """A custom schema may have a `price` that is no single sum."""
        term, value = self._site.schema.terms.get("price"), record.fields.get("price")
        return Decimal(value) if term and term.type == "money" and isinstance(value, str) else None
