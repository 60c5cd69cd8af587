"""A data table as its reader takes it: rows of cells, each cell under a stack of headers."""

from dataclasses import dataclass
from functools import cached_property

from extraction.html.element import Element

HEADER_JOINER = " / "


@dataclass(slots=True, eq=False)
class Cell:
    """A cell and the text that it shows. One that spans stands in each place that it covers."""

    element: Element
    text: str


@dataclass(slots=True, eq=False)
class Row:
    """One thing: a cell for each column, or None where the row stops short."""

    cells: list[Cell | None]
    # The full-width title that the row stands under.
    group: str | None = None
    # The row's own element; a column of a transposed table has none.
    element: Element | None = None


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
            HEADER_JOINER.join(cell.text.rstrip(":： ") for cell in stack) for stack in self.headers
        ]
