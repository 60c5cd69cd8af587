"""Pairs set out in blocks: rows of a table, a definition list, or boxes side by side."""

import re
from collections.abc import Iterator, Sequence

from extraction.sdom.pairs.inline import split_pair
from extraction.sdom.pairs.model import COLONS, Pair, make_pair, without_controls
from extraction.visual.areas import Area, Line
from extraction.visual.layout import Layout, join_runs

Part = Area | Line
MAX_VALUE_LINES = 20
MAX_ROW_CELLS = 6
SAMPLE_ROWS = 20
MAX_SMALL_TABLE_ELEMENTS = 100
# Boxes that only look like rows are taken for rows when there are this many alike.
MIN_LIKE_ROWS = 2
MIN_ALTERNATING_ROWS = 3
MAX_PLAIN_VALUE_LENGTH = 200
FIGURE = re.compile(r"[\d.,x×/ -]+")
UNIT = re.compile(r"[^\W\d]{1,3}[23²³]?(?:/[^\W\d]{1,3})?|°[CF]?|%")
TITLES = ("h1", "h2", "h3", "summary", "button", "option")


def block_pairs(layout: Layout, area: Area) -> Iterator[Pair | None]:
    """The pairs among the area's own children."""
    parts = area.children
    tags = [_tag(part) for part in parts]
    if "dt" in tags:
        yield from _definitions(layout, parts, tags)
    elif layout.style(area.element).display == "table-row" or area.element.tag == "tr":
        yield from _under_headers(layout, area) or _cells(layout, parts)
    elif len(parts) >= MIN_LIKE_ROWS:
        yield from _like_rows(layout, parts)
        yield from _alternating(layout, parts)


def lines_of(layout: Layout, part: Part) -> list[Line]:
    """The part's lines, less those that are hidden within it."""
    if isinstance(part, Line):
        return [part]
    lines = layout.lines[part.start : min(part.end, part.start + 2 * MAX_VALUE_LINES)]
    depth = min(line.hidden for line in lines)
    return [line for line in lines if line.hidden == depth]


def pair_of(
    layout: Layout, label: Part, values: Sequence[Part], is_tabular: bool = True
) -> Pair | None:
    """The label's first line names the value; more lines there are a note on the label."""
    lines = [line for part in values[:MAX_VALUE_LINES] for line in lines_of(layout, part)]
    if len(lines) > MAX_VALUE_LINES or (lines[1:] and _is_a_group(lines)):
        return None
    first = lines_of(layout, label)[0]
    runs = without_controls([run for line in lines for run in line.runs])
    name = join_runs(without_controls(first.runs))
    return make_pair(name, join_runs(runs), first, runs, is_tabular)


def _is_a_group(lines: list[Line]) -> bool:
    """Over lines with labels of their own, or over a column of links, a label is a heading."""
    labelled = sum(": " in line.folded for line in lines)
    is_menu = len(lines) >= MIN_ALTERNATING_ROWS and all(line.runs[0].link for line in lines)
    return is_menu or labelled * MIN_ALTERNATING_ROWS >= len(lines)


def _tag(part: Part) -> str:
    return part.element.tag if isinstance(part, Area) else ""


def _look(part: Part) -> tuple[str, str]:
    names = part.element.attrs.get("class", "").split() if isinstance(part, Area) else []
    return _tag(part), names[0] if names else ""


def _definitions(layout: Layout, parts: list[Part], tags: list[str]) -> Iterator[Pair | None]:
    for place, tag in enumerate(tags):
        if tag == "dt":
            end = place + 1
            while end < len(tags) and tags[end] == "dd":
                end += 1
            yield pair_of(layout, parts[place], parts[place + 1 : end])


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
        is_header = _tag(cells[1]) == "th" or (are_marked and _opens_table(cells[0]))
        if is_header or len(lines_of(layout, cells[0])) > MIN_ALTERNATING_ROWS:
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
        {(_is_marked(layout, cell), _look(cell)) for cell in cells[start::2]} for start in (0, 1)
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


def _like_rows(layout: Layout, parts: list[Part]) -> Iterator[Pair]:
    """Several boxes of one look, each of just two parts, are rows."""
    rows: dict[tuple[object, ...], list[Pair]] = {}
    for part in parts:
        halves = _unwrapped(part)
        if _tag(part) in ("tr", "tbody", "thead", "table", "dl") or isinstance(part, Line):
            continue
        if (
            len(halves) == 2
            and _may_label(layout, halves[0])
            and _tag(halves[0]) not in ("dt", "td", "th", "tr", "li")
        ):
            pair = pair_of(layout, halves[0], halves[1:])
        elif len(halves) == 1 and isinstance(halves[0], Line) and _is_two_boxes(halves[0]):
            pair = split_pair(halves[0])
        else:
            continue
        if pair and len(pair.value) <= MAX_PLAIN_VALUE_LENGTH:
            shape = (_tag(part), len(halves), _look(halves[0]), pair.line.runs[0].element.tag)
            rows.setdefault(shape, []).append(pair)
    for alike in rows.values():
        if len(alike) >= MIN_LIKE_ROWS and len({pair.label for pair in alike}) > 1:
            yield from alike


def _unwrapped(part: Part) -> list[Part]:
    parts = [part]
    while len(parts) == 1 and isinstance(parts[0], Area):
        parts = parts[0].children
    return parts


def _is_two_boxes(line: Line) -> bool:
    """A label and a value in elements of their own, or a bold label, with no colon to go by."""
    if len(line.runs) < 2 or any(
        colon in line.runs[0].text + line.runs[1].text[0] for colon in COLONS
    ):
        return False
    first, second = line.runs[:2]
    return second.element is not line.area.element or (
        first.style.bold and not second.text[0].islower()
    )


def _may_label(layout: Layout, part: Part) -> bool:
    if isinstance(part, Area) and part.end - part.start > MIN_ALTERNATING_ROWS:
        return False
    lines = lines_of(layout, part)
    text = lines[0].text
    is_whole_pair = any(colon in text[:-1] for colon in COLONS) and not any(map(str.isdigit, text))
    return (
        len(lines) == 1
        and not lines[0].runs[0].link
        and lines[0].area.element.tag not in TITLES
        and not is_whole_pair
    )


def _alternating(layout: Layout, parts: list[Part]) -> Iterator[Pair | None]:
    """Labels and values as one row of siblings, told apart by their look."""
    parts = parts[len(parts) % 2 :]
    if len(parts) < 2 * MIN_LIKE_ROWS:
        return

    def look(part: Part) -> tuple[object, ...]:
        return *_look(part), lines_of(layout, part)[0].runs[0].style.bold

    label, value = look(parts[0]), look(parts[1])
    if len(parts) < 2 * MIN_ALTERNATING_ROWS and _tag(parts[0]) != _tag(parts[1]):
        return
    if label == value or not all(
        look(part) == label and _may_label(layout, part) for part in parts[::2]
    ):
        return
    if all(look(part) == value for part in parts[1::2]):
        pairs = [
            pair_of(layout, *half)
            for half in zip(parts[::2], ([one] for one in parts[1::2]), strict=True)
        ]
        yield from (pair for pair in pairs if pair and len(pair.value) <= MAX_PLAIN_VALUE_LENGTH)
