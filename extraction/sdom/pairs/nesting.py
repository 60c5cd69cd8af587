"""Labels under other labels, in a table with a column for each level."""

from bisect import bisect_left
from collections import defaultdict

from extraction.html.element import Element
from extraction.sdom.pairs.model import Pair
from extraction.values.characters import without_colon
from extraction.visual.layout import Layout

# An outer label stands no more than this many rows above an inner one.
MAX_GROUP_ROWS = 20
# An outer label and an inner one.
LEVELS = 2


def qualify_repeated(layout: Layout, pairs: list[Pair]) -> None:
    """Put the outer label before each that would not say what it is about: `Pitch / Vertical`."""
    by_label = defaultdict(list)
    for pair in pairs:
        if cell := pair.line.area.element.closest("td", "th"):
            by_label[pair.label].append((pair, cell))
    for alike in (alike for alike in by_label.values() if alike[1:]):
        outer = [_outer_label(layout, cell) for _, cell in alike]
        for (pair, _), label in zip(alike, outer, strict=True):
            if label and len(set(outer)) > 1:
                pair.label = f"{label} / {pair.label}"


def _outer_label(layout: Layout, cell: Element) -> str | None:
    """The cell in front, in this row or in the one above at which a gap or a span began."""
    row = cell.closest("tr")
    if row is None or row.parent is None or cell.parent is not row:
        return None
    has_gap = row.children[0] is not cell
    rows = row.parent.children
    place = bisect_left(rows, row.index, key=lambda one: one.index)
    for above in reversed(rows[max(place - MAX_GROUP_ROWS, 0) : place + 1]):
        cells = [one for one in above.children if layout.has_text(one)]
        if len(cells) == LEVELS + 1:
            outer = cells[0]
            is_over = outer is not cell and (above is row or has_gap or "rowspan" in outer.attrs)
            return without_colon(layout.text(outer)) if is_over else None
    return None
