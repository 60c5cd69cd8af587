"""The blocks and lines that a label or a value may be."""

from collections.abc import Sequence

from extraction.sdom.pairs.model import Pair, make_pair, without_controls
from extraction.visual.areas import Area, Line
from extraction.visual.layout import Layout, join_runs

Part = Area | Line
MAX_VALUE_LINES = 20
# A label may have a note under it, or a tooltip.
MAX_LABEL_LINES = 3
# Lines are a group of their own when there are this many links, or one in so many has a label.
GROUP_LINES = 3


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
    is_menu = len(lines) >= GROUP_LINES and all(line.runs[0].link for line in lines)
    return is_menu or labelled * GROUP_LINES >= len(lines)


def tag_of(part: Part) -> str:
    return part.element.tag if isinstance(part, Area) else ""


def look_of(part: Part) -> tuple[str, str]:
    names = part.element.attrs.get("class", "").split() if isinstance(part, Area) else []
    return tag_of(part), names[0] if names else ""
