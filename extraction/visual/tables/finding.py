"""Finding a page's data tables among the grids that merely place things."""

from collections.abc import Sequence
from itertools import dropwhile

from extraction.html.element import Element
from extraction.limits import enforce
from extraction.visual.layout import Layout
from extraction.visual.tables import headers
from extraction.visual.tables.columns import find_columns, gather, spread
from extraction.visual.tables.grids import Grid, find_grids
from extraction.visual.tables.joining import join_split_tables
from extraction.visual.tables.model import Row, Table
from extraction.visual.tables.rows import data_rows, is_banner, is_bare_total, sums_up
from extraction.visual.tables.spans import PlacedRow, count_cells, place_cells
from extraction.visual.text import COLONS

LAYOUT_ROLES = ("presentation", "none")
# A cell with more lines than this holds a part of the page, not a value.
MAX_CELL_LINES = 40
# The share of a data table's rows that may have such a cell.
MAX_LARGE_SHARE = 0.25
# Without headers, only short values in several rows show that a grid is data.
MAX_PLAIN_CELL_LINES = 3
MIN_PLAIN_ROWS = 3


def find_tables(layout: Layout) -> list[Table]:
    """The page's data tables, in order."""
    tables: list[Table] = []
    # What is held in memory counts over the page, or many tables would get round the limit.
    held = 0
    for grid in join_split_tables(layout, find_grids(layout)):
        expanded, placed = count_cells(grid)
        enforce(layout.document.limits, "table_cells", max(expanded, held + placed))
        if not _places_things(layout, grid) and (table := _read(layout, grid)):
            tables.append(table)
            held += max(placed, len(table.rows) * len(table.headers))
    return tables


def _places_things(layout: Layout, grid: Grid) -> bool:
    """A layout table says so, has one row, or has cells that hold whole parts of the page."""
    if len(grid.rows) < 2:
        return True
    if grid.element.attrs.get("role") in LAYOUT_ROLES:
        return not (grid.rows[0].cells and all(map(headers.is_tagged, grid.rows[0].cells)))
    wide = [row for row in grid.rows if len(row.cells) > 1]
    large = sum(
        any(_count_lines(layout, cell) > MAX_CELL_LINES for cell in row.cells) for row in grid.rows
    )
    return not wide or large > MAX_LARGE_SHARE * len(wide)


def _count_lines(layout: Layout, element: Element) -> int:
    start, end = layout.run_starts[element.index], layout.run_ends[element.index]
    return layout.runs[end - 1].line.index - layout.runs[start].line.index + 1 if end > start else 0


def _read(layout: Layout, grid: Grid) -> Table | None:
    rows = _rows_with_text(layout, grid if grid.declared else _opening(grid))
    if not grid.declared:
        if not headers.find_head(layout, rows, declared=False):
            return None
        rows = _rows_with_text(layout, grid)
    width = max((row[-1].end for row in rows), default=0)
    untitled = list(dropwhile(lambda row: is_banner(row, width), rows))
    if head := headers.find_head(layout, untitled, grid.declared):
        return _assemble(
            layout, grid, untitled[head.start : head.stop], untitled[head.stop :], width
        )
    if headers.has_row_headers(layout, untitled):
        table = _assemble(layout, grid, [], rows, width)
        return table.turned() if table and _labels_are_terms(layout, table) else table
    plain = len(untitled) >= MIN_PLAIN_ROWS and _holds_short_values(layout, untitled)
    return _assemble(layout, grid, [], rows, width) if plain else None


def _opening(grid: Grid) -> Grid:
    return Grid(grid.element, grid.rows[: 1 + headers.SAMPLE_ROWS], grid.declared)


def _rows_with_text(layout: Layout, grid: Grid) -> list[PlacedRow]:
    rows: list[PlacedRow] = []
    for number, row in enumerate(place_cells(grid)):
        own = [one for one in row if one.top == number]
        for one in own:
            if not _holds_a_page_part(layout, one.cell.element):
                one.cell.text = layout.text(one.cell.element)
        if any(one.cell.text for one in own):
            rows.append([one for one in row if one.cell.text])
    return rows


def _holds_a_page_part(layout: Layout, cell: Element) -> bool:
    """A long table in a cell is read by itself, and is not that cell's value."""
    is_long = bool(cell.children) and _count_lines(layout, cell) > MAX_CELL_LINES
    return is_long and layout.document.first("table", cell) is not None


def _holds_short_values(layout: Layout, rows: Sequence[PlacedRow]) -> bool:
    sample = rows[: headers.SAMPLE_ROWS]
    return 2 * sum(len(row) > 1 for row in sample) > len(sample) and all(
        _count_lines(layout, one.cell.element) <= MAX_PLAIN_CELL_LINES
        for row in sample
        for one in row
    )


def _labels_are_terms(layout: Layout, table: Table) -> bool:
    """Labels down the side head a turned table, unless they are links or sit beside more labels."""
    for row in table.rows[: headers.SAMPLE_ROWS]:
        first, *others = row.cells
        if first and len(table.headers) > 2 and layout.runs_in(first.element)[0].link:
            return False
        if any(cell and cell.text.endswith(COLONS) for cell in others):
            return False
    return True


def _assemble(
    layout: Layout,
    grid: Grid,
    head: Sequence[PlacedRow],
    body: Sequence[PlacedRow],
    width: int,
) -> Table | None:
    data = [
        (row, group)
        for row, group in data_rows(layout, head, body, width)
        if not (head and is_bare_total(row))
    ]
    for cell in {one.cell for row in head for one in row}:
        cell.text = headers.header_text(layout, cell.element)
    columns = find_columns(
        [[one for one in row if one.cell.text] for row in head], [row for row, _ in data]
    )
    starts = [start for column in columns for start in column.starts]
    if len(columns) < 2:
        return None
    enforce(layout.document.limits, "table_cells", len(starts) * len(data))
    rows = [
        Row(
            gather(spread(row, starts), columns),
            group,
            grid.rows[max(one.top for one in row)].element,
            sums_up(layout, row, len(columns)),
        )
        for row, group in data
    ]
    return Table(grid.element, [column.headers for column in columns], rows)
