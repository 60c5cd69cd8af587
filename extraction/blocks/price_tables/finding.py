"""Finding the tables that list goods, whichever way they are laid out."""

from extraction.blocks.listings.asides import illustrates_an_article
from extraction.blocks.model import PriceTable, View
from extraction.blocks.price_tables.columns import SAMPLE, Columns
from extraction.blocks.price_tables.stacked import find_stacked_cards
from extraction.blocks.regions import Region
from extraction.schemas import Schema
from extraction.visual.tables import Row, Table

# One of labels, and one for each of two goods.
MIN_COMPARING_COLUMNS = 3


def find_price_tables(view: View, schema: Schema) -> list[PriceTable]:
    """Those of the page's own tables that name goods and price them, either way up."""
    found = []
    for table in view.tables:
        if not table.rows or not _is_own(view, table):
            continue
        priced = Columns(_without_panels(table), view, schema).as_price_table()
        if priced is None and _is_priced_across(table, schema):
            priced = Columns(table.turned(), view, schema).as_price_table()
        if priced:
            found.append(priced)
    found = found or [one for one in find_stacked_cards(view) if _is_own(view, one.table)]
    rows = sum(len(one.table.rows) for one in found)
    if found and illustrates_an_article(view.layout, found[0].table.element, rows):
        return []
    return found


def _is_own(view: View, table: Table) -> bool:
    is_own = view.regions.of(table.element) in (Region.CONTENT, Region.FEATURED)
    return is_own and not view.layout.style(table.element).hidden


def _without_panels(table: Table) -> Table:
    """To save room, a narrow list is set in two or three panels with the same headers."""
    labels = table.labels
    width = labels.index(labels[0], 1) if labels[0] and labels[0] in labels[1:] else 0
    if width < 2 or labels != labels[:width] * (len(labels) // width):
        return table
    rows = [
        Row(row.cells[start : start + width], row.title, None, row.sums_up)
        for row in table.rows
        for start in range(0, len(labels), width)
    ]
    return Table(table.element, table.headers[:width], rows)


def _is_priced_across(table: Table, schema: Schema) -> bool:
    """Goods that are compared side by side have a row called "Price"."""
    if table.transposed or len(table.headers) < MIN_COMPARING_COLUMNS:
        return False
    firsts = (row.cells[0] for row in table.rows[:SAMPLE])
    terms = (schema.term_for(cell.text) for cell in firsts if cell)
    return any(term and term.name == "price" for term in terms)
