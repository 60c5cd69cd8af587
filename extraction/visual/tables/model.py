"""A data table as its reader takes it: rows of cells, each cell under a stack of headers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from extraction.html.element import Element
from extraction.values.characters import without_colon

HEADER_JOINER = " / "


@dataclass(slots=True, eq=False)
class Cell:
    """A cell and the text that it shows. One that spans stands in each place that it covers."""

    element: Element
    text: str


@dataclass(slots=True, eq=False)
class Row:
    """One thing: a cell for each column, or None where it has no text."""

    cells: list[Cell | None]
    # The full-width title that the row stands under.
    title: Cell | None = None
    # The row's own element; a column of a transposed table has none.
    element: Element | None = None
    # Whether it sums up other rows under a name of its own, as "Total for timber" does.
    sums_up: bool = False

    @property
    def group(self) -> str | None:
        return without_colon(self.title.text) if self.title else None


@dataclass(eq=False)
class Table:
    """`headers` holds a stack for each column, top first; it is empty for a column with none."""

    element: Element
    headers: list[tuple[Cell, ...]]
    rows: list[Row]
    # Whether the page shows each of `rows` as a column.
    transposed: bool = False

    @cached_property
    def labels(self) -> list[str]:
        """Each column's headers as one label."""
        return [
            HEADER_JOINER.join(without_colon(cell.text) for cell in stack) for stack in self.headers
        ]

    @property
    def has_headers(self) -> bool:
        return any(self.headers)

    def turned(self) -> Table:
        """The table read the other way, with its first column as the headers."""
        lines = [row.cells for row in self.rows]
        if self.has_headers:
            lines.insert(0, [stack[-1] if stack else None for stack in self.headers])
        first, *others = zip(*lines, strict=True)
        headers: list[tuple[Cell, ...]] = [(cell,) if cell else () for cell in first]
        return Table(
            self.element, headers, [Row([*cells]) for cells in others], not self.transposed
        )
