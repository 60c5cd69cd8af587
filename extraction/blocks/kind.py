"""The page classifier: whether a page is a table, a list, one thing's details, or none of them."""

from extraction.blocks.listings.tags import is_price_tag
from extraction.blocks.model import Entry, Kind, Listing, PriceTable
from extraction.blocks.regions import Regions
from extraction.blocks.subject import Subject
from extraction.blocks.subject.model import OFFERED
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

# A subject this strong is the page's point whatever is listed beside it.
SURE = 0.8
# A table is the page's point when it holds this share of the page's own text.
MIN_TABLE_SHARE = 0.4
MIN_TABLE_ROWS = 2
# With nothing but a price to show for it, a product has no more neighbours than this.
MAX_NEIGHBOURS = 8
CODES = ("sku", "mpn", "gtin", "gtin13", "isbn", "productid")


def is_basket(subject: Subject | None) -> bool:
    """The basket's page lists goods with prices, and offers none."""
    return subject is not None and phrases("regions", "basket").is_all_of(fold(subject.title))


def is_detail(
    layout: Layout, subject: Subject | None, listings: list[Listing], price_tables: list[PriceTable]
) -> bool:
    """One thing is on offer, and whatever else is priced is its options or its neighbours."""
    if subject is None or not subject.is_offer:
        return False
    price = subject.price
    goods = [one.table.element for one in price_tables if one.names_goods]
    if goods and not subject.stated and (not price or any(price.element in one for one in goods)):
        return False
    entries = [entry for listing in listings if listing.sells for entry in listing.entries]
    if len(entries) > 1 and _is_titled_by_an_entry(layout, subject, entries):
        return False
    if subject.strength >= SURE:
        return True
    if price and not subject.stated and not is_price_tag(price):
        return False
    if not entries:
        return True
    return _has_a_code(subject) or _offers_before(layout, subject, entries)


def _is_titled_by_an_entry(layout: Layout, subject: Subject, entries: list[Entry]) -> bool:
    """On a listing with no title, the first product's name passes for one."""
    is_only_h1 = subject.element.closest("h1") and len(layout.document.all("h1")) < len(entries)
    return not is_only_h1 and any(subject.element in entry for entry in entries)


def _has_a_code(subject: Subject) -> bool:
    """Categories pose as products in their markup to get stars, but give themselves no code."""
    return any(item.value(code) for item in subject.stated for code in CODES)


def _offers_before(layout: Layout, subject: Subject, entries: list[Entry]) -> bool:
    """The subject's own offer is made before the listing begins."""
    first, price = entries[0].runs[0], subject.price
    if subject.button and subject.button.index < entries[0].elements[0].index:
        return True
    if price is None:
        between = layout.lines[subject.line.index : first.line.index]
        return any(phrases("prices", "on_request").search(line.folded) for line in between)
    if price.figure.index >= first.index:
        return _are_options(subject, entries)
    # A range over a listing is its filter.
    return price.high is None and (subject.strength > OFFERED or len(entries) <= MAX_NEIGHBOURS)


def _are_options(subject: Subject, entries: list[Entry]) -> bool:
    """Priced rows with no pages or pictures of their own are the sizes of a stated product."""
    return bool(subject.stated) and not any(entry.link or entry.image for entry in entries)


def kind_of(
    layout: Layout,
    regions: Regions,
    tables: list[Table],
    listings: list[Listing],
    price_tables: list[PriceTable],
) -> Kind:
    """The kind of a page that is not one thing's."""
    if price_tables:
        return "table"
    if any(listing.sells for listing in listings):
        return "list"
    if _is_mostly_tables(layout, regions, tables):
        return "table"
    return "list" if listings else "other"


def _is_mostly_tables(layout: Layout, regions: Regions, tables: list[Table]) -> bool:
    tabled = sum(
        len(line.text)
        for table in tables
        if table.has_headers
        and len(table.rows) >= MIN_TABLE_ROWS
        and regions.is_content(table.element)
        for line in layout.lines_in(table.element)
    )
    own = (
        line
        for line in layout.lines
        if not line.hidden and regions.is_content(line.runs[0].element)
    )
    return tabled > 0 and tabled >= MIN_TABLE_SHARE * sum(len(line.text) for line in own)
