"""Giving each cell its columns, as a browser does when cells span."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from extraction.html.element import Element
from extraction.visual.tables.grids import Grid, GridRow
from extraction.visual.tables.model import Cell

# What browsers allow.
MAX_COLSPAN = 1000
MAX_ROWSPAN = 65534
SPAN = re.compile(r"\s*\+?0*(\d{1,6})")


@dataclass(slots=True, eq=False)
class Placed:
    """A cell that covers the columns from `start` up to `end`, and the rows up to `bottom`."""

    cell: Cell
    start: int
    end: int
    top: int
    bottom: int


PlacedRow = Sequence[Placed]


def count_columns(row: GridRow) -> int:
    return sum(map(_colspan, row.cells))


def count_cells(grid: Grid) -> tuple[int, int]:
    """The cells with all their spans expanded, and with only those down the rows expanded."""
    expanded = placed = 0
    for row, left in _with_rows_left(grid):
        for cell in row.cells:
            rows = _rowspan(cell, left) if cell.attrs else 1
            expanded += rows * _colspan(cell) if cell.attrs else 1
            placed += rows
    return expanded, placed


def place_cells(grid: Grid) -> list[list[Placed]]:
    """Each row's cells from left to right, those that reach down from above included."""
    rows: list[list[Placed]] = []
    for number, (row, left) in enumerate(_with_rows_left(grid)):
        reaching = [one for one in reversed(rows[-1]) if one.bottom > number] if rows else []
        placed: list[Placed] = []
        column = 0
        for element in row.cells:
            while reaching and reaching[-1].start <= column:
                placed.append(reaching.pop())
                column = max(column, placed[-1].end)
            end, bottom = column + _colspan(element), number + _rowspan(element, left)
            placed.append(Placed(Cell(element, ""), column, end, number, bottom))
            column = end
        rows.append(placed + reaching[::-1])
    return rows


def _with_rows_left(grid: Grid) -> list[tuple[GridRow, int]]:
    """A span ends with its group of rows."""
    groups = (list(rows) for _, rows in groupby(grid.rows, _group_of))
    return [(row, len(rows) - place) for rows in groups for place, row in enumerate(rows)]


def _group_of(row: GridRow) -> Element | None:
    return row.element.parent if row.element else None


def _colspan(cell: Element) -> int:
    return min(_span(cell, "colspan") or 1, MAX_COLSPAN)


def _rowspan(cell: Element, rows_left: int) -> int:
    return min(_span(cell, "rowspan") or MAX_ROWSPAN, MAX_ROWSPAN, rows_left)


def _span(cell: Element, name: str) -> int:
    written = cell.attrs.get(name) or cell.attrs.get(f"aria-{name}")
    found = SPAN.match(written) if written else None
    return int(found[1]) if found else 1
