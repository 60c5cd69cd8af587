"""The page classifier: whether a page is a table, a list, one thing's details, or none of them."""

from extraction.blocks.model import Kind, Listing, PriceTable
from extraction.blocks.regions import Regions
from extraction.blocks.subject import Subject
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

# A subject this strong is the page's point whatever is listed beside it.
SURE = 0.8
# A table is the page's point when it holds this share of the page's own text.
MIN_TABLE_SHARE = 0.4
MIN_TABLE_ROWS = 2


def is_basket(subject: Subject | None) -> bool:
    """The basket's page lists goods with prices, and offers none."""
    return subject is not None and phrases("regions", "basket").is_all_of(fold(subject.title))


def is_detail(
    subject: Subject | None, listings: list[Listing], price_tables: list[PriceTable]
) -> bool:
    """One thing is on offer, and whatever else is priced comes after it, as its extras."""
    if subject is None or not subject.is_offer:
        return False
    blocks = [listing for listing in listings if listing.sells]
    if subject.price is None:
        return not blocks and not any(table.names_goods for table in price_tables)
    place = subject.price.element
    if any(place in one.table.element and one.names_goods for one in price_tables):
        return False
    holder = next((one for listing in blocks for one in listing.entries if place in one), None)
    if holder is not None:
        return (
            subject.element in holder
            and len(blocks[0].entries) == 1
            or (holder.link is None and subject.strength >= SURE)
        )
    return subject.strength >= SURE or all(place.index < one.element.end for one in blocks)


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
