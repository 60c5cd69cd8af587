"""Rows and cells as the page writes them, in a `<table>` or in elements that act as one."""

from collections.abc import Iterator
from dataclasses import dataclass

from extraction.html.element import Element
from extraction.visual.layout import Layout

TABLE_ROLES = frozenset({"table", "grid", "treegrid"})
ROW_GROUPS = {"thead": 0, "tbody": 1, "tfoot": 2}
# A header row and two rows under it: fewer plain blocks line up by chance.
MIN_BLOCK_ROWS = 3
# A block with more runs than this is no header cell.
MAX_CELL_RUNS = 2


@dataclass(slots=True, eq=False)
class GridRow:
    element: Element | None
    cells: list[Element]


@dataclass(slots=True, eq=False)
class Grid:
    element: Element
    rows: list[GridRow]
    # Whether the page calls it a table. Blocks that merely line up must show a header.
    declared: bool = True


def find_grids(layout: Layout) -> Iterator[Grid]:
    """Everything that is laid out in rows and columns, in page order."""
    claimed = 0
    for element in layout.document.subtree(layout.document.body):
        if element.tag == "table":
            yield Grid(element, _html_rows(layout, element))
        elif not element.children or element.index < claimed:
            continue
        elif "role" in element.attrs and element.attrs["role"] in TABLE_ROLES:
            claimed = element.end
            yield Grid(element, _role_rows(layout, element))
        elif len(element.children) > 1 and (rows := _block_rows(layout, element)):
            declared = layout.style(element).display in ("table", "inline-table")
            yield Grid(element, rows, declared)


def _shown(layout: Layout, elements: list[Element], within: Element) -> list[Element]:
    """A hidden row or cell takes no place, but a table in a closed tab is still a table."""
    styles, depth = layout.styles, layout.styles[within.index].hidden
    return [element for element in elements if styles[element.index].hidden <= depth]


def _html_rows(layout: Layout, table: Element) -> list[GridRow]:
    groups = sorted(
        (group for group in table.children if group.tag in ROW_GROUPS),
        key=lambda group: ROW_GROUPS[group.tag],
    )
    rows = []
    for group in groups:
        # Headers that are kept for screen readers alone still name their columns.
        for row in _shown(layout, group.children, group if group.tag == "thead" else table):
            if row.tag == "tr":
                cells = [cell for cell in row.children if cell.tag in ("td", "th")]
                rows.append(GridRow(row, _shown(layout, cells, row)))
    return rows


def _role_rows(layout: Layout, table: Element) -> list[GridRow]:
    rows = [one for one in layout.document.subtree(table) if one.attrs.get("role") == "row"]
    return [GridRow(row, _shown(layout, row.children, row)) for row in _shown(layout, rows, table)]


def _block_rows(layout: Layout, parent: Element) -> list[GridRow]:
    """The rows of blocks that line up: each has as many children as the first."""
    if parent.tag in ROW_GROUPS or parent.tag == "tr":
        return []
    if not parent.children[0].children and layout.style(parent).display == "grid":
        return _wrapped_rows(layout, parent)
    head = parent.children[0]
    while len(head.children) == 1:
        head = head.children[0]
    width = len(head.children)
    if width < 2:
        return []
    rest = parent.children[1:]
    rows = [head, *(rest[0].children if len(rest) == 1 else rest)]
    full = sum(len(row.children) == width for row in rows)
    if full < MIN_BLOCK_ROWS or 2 * full <= len(rows) or not _is_row_of_cells(layout, head):
        return []
    return [GridRow(row, row.children or [row]) for row in _shown(layout, rows, parent)]


def _is_row_of_cells(layout: Layout, row: Element) -> bool:
    """Its text is all in its children, and they hold a few words each."""
    bare = any(isinstance(part, str) and not part.isspace() for part in row.content)
    starts, ends = layout.run_starts, layout.run_ends
    return not bare and all(
        ends[cell.index] - starts[cell.index] <= MAX_CELL_RUNS for cell in row.children
    )


def _wrapped_rows(layout: Layout, parent: Element) -> list[GridRow]:
    """A CSS grid has no row elements; its bold opening cells tell how wide it is."""
    cells = parent.children
    width = next((place for place, cell in enumerate(cells) if not layout.style(cell).bold), 0)
    if width < 2 or len(cells) % width or len(cells) < width * MIN_BLOCK_ROWS:
        return []
    return [GridRow(None, cells[start : start + width]) for start in range(0, len(cells), width)]
