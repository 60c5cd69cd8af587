"""Blocks that their places alone show to be a label and its value: cells, terms and like boxes."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from extraction.html.element import Element
from extraction.schemas.labels import COLON
from extraction.structure.excerpt import Excerpt, excerpts_of
from extraction.values.characters import contains_colon, without_colon
from extraction.visual.areas import Area, Line
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.visual.text import COLONS

if TYPE_CHECKING:
    from extraction.structure.pairs import Pair

Part = Area | Line
# A label, and its value line by line. The value is empty when it turns out to be none.
Row = tuple[Excerpt, list[Excerpt]]

MAX_VALUE_LINES = 20
# A label may have a note under it, or a tooltip.
MAX_LABEL_LINES = 3
# Lines are a group of their own when there are this many links, or one in so many has a label.
GROUP_LINES = 3
MAX_ROW_CELLS = 6
SAMPLE_ROWS = 20
# It takes this many boxes alike, and more where nothing holds a label and its value together.
MIN_LIKE_ROWS, MIN_LOOSE_ROWS = 2, 3
MAX_BOXED_VALUE_LENGTH = 200
TITLES = ("h1", "h2", "h3", "summary", "button", "option")
TABLE_PARTS = ("tr", "tbody", "thead", "table", "dl")
ITEMS = ("dt", "td", "th", "tr", "li")
FIGURE = re.compile(r"[\d.,x×/ -]+")
UNIT = re.compile(r"[^\W\d]{1,3}[23²³]?(?:/[^\W\d]{1,3})?|°[CF]?|%")
DASHED = re.compile(r"((?:[^\s:]+ ){1,3})[-–—] ([^:]{1,40})")


def under_headers(layout: Layout, table: Table) -> Iterator[Row]:
    """A table of one row under a row of headers is a pair for each column."""
    if len(table.rows) != 1 or table.transposed:
        return
    for stack, cell in zip(table.headers, table.rows[0].cells, strict=True):
        label = layout.lines_in(stack[-1].element) if stack and cell else []
        if label and cell and label[0].runs:
            yield Excerpt.whole(label[0]), excerpts_of(layout.runs_in(cell.element))


def in_area(layout: Layout, area: Area) -> Iterator[Row]:
    """The pairs among the area's own children."""
    parts = area.children
    if "dt" in map(_tag, parts):
        yield from _definitions(layout, parts)
    elif area.element.tag == "tr" or layout.style(area.element).display == "table-row":
        yield from _cells(layout, parts)
    else:
        yield from _like_boxes(layout, parts)
        yield from _alternating(layout, parts)
        if area.element.tag in ("ul", "ol"):
            yield from _dashed(layout, parts)


def lines_of(layout: Layout, part: Part) -> list[Line]:
    """The part's first lines, less those that are hidden within it."""
    if isinstance(part, Line):
        return [part]
    lines = layout.lines[part.start : min(part.end, part.start + 2 * MAX_VALUE_LINES)]
    if len(lines) == 1:
        return lines
    depth = min(line.hidden for line in lines)
    return [line for line in lines if line.hidden == depth]


def is_code(line: Line) -> bool:
    run = line.runs[0]
    return run.style.keeps_line_breaks and run.element.closest("pre") is not None


def _row(layout: Layout, label: Part, values: Sequence[Part]) -> Row:
    """The label's first line names the value; more lines there are a note on the label."""
    first = Excerpt.whole(lines_of(layout, label)[0])
    lines = [line for part in values[:MAX_VALUE_LINES] for line in lines_of(layout, part)]
    if len(lines) > MAX_VALUE_LINES or any(map(is_code, lines)):
        return first, []
    # Over lines with labels of their own, or over a column of links, a label is a heading.
    labelled = sum(": " in line.folded for line in lines)
    is_menu = len(lines) >= GROUP_LINES and all(line.runs[0].link for line in lines)
    if is_menu or (len(lines) > 1 and labelled * GROUP_LINES >= len(lines)):
        return first, []
    return first, [
        Excerpt.whole(line).stripped(":： ") for line in lines if line.text not in COLONS
    ]


def _definitions(layout: Layout, parts: list[Part]) -> Iterator[Row]:
    """A term that is a link is an entry of a table of contents."""
    tags = [_tag(part) for part in parts]
    for place, tag in enumerate(tags):
        if tag != "dt":
            continue
        end = place + 1
        while end < len(tags) and tags[end] == "dd":
            end += 1
        label, value = _row(layout, parts[place], parts[place + 1 : end])
        if not (value and label.runs[0].link and value[0].runs[0].link):
            yield label, value


