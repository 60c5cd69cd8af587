"""The columns that a reader sees: no spacers, and a sign in a cell of its own joined to its sum."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.visual.tables.model import Cell
from extraction.visual.tables.spans import PlacedRow

CLOSING_SIGNS = frozenset({")", "%", ")%", "%)"})


@dataclass(slots=True, eq=False)
class Column:
    headers: tuple[Cell, ...]
    # The places in the grid that it is made of.
    starts: list[int] = field(default_factory=list)


def find_columns(head: Sequence[PlacedRow], body: Sequence[PlacedRow]) -> list[Column]:
    """A column for each place where a cell with text begins; one header makes one column."""
    signs_only: dict[int, bool] = {}
    for row in body:
        for one in row:
            signs_only[one.start] = signs_only.get(one.start, True) and (
                one.cell.text in CLOSING_SIGNS
            )
    covered = _covered_headers(head, body) if head else set()
    starts = sorted(signs_only.keys() | covered)
    stacks = zip(*(spread(row, starts) for row in head), strict=True) if head else None
    columns: list[Column] = []
    for start in starts:
        stack = tuple(dict.fromkeys(filter(None, next(stacks)))) if stacks else ()
        if not columns or not (signs_only.get(start) or (stack and stack == columns[-1].headers)):
            columns.append(Column(stack))
        columns[-1].starts.append(start)
    return columns


def _covered_headers(head: Sequence[PlacedRow], body: Sequence[PlacedRow]) -> set[int]:
    """Where a header's only data comes from cells that span into it from the left."""
    starts = sorted({one.start for one in head[-1]})
    spans = {(one.start, one.end) for row in body for one in row if one.end - one.start > 1}
    return {
        start
        for left, right in spans
        for start in starts[bisect_left(starts, left) : bisect_left(starts, right)]
    }


def spread(row: PlacedRow, starts: list[int]) -> list[Cell | None]:
    """The cell that covers each of the ordered places."""
    cells: list[Cell | None] = [None] * len(starts)
    for one in row:
        left, right = bisect_left(starts, one.start), bisect_left(starts, one.end)
        cells[left:right] = [one.cell] * (right - left)
    return cells


def gather(cells: list[Cell | None], columns: Sequence[Column]) -> list[Cell | None]:
    """One cell for each column, from those that `spread` gave for all the columns' places."""
    if len(cells) == len(columns):
        return cells
    places = iter(cells)
    return [_joined([next(places) for _ in column.starts]) for column in columns]


def _joined(cells: list[Cell | None]) -> Cell | None:
    parts = list(dict.fromkeys(filter(None, cells)))
    if len(parts) < 2:
        return parts[0] if parts else None
    pieces = [parts[0].text]
    for part in parts[1:]:
        tight = part.text in CLOSING_SIGNS or unicodedata.category(pieces[-1][-1]) == "Sc"
        pieces.append(part.text if tight else f" {part.text}")
    return Cell(parts[0].element.common_ancestor(parts[-1].element), "".join(pieces))
