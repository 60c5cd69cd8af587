"""Pairs in the rows of a table and in definition lists."""

import re
from collections.abc import Iterator

from extraction.sdom.pairs.model import Pair
from extraction.sdom.pairs.parts import MAX_LABEL_LINES, Part, lines_of, look_of, pair_of, tag_of
from extraction.visual.areas import Area
from extraction.visual.layout import Layout
from extraction.visual.text import COLONS

MAX_ROW_CELLS = 6
SAMPLE_ROWS = 20
MAX_SMALL_TABLE_ELEMENTS = 100
FIGURE = re.compile(r"[\d.,x×/ -]+")
UNIT = re.compile(r"[^\W\d]{1,3}[23²³]?(?:/[^\W\d]{1,3})?|°[CF]?|%")


def definition_pairs(layout: Layout, parts: list[Part]) -> Iterator[Pair | None]:
    tags = [tag_of(part) for part in parts]
    for place, tag in enumerate(tags):
        if tag == "dt":
            end = place + 1
            while end < len(tags) and tags[end] == "dd":
                end += 1
            yield pair_of(layout, parts[place], parts[place + 1 : end])


def row_pairs(layout: Layout, row: Area) -> Iterator[Pair | None]:
    yield from _under_headers(layout, row) or _cells(layout, row.children)


def _under_headers(layout: Layout, row: Area) -> list[Pair | None]:
    """A table of one row under a row of headers is a pair for each column."""
    table = row.element.closest("table")
    if table is None or table.end - table.index > MAX_SMALL_TABLE_ELEMENTS:
        return []
    rows = layout.document.all("tr", table)
    headers = rows[0].children if rows[1:] == [row.element] else []
    if len(headers) != len(row.children) or not all(
        layout.has_text(one) and one.tag == "th" for one in headers
    ):
        return []
    labels = (layout.lines_in(header)[0] for header in headers)
    return [
        pair_of(layout, label, [cell]) for label, cell in zip(labels, row.children, strict=True)
    ]


def _cells(layout: Layout, parts: list[Part]) -> Iterator[Pair | None]:
    """Two cells are a pair; more are pairs when every other one is marked as a label."""
    if len(parts) > MAX_ROW_CELLS:
        return
    cells = [part for part in parts if lines_of(layout, part)[0].text not in COLONS]
    if len(cells) == 3 and _is_measure(layout, cells[1], cells[2]):
        yield pair_of(layout, cells[0], cells[1:])
        return
    if len(cells) == 3 and _opens_a_group(cells[0]):
        cells = cells[1:]
    if not cells or len(cells) % 2:
        return
    if len(cells) == 2:
        are_marked = all(_is_marked(layout, cell) for cell in cells)
        is_header = tag_of(cells[1]) == "th" or (are_marked and _opens_table(cells[0]))
        if is_header or len(lines_of(layout, cells[0])) > MAX_LABEL_LINES:
            return
    elif not _alternate(layout, cells):
        return
    for label, value in zip(cells[::2], cells[1::2], strict=True):
        yield pair_of(layout, label, [value])


def _is_measure(layout: Layout, number: Part, unit: Part) -> bool:
    """A unit may have a column of its own."""
    figure, name = (lines_of(layout, part)[0].text for part in (number, unit))
    return FIGURE.fullmatch(figure) is not None and UNIT.fullmatch(name) is not None


def _alternate(layout: Layout, cells: list[Part]) -> bool:
    """Every other cell is marked as a label, or has a class that those between lack."""
    labels, values = (
        {(_is_marked(layout, cell), look_of(cell)) for cell in cells[start::2]} for start in (0, 1)
    )
    if all(marked for marked, _ in labels):
        return not any(marked for marked, _ in values)
    is_worded = all(lines_of(layout, cell)[0].text[0].isalpha() for cell in cells[::2])
    return is_worded and len(labels) == len(values) == 1 and labels != values


def _opens_a_group(cell: Part) -> bool:
    """Among rows of two cells, a third in front is the heading of the rows that begin there."""
    if isinstance(cell, Area) and cell.element.attrs.get("rowspan", "1") != "1":
        return True
    row = cell.parent if isinstance(cell, Area) else None
    rows = row.parent.children[:SAMPLE_ROWS] if row and row.parent else []
    return 2 * sum(isinstance(one, Area) and len(one.children) == 2 for one in rows) >= len(rows)


def _is_marked(layout: Layout, part: Part) -> bool:
    line = lines_of(layout, part)[0]
    return line.runs[0].style.bold or line.text.endswith(COLONS)


def _opens_table(cell: Part) -> bool:
    row = cell.parent if isinstance(cell, Area) else None
    rows = row.parent.children if row and row.parent else []
    return len(rows) > 2 and rows[0] is row and not _ends_in_colon(cell)


def _ends_in_colon(part: Part) -> bool:
    while isinstance(part, Area):
        part = part.children[0]
    return part.text.endswith(COLONS)
