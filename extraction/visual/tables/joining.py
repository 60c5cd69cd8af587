"""One table that the page writes as several: a head that stays put, or a table for each row."""

from collections.abc import Iterable, Iterator

from extraction.visual.layout import Layout
from extraction.visual.tables.grids import Grid, GridRow
from extraction.visual.tables.headers import MAX_HEADER_ROWS, is_emphasised
from extraction.visual.tables.spans import count_columns


def join_split_tables(layout: Layout, grids: Iterable[Grid]) -> Iterator[Grid]:
    parts: list[Grid] = []
    for grid in grids:
        if parts and not _carries_on(layout, parts, grid):
            yield _joined(parts)
            parts = []
        parts.append(grid)
    if parts:
        yield _joined(parts)


def _carries_on(layout: Layout, parts: list[Grid], grid: Grid) -> bool:
    head, last = parts[0], parts[-1]
    if layout.run_ends[last.element.index] != layout.run_starts[grid.element.index]:
        return False
    if not (head.declared and 0 < len(head.rows) <= MAX_HEADER_ROWS and grid.rows):
        return False
    is_first_or_a_row = last is head or len(last.rows) == len(grid.rows) == 1
    return (
        is_first_or_a_row
        and count_columns(head.rows[0]) == count_columns(grid.rows[0]) > 1
        and all(_is_all_headers(layout, row) for row in head.rows)
        and not _is_all_headers(layout, grid.rows[0])
    )


def _is_all_headers(layout: Layout, row: GridRow) -> bool:
    worded = [cell for cell in row.cells if layout.has_text(cell)]
    return len(worded) > 1 and all(is_emphasised(layout, cell) for cell in worded)


def _joined(parts: list[Grid]) -> Grid:
    if len(parts) == 1:
        return parts[0]
    holder = parts[0].element.common_ancestor(parts[-1].element)
    return Grid(holder, [row for part in parts for row in part.rows])
