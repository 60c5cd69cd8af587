"""The parts of a page that could each be a record: a list's entries, and a table's rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from extraction.html.element import Element
from extraction.records import Attribute
from extraction.sdom.described.page.sheet import Sheet
from extraction.visual.areas import Line
from extraction.visual.tables import Row, Table


@dataclass(slots=True, eq=False)
class Scope:
    """The lines of one entry or row."""

    lines: list[Line]
    # The link to its own page, where the page's layout tells it.
    link: str | None = None
    # The text that the page's layout sets apart as its name.
    name: str | None = None
    # A row's cells under their headers. An entry's labels are still in its lines.
    attributes: list[Attribute] | None = None


@dataclass(slots=True, eq=False)
class Series:
    """Scopes of like look, and the element that holds them."""

    element: Element
    scopes: list[Scope] = field(repr=False)


def find_series(sheet: Sheet) -> Iterator[Series]:
    view = sheet.view
    for table in sheet.tables:
        if view.regions.is_content(table.element):
            yield Series(table.element, [_row(sheet, table, row) for row in table.rows])
    for listing in view.listings:
        scopes = [Scope(one.lines, one.link, one.name) for one in listing.entries]
        # Entries that share a line are the items of one value, such as its authors.
        if all(first.lines[-1:] != second.lines[:1] for first, second in pairwise(scopes)):
            yield Series(listing.element, scopes)


def _row(sheet: Sheet, table: Table, row: Row) -> Scope:
    cells = [(label, cell) for label, cell in zip(table.labels, row.cells, strict=True) if cell]
    lines = (line for _, cell in cells for line in sheet.layout.lines_in(cell.element))
    attributes = [Attribute(label, cell.text) for label, cell in cells if label]
    return Scope(list(dict.fromkeys(lines)), attributes=attributes)
