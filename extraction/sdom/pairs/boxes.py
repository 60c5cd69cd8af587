"""Pairs in plain boxes that only their repeated look shows to be rows."""

from collections.abc import Iterator

from extraction.sdom.pairs.inline import split_pair
from extraction.sdom.pairs.model import Pair
from extraction.sdom.pairs.parts import MAX_LABEL_LINES, Part, lines_of, look_of, pair_of, tag_of
from extraction.values.characters import contains_colon, has_digit
from extraction.visual.areas import Area, Line
from extraction.visual.layout import Layout

# It takes this many alike, and more where nothing holds a label and its value together.
MIN_LIKE_ROWS = 2
MIN_ALTERNATING_ROWS = 3
MAX_PLAIN_VALUE_LENGTH = 200
TITLES = ("h1", "h2", "h3", "summary", "button", "option")
# Tables and lists have readers of their own.
TABLE_PARTS = ("tr", "tbody", "thead", "table", "dl")
ITEMS = ("dt", "td", "th", "tr", "li")


def box_pairs(layout: Layout, parts: list[Part]) -> Iterator[Pair]:
    yield from _like_rows(layout, parts)
    yield from _alternating(layout, parts)


def _like_rows(layout: Layout, parts: list[Part]) -> Iterator[Pair]:
    """Several boxes of one look, each of just two parts, are rows."""
    rows: dict[tuple[object, ...], list[Pair]] = {}
    for part in parts:
        if tag_of(part) in TABLE_PARTS or isinstance(part, Line):
            continue
        halves = _unwrapped(part)
        if len(halves) == 2 and tag_of(halves[0]) not in ITEMS and _may_label(layout, halves[0]):
            pair = pair_of(layout, halves[0], halves[1:])
        elif len(halves) == 1 and isinstance(halves[0], Line) and _is_two_boxes(halves[0]):
            pair = split_pair(halves[0])
        else:
            continue
        if pair and len(pair.value) <= MAX_PLAIN_VALUE_LENGTH:
            shape = (tag_of(part), len(halves), look_of(halves[0]), pair.line.runs[0].element.tag)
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
    if len(line.runs) < 2 or contains_colon(line.runs[0].text + line.runs[1].text[0]):
        return False
    first, second = line.runs[:2]
    follows_bold_label = first.style.bold and not second.text[0].islower()
    return second.element is not line.area.element or follows_bold_label


def _may_label(layout: Layout, part: Part) -> bool:
    if isinstance(part, Area) and part.end - part.start > MAX_LABEL_LINES:
        return False
    lines = lines_of(layout, part)
    text = lines[0].text
    is_whole_pair = contains_colon(text[:-1]) and not has_digit(text)
    return (
        len(lines) == 1
        and not lines[0].runs[0].link
        and lines[0].area.element.tag not in TITLES
        and not is_whole_pair
    )


def _alternating(layout: Layout, parts: list[Part]) -> Iterator[Pair]:
    """Labels and values as one row of siblings, told apart by their look."""
    parts = parts[len(parts) % 2 :]
    if len(parts) < 2 * MIN_LIKE_ROWS:
        return

    def look(part: Part) -> tuple[object, ...]:
        return *look_of(part), lines_of(layout, part)[0].runs[0].style.bold

    label, value = look(parts[0]), look(parts[1])
    if len(parts) < 2 * MIN_ALTERNATING_ROWS and tag_of(parts[0]) != tag_of(parts[1]):
        return
    are_labels = (look(part) == label and _may_label(layout, part) for part in parts[::2])
    if label == value or not all(are_labels):
        return
    if all(look(part) == value for part in parts[1::2]):
        rows = zip(parts[::2], parts[1::2], strict=True)
        pairs = (pair_of(layout, name, [told]) for name, told in rows)
        yield from (pair for pair in pairs if pair and len(pair.value) <= MAX_PLAIN_VALUE_LENGTH)