def _cells(layout: Layout, parts: list[Part]) -> Iterator[Row]:
    """Two cells are a pair; more are pairs when every other one is marked as a label."""
    if len(parts) > MAX_ROW_CELLS:
        return
    cells = [part for part in parts if lines_of(layout, part)[0].text not in COLONS]
    if len(cells) == 3 and _is_measure(layout, cells[1], cells[2]):
        yield _row(layout, cells[0], cells[1:])
        return
    if len(cells) == 3 and _opens_a_group(cells[0]):
        cells = cells[1:]
    if len(cells) == 2:
        yield from _two_cells(layout, *cells)
    elif cells and len(cells) % 2 == 0 and _alternate(layout, cells):
        for label, value in zip(cells[::2], cells[1::2], strict=True):
            yield _row(layout, label, [value])


def _two_cells(layout: Layout, label: Part, value: Part) -> Iterator[Row]:
    labels, values = lines_of(layout, label), lines_of(layout, value)
    if len(labels) == len(values) > 1 and all(line.text.endswith(COLONS) for line in labels):
        # All the labels in one cell, and their values beside them in the next.
        for name, told in zip(labels, values, strict=True):
            yield Excerpt.whole(name), [Excerpt.whole(told)]
        return
    are_marked = _is_marked(layout, label) and _is_marked(layout, value)
    is_head = are_marked and _opens_table(label) and not labels[0].text.endswith(COLONS)
    if _tag(value) != "th" and not is_head and len(labels) <= MAX_LABEL_LINES:
        yield _row(layout, label, [value])


def _is_measure(layout: Layout, number: Part, unit: Part) -> bool:
    """A unit may have a column of its own."""
    figure, name = (lines_of(layout, part)[0].text for part in (number, unit))
    return FIGURE.fullmatch(figure) is not None and UNIT.fullmatch(name) is not None


def _alternate(layout: Layout, cells: list[Part]) -> bool:
    """Every other cell is marked as a label, or has a class that those between lack."""
    labels = {(_is_marked(layout, cell), _look(cell)) for cell in cells[::2]}
    values = {(_is_marked(layout, cell), _look(cell)) for cell in cells[1::2]}
    if all(marked for marked, _ in labels):
        return not any(marked for marked, _ in values)
    is_worded = all(lines_of(layout, cell)[0].text[0].isalpha() for cell in cells[::2])
    return is_worded and len(labels) == len(values) == 1 and labels != values


def _sibling_rows(cell: Part) -> list[Part]:
    row = cell.parent if isinstance(cell, Area) else None
    return row.parent.children[:SAMPLE_ROWS] if row and row.parent else []


def _opens_a_group(cell: Part) -> bool:
    """Among rows of two cells, a third in front is the heading of the rows that begin there."""
    if isinstance(cell, Area) and cell.element.attrs.get("rowspan", "1") != "1":
        return True
    rows = _sibling_rows(cell)
    return 2 * sum(isinstance(one, Area) and len(one.children) == 2 for one in rows) >= len(rows)


def _opens_table(cell: Part) -> bool:
    rows = _sibling_rows(cell)
    return len(rows) > 2 and isinstance(cell, Area) and rows[0] is cell.parent


def _is_marked(layout: Layout, part: Part) -> bool:
    line = lines_of(layout, part)[0]
    return line.runs[0].style.bold or line.text.endswith(COLONS)


def _like_boxes(layout: Layout, parts: list[Part]) -> Iterator[Row]:
    """Several boxes of one look, each of just two parts, are rows."""
    by_shape: dict[tuple[object, ...], list[Row]] = defaultdict(list)
    for part in parts:
        if isinstance(part, Line) or part.element.tag in TABLE_PARTS:
            continue
        halves: list[Part] = part.children
        while len(halves) == 1 and isinstance(halves[0], Area):
            halves = halves[0].children
        first = halves[0]
        if len(halves) == 2 and _tag(first) not in ITEMS and _may_label(layout, first):
            label, value = _row(layout, first, halves[1:])
        elif len(halves) == 1 and isinstance(first, Line) and _is_two_boxes(first):
            label = Excerpt.of(first.runs[0])
            value = [Excerpt.of(first.runs[1], first.runs[-1]).stripped(" -:")]
        else:
            continue
        if _is_terse(value):
            shape = (part.element.tag, len(halves), _look(first), label.runs[0].element.tag)
            by_shape[shape].append((label, value))
    for alike in by_shape.values():
        if len({label.text for label, _ in alike}) >= MIN_LIKE_ROWS:
            yield from alike


