"""Finding the pairs among some of a page's lines, each line used once."""

from collections.abc import Callable, Iterator, Sequence

from extraction.sdom.pairs.boxes import box_pairs
from extraction.sdom.pairs.inline import colon_pairs, dash_pairs, split_pair
from extraction.sdom.pairs.model import Pair
from extraction.sdom.pairs.nesting import qualify_repeated
from extraction.sdom.pairs.parts import Part, lines_of, pair_of, tag_of
from extraction.sdom.pairs.rows import definition_pairs, row_pairs
from extraction.visual.areas import Area, Line
from extraction.visual.layout import Layout
from extraction.visual.text import COLONS

# Under a lone label, more lines than this are a section and not a value.
MAX_LOOSE_VALUE_LINES = 2
MAX_LOOSE_VALUE_LENGTH = 120
MAX_KNOWN_LABEL_LENGTH = 30


def find_pairs(
    layout: Layout, lines: Sequence[Line], is_label: Callable[[str], bool] = lambda folded: False
) -> list[Pair]:
    """The pairs of the lines, in order. `is_label` knows those labels that need no colon."""
    free = set(lines)
    pairs = []

    def take(pair: Pair | None) -> None:
        if pair is None:
            return
        used = {pair.line, *(run.line for run in pair.runs)}
        if used <= free:
            free.difference_update(used)
            pairs.append(pair)

    for area in _areas(lines):
        for pair in _block_pairs(layout, area):
            take(pair)
    for line in lines:
        if line not in free:
            continue
        if ":" in line.folded and (found := list(colon_pairs(line))):
            pairs += found
        elif line.text.endswith(COLONS) or _is_known(line.folded, is_label):
            take(_pair_with_next(layout, line))
        elif len(line.runs) > 1 and _is_known(line.runs[0].text.lower(), is_label):
            take(split_pair(line))
    qualify_repeated(layout, pairs)
    return sorted(pairs, key=lambda pair: pair.line.index)


def _block_pairs(layout: Layout, area: Area) -> Iterator[Pair | None]:
    """The pairs among the area's own children."""
    if "dt" in map(tag_of, area.children):
        yield from definition_pairs(layout, area.children)
    elif layout.style(area.element).display == "table-row" or area.element.tag == "tr":
        yield from row_pairs(layout, area)
    else:
        yield from box_pairs(layout, area.children)
        yield from dash_pairs(area)


def _is_known(folded: str, is_label: Callable[[str], bool]) -> bool:
    return len(folded) <= MAX_KNOWN_LABEL_LENGTH and is_label(folded)


def _areas(lines: Sequence[Line]) -> list[Area]:
    """The areas with several parts that lie within the lines' stretch, the innermost first."""
    if not lines:
        return []
    start, end = lines[0].index, lines[-1].index + 1
    seen: dict[Area, None] = {}
    for line in lines:
        area: Area | None = line.area
        while area and area not in seen and start <= area.start and area.end <= end:
            seen[area] = None
            area = area.parent
    return sorted((area for area in seen if area.children[1:]), key=lambda one: one.end - one.start)


def _pair_with_next(layout: Layout, line: Line) -> Pair | None:
    """A label on a line of its own names the small block that follows it in the same box."""
    if line.runs[0].link or line.index + 1 == len(layout.lines):
        return None
    following = layout.lines[line.index + 1]
    # In a row of several cells the value is in the same row, though it be a picture.
    row = line.area.element.parent
    if row and row.tag == "tr" and row.children[1:] and following.runs[0].element not in row:
        return None
    value: Part = following
    holder = following.area
    while holder.start > line.index and holder.parent:
        value, holder = holder, holder.parent
    label = line.area
    while label is not holder and label.end - label.start == 1 and label.parent:
        label = label.parent
    lines = lines_of(layout, value)
    if label is not holder or len(lines) > MAX_LOOSE_VALUE_LINES or following.hidden != line.hidden:
        return None
    is_next_labelled = ":" in following.folded.replace("://", "")
    are_alone_in_box = holder.end - holder.start == 2
    if is_next_labelled or not (line.text.endswith(COLONS) or are_alone_in_box):
        return None
    pair = pair_of(layout, line, [value], is_tabular=False)
    return pair if pair and len(pair.value) <= MAX_LOOSE_VALUE_LENGTH else None
