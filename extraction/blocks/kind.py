"""The page classifier: whether a page is a table, a list, one thing's details, or none of them."""

from extraction.blocks.listings import Listings
from extraction.blocks.listings.landmarks import own_lines
from extraction.blocks.measures import line_at
from extraction.blocks.model import Kind, Listing, PriceTable, View
from extraction.blocks.price_tables import find_price_tables
from extraction.blocks.regions import Regions
from extraction.blocks.single import SURE, is_detail, is_plainly_detail
from extraction.blocks.subject import Subject
from extraction.schemas import load_schema
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

# A table is the page's point when it holds this share of the page's own text.
MIN_TABLE_SHARE = 0.4
MIN_TABLE_ROWS = 2
TITLES_WITHOUT_GOODS = (
    ("regions", "basket"),
    ("listings", "service_page"),
    ("obstacles", "not_found_name"),
    ("obstacles", "login_topic"),
)
# The title and the line under it.
OPENING_LINES = 2
FORM_LINES = 4


def classify(view: View) -> None:
    """Give the view its kind, and the listings or price tables that go with it."""
    if not _offers_nothing(view):
        price_tables = find_price_tables(view, load_schema("product"))
        if is_plainly_detail(view, price_tables):
            view.kind = "detail"
            return
        listings = Listings(view)
        goods = listings.of_goods()
        if is_detail(view, goods, price_tables):
            view.kind = "detail"
            return
        view.listings, view.price_tables = _settle(goods, price_tables)
        if not goods and not price_tables:
            view.listings = listings.of_other_things()
    view.kind = _kind_of(view)


def _offers_nothing(view: View) -> bool:
    """A basket, a table of delivery costs or an error page shows prices, and offers no goods."""
    subject = view.subject
    if subject is None:
        return False
    title = fold(subject.title)
    if any(phrases(*concept).is_all_of(title) for concept in TITLES_WITHOUT_GOODS):
        return not subject.stated
    if _asks_for_a_password(view, subject):
        return True
    opening = view.layout.lines[subject.line.index : subject.line.index + OPENING_LINES]
    apologies = phrases("obstacles", "not_found_says"), phrases("listings", "no_results")
    shown = (line.folded for line in opening if not line.hidden)
    return subject.strength < SURE and any(one.search(text) for text in shown for one in apologies)


def _asks_for_a_password(view: View, subject: Subject) -> bool:
    """A title with a password field straight under it is that of a page to log in or sign up on."""
    if subject.stated or subject.button or not subject.element.closest("h1"):
        return False
    return any(
        field.attrs.get("type", "").lower() == "password"
        and view.regions.is_content(field)
        and not view.layout.style(field).hidden
        and 0 < subject.around.distance(subject.line, line_at(view.layout, field)) <= FORM_LINES
        for field in view.layout.document.all("input")
    )


def _settle(
    listings: list[Listing], price_tables: list[PriceTable]
) -> tuple[list[Listing], list[PriceTable]]:
    """Goods are in tables or in listings: in whichever has more of them."""
    if not price_tables:
        return listings, []
    tabled = {one.table.element for one in price_tables}
    apart = [
        one
        for one in listings
        if one.element.closest("table") not in tabled and one.element not in tabled
    ]
    rows = sum(len(one.table.rows) for one in price_tables)
    if rows <= sum(len(one.entries) for one in apart) or _are_in_entries(price_tables, apart):
        return apart, []
    return [], price_tables


def _are_in_entries(price_tables: list[PriceTable], listings: list[Listing]) -> bool:
    """A table in each card gives that product's sizes or quantities."""
    first = price_tables[0]
    entries = (entry for listing in listings for entry in listing.entries)
    return not first.names_goods and any(first.table.element in entry for entry in entries)


def _kind_of(view: View) -> Kind:
    """The kind of a page that is not one thing's."""
    if view.price_tables:
        return "table"
    if any(listing.sells for listing in view.listings):
        return "list"
    if _is_mostly_tables(view.layout, view.regions, view.tables):
        return "table"
    return "list" if view.listings else "other"


def _is_mostly_tables(layout: Layout, regions: Regions, tables: list[Table]) -> bool:
    tabled = sum(
        len(line.text)
        for table in tables
        if table.has_headers
        and len(table.rows) >= MIN_TABLE_ROWS
        and regions.is_content(table.element)
        for line in layout.lines_in(table.element)
    )
    own = own_lines(layout, regions) if tabled else []
    return tabled > 0 and tabled >= MIN_TABLE_SHARE * sum(len(line.text) for line in own)