def _is_terse(value: list[Excerpt]) -> bool:
    return 0 < sum(one.end - one.start for one in value) <= MAX_BOXED_VALUE_LENGTH


def _is_two_boxes(line: Line) -> bool:
    """A label and a value in elements of their own, or a bold label, with no colon to go by."""
    if len(line.runs) < 2:
        return False
    first, second = line.runs[:2]
    if first.link or first.element is line.area.element or second.style.raised:
        return False
    if contains_colon(first.text + second.text[0]) or line.area.element.tag in TITLES:
        return False
    follows_bold_label = first.style.bold and not second.text[0].islower()
    return second.element is not line.area.element or follows_bold_label


def _may_label(layout: Layout, part: Part) -> bool:
    if isinstance(part, Area) and part.end - part.start > MAX_LABEL_LINES:
        return False
    first, *others = lines_of(layout, part)
    is_whole_pair = COLON.search(first.text[:-1]) is not None
    is_title = first.runs[0].link or first.area.element.tag in TITLES
    return not (others or is_title or is_whole_pair)


def _alternating(layout: Layout, parts: list[Part]) -> Iterator[Row]:
    """Labels and values as one row of siblings, told apart by their look."""
    parts = parts[len(parts) % 2 :]
    if len(parts) < 2 * MIN_LIKE_ROWS:
        return
    if len(parts) < 2 * MIN_LOOSE_ROWS and _tag(parts[0]) != _tag(parts[1]):
        return

    def look(part: Part) -> tuple[object, ...]:
        return *_look(part), lines_of(layout, part)[0].runs[0].style.bold

    label, value = look(parts[0]), look(parts[1])
    if label == value or not all(look(part) == value for part in parts[1::2]):
        return
    if all(look(part) == label and _may_label(layout, part) for part in parts[::2]):
        for name, told in zip(parts[::2], parts[1::2], strict=True):
            if _is_terse((row := _row(layout, name, [told]))[1]):
                yield row


def _dashed(layout: Layout, items: list[Part]) -> list[Row]:
    """List items that mostly read `label - value`. One such line alone is a turn of phrase."""
    found = []
    for item in items:
        if isinstance(item, Area) and item.end - item.start == 1:
            line = layout.lines[item.start]
            if not line.runs[0].link and (parted := DASHED.fullmatch(line.text)):
                label, value = Excerpt(line, *parted.span(1)), Excerpt(line, *parted.span(2))
                found.append((label.stripped(), [value]))
    return found if len(found) >= MIN_LOOSE_ROWS and 2 * len(found) > len(items) else []


def _tag(part: Part) -> str:
    return part.element.tag if isinstance(part, Area) else ""


def _look(part: Part) -> tuple[str, str]:
    names = part.element.attrs.get("class", "").split() if isinstance(part, Area) else []
    return _tag(part), names[0] if names else ""


def qualify_repeated(layout: Layout, pairs: list[Pair]) -> None:
    """Put the outer label before each that would not say what it is about: `Pitch / Vertical`."""
    by_name = defaultdict(list)
    for pair in pairs:
        if (cell := pair.label.line.area.element).tag in ("td", "th"):
            by_name[pair.name].append((pair, cell))
    for alike in by_name.values():
        outer = [_outer_label(layout, cell) for _, cell in alike] if alike[1:] else []
        if len(set(outer)) > 1:
            for (pair, _), label in zip(alike, outer, strict=True):
                pair.name = f"{label} / {pair.name}" if label else pair.name


def _outer_label(layout: Layout, cell: Element) -> str | None:
    """The cell in front, in this row or in the one above at which a gap or a span began."""
    row = cell.parent
    if row is None or row.parent is None:
        return None
    has_gap = row.children[0] is not cell
    rows = row.parent.children
    place = bisect_left(rows, row.index, key=lambda one: one.index)
    for above in reversed(rows[max(place - SAMPLE_ROWS, 0) : place + 1]):
        cells = [one for one in above.children if layout.has_text(one)]
        if len(cells) == len(("outer", "inner", "value")):
            outer = cells[0]
            is_over = outer is not cell and (above is row or has_gap or "rowspan" in outer.attrs)
            return without_colon(layout.text(outer)) if is_over else None
    return None
