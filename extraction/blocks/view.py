"""Taking a page in: its tables, prices, regions, subject, listings and kind."""

from extraction.blocks.kind import is_detail, is_plainly_detail, kind_of, offers_nothing
from extraction.blocks.listings import Listings
from extraction.blocks.model import Listing, PriceTable, View
from extraction.blocks.price_tables import find_price_tables
from extraction.blocks.prices import find_prices
from extraction.blocks.regions import find_regions
from extraction.blocks.subject import find_subject
from extraction.values.context import Options
from extraction.visual.layout import Layout
from extraction.visual.tables import find_tables


def view_page(layout: Layout, options: Options) -> View:
    tables = find_tables(layout)
    prices = find_prices(layout, options)
    regions = find_regions(layout)
    subject = find_subject(layout, prices, regions)
    view = View(layout, options, tables, prices, regions, subject)
    if offers_nothing(view):
        view.kind = kind_of(view)
        return view
    price_tables = find_price_tables(tables, prices, regions)
    if is_plainly_detail(view, price_tables):
        view.kind = "detail"
        return view
    listings = Listings(view)
    goods = listings.of_goods()
    if is_detail(view, goods, price_tables):
        view.kind = "detail"
        return view
    view.listings, view.price_tables = _settle(goods, price_tables)
    if not goods and not price_tables:
        view.listings = listings.of_other_things()
    view.kind = kind_of(view)
    return view


def _settle(
    listings: list[Listing], price_tables: list[PriceTable]
) -> tuple[list[Listing], list[PriceTable]]:
    """Goods are in tables or in listings: in whichever has more of them."""
    apart = [
        listing
        for listing in listings
        if not any(listing.element in one.table.element for one in price_tables)
    ]
    rows = sum(len(one.table.rows) for one in price_tables)
    if not price_tables:
        return listings, []
    if rows > sum(len(listing.entries) for listing in apart) and not _are_in_entries(
        price_tables, apart
    ):
        return [], price_tables
    return apart, []


def _are_in_entries(price_tables: list[PriceTable], listings: list[Listing]) -> bool:
    """A table in each card gives that product's sizes or quantities."""
    first = price_tables[0]
    entries = (entry for listing in listings for entry in listing.entries)
    return not first.names_goods and any(first.table.element in entry for entry in entries)
