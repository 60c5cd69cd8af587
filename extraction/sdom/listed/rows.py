"""Products from the rows of a price table."""

import re
from collections import Counter
from collections.abc import Iterator

from extraction.blocks.listings import describe_entries
from extraction.blocks.model import Entry, PriceTable, View
from extraction.blocks.price_tables import note_on_prices
from extraction.blocks.prices import Role
from extraction.records import Attribute, Record
from extraction.schemas import Schema
from extraction.sdom.confidence import rate_listed
from extraction.sdom.crowded import labelled_parts
from extraction.sdom.listed.filling import evidence, put, put_address, put_parts
from extraction.sdom.splitting import is_placeholder
from extraction.values.money import format_amount, parse_money
from extraction.visual.tables import Cell, Row, Table
from extraction.vocabulary import fold, phrases

# The price comes first, so that the currency is its own.
FIRST_TERMS = ("name", "price")
# A header such as "10+" or "50-99 pcs" heads the price from that quantity on.
TIER = re.compile(r"(?:^|[ /(≥>])(\d{1,6}) ?(?:\+|[-–~] ?\d|pcs|件|起)|[≥>] ?(\d{1,6})\b")


def read_price_table(view: View, price_table: PriceTable, schema: Schema) -> list[Record]:
    table = price_table.table
    columns = dict(sorted(price_table.columns.items(), key=lambda one: one[0] not in FIRST_TERMS))
    rows = {
        row: cell for row in table.rows if not row.sums_up and (cell := _naming_cell(row, columns))
    }
    entries = _entries(view, rows)
    tiers, block = _tier_columns(table), table.element.xpath
    note = note_on_prices(view, table)
    records = []
    for row, entry in zip(rows, entries, strict=True):
        record = Record(schema=schema.name, url=entry.link or view.layout.document.url, block=block)
        record.attributes = attributes_of(table, row) if table.has_headers else []
        _put_name(view, record, entry, table.labels[columns["name"]] if "name" in columns else None)
        _put_cells(view, record, table, row, columns, note)
        _put_tiers(view, record, table, row, tiers)
        _put_crowded(view, record, schema, row)
        if row.title and "name" in columns:
            put(view, record, "category", row.title.text, None, row.title.element)
        records.append(record)
    rate_listed(records, labelled=True)
    return records


def attributes_of(table: Table, row: Row) -> list[Attribute]:
    return [
        Attribute(label, cell.text)
        for label, cell in zip(table.labels, row.cells, strict=True)
        if cell
    ]


def _naming_cell(row: Row, columns: dict[str, int]) -> Cell | None:
    cell = row.cells[columns["name"]] if "name" in columns else row.title
    is_named = cell and any(map(str.isalnum, cell.text)) and not is_placeholder(cell.text)
    # One cell across the name and the price is a remark on the row above.
    is_remark = "price" in columns and row.cells[columns["price"]] is cell
    return cell if is_named and not is_remark else None


def _entries(view: View, rows: dict[Row, Cell]) -> list[Entry]:
    """Each row as an entry whose text is its naming cell; plain cells need no closer look."""
    layout = view.layout
    entries, rich = [], []
    for row, cell in rows.items():
        holders = [row.element] if row.element else [one.element for one in row.cells if one]
        runs = layout.runs_in(cell.element)
        entries.append(Entry(holders or [cell.element], runs))
        shown = (layout.document.first(tag, one) for one in holders for tag in ("a", "img"))
        if runs[0].line is not runs[-1].line or any(shown):
            rich.append(entries[-1])
    describe_entries(layout, view.prices, rich)
    # Rows that share a link, as the sizes of one steel do, have no page of their own.
    copies = Counter(entry.link for entry in rich)
    for cell, entry in zip(rows.values(), entries, strict=True):
        if not entry.name or entry.runs[0].line is entry.runs[-1].line:
            entry.name, entry.name_element = cell.text, cell.element
        if copies[entry.link] > 1 or not _leads_to_the_product(view, entry, cell):
            entry.link = entry.anchor = None
    return entries


def _leads_to_the_product(view: View, entry: Entry, name: Cell) -> bool:
    """A row's other links lead to its maker or its seller."""
    if entry.anchor is None or entry.anchor in name.element:
        return True
    text = view.layout.text(entry.anchor)
    return not text or phrases("listings", "onward").is_all_of(fold(text))


def _put_name(view: View, record: Record, entry: Entry, label: str | None) -> None:
    if entry.name and entry.name_element:
        put(view, record, "name", entry.name, label, entry.name_element)
    if entry.link and entry.anchor:
        put_address(view, record, "url", entry.link, entry.anchor)
    if entry.image and entry.image_element:
        put_address(view, record, "image", entry.image, entry.image_element)


def _put_cells(
    view: View, record: Record, table: Table, row: Row, columns: dict[str, int], note: str
) -> None:
    notes = (row.cells[columns[term]] for term in ("currency", "unit") if term in columns)
    note = " ".join([*(cell.text for cell in notes if cell), note])
    for term, column in columns.items():
        cell, label = row.cells[column], table.labels[column]
        if not cell or is_placeholder(cell.text):
            continue
        if term != "price":
            put(view, record, term, cell.text, label, cell.element)
            continue
        for name, text in _price_texts(view, cell):
            put(view, record, name, text, label, cell.element, note)
    # With no other price shown, one pays the net or the list price.
    fallback = next((term for term in ("net_price", "regular_price") if term in columns), None)
    if "price" not in columns and fallback and (cell := row.cells[columns[fallback]]):
        put(view, record, "price", cell.text, table.labels[columns[fallback]], cell.element)
        if fallback == "regular_price" and fallback in record.fields:
            del record.fields[fallback], record.evidence[fallback]


def _price_texts(view: View, cell: Cell) -> Iterator[tuple[str, str]]:
    """A cell may show the former price beside the one that holds."""
    prices = [price for price in view.prices.within(cell.element) if not price.hidden]
    former = next((price for price in prices if price.role is Role.FORMER), None)
    asked = next((price for price in prices if price.is_asked), None)
    if former and asked:
        yield "price", asked.text
        yield "regular_price", former.text
    else:
        yield "price", cell.text


def _tier_columns(table: Table) -> list[tuple[int, int]]:
    """Each column of prices by quantity, with the quantity."""
    found = ((column, TIER.search(label)) for column, label in enumerate(table.labels))
    tiers = [(column, int(tier[1] or tier[2])) for column, tier in found if tier]
    return tiers if len(tiers) > 1 else []


def _put_tiers(
    view: View, record: Record, table: Table, row: Row, tiers: list[tuple[int, int]]
) -> None:
    for column, quantity in tiers:
        cell = row.cells[column]
        if cell and (money := parse_money(cell.text, view.prices.conventions)):
            tier = {"min_quantity": quantity, "price": format_amount(money.amount)}
            record.fields.setdefault("price_tiers", []).append(tier)
            record.evidence.setdefault(
                "price_tiers", evidence(view, cell.text, table.labels[column], cell.element)
            )


def _put_crowded(view: View, record: Record, schema: Schema, row: Row) -> None:
    """A cell that crowds several facts gives each, when the schema knows one of its labels."""
    for cell in filter(None, row.cells):
        parts = labelled_parts(cell.text, schema)
        if any(schema.term_for(part.label) for part in parts):
            put_parts(view, record, schema, ((part, cell.element) for part in parts))
