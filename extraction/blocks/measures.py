"""Small questions about a layout, which the finders of blocks and the readers of records share."""

from collections.abc import Sequence

from extraction.css.style import Style
from extraction.html.element import Element
from extraction.visual.areas import Area, Line, Run
from extraction.visual.layout import Layout
from extraction.vocabulary import fold

# How the address of a link begins when the link only works a script.
SCRIPTED_LINKS = ("#", "javascript:")


def element_of(runs: Sequence[Run]) -> Element:
    """The smallest element that holds all the runs."""
    return runs[0].element.common_ancestor(runs[-1].element)


def count_runs(layout: Layout, element: Element) -> int:
    return layout.run_ends[element.index] - layout.run_starts[element.index]


def line_at(layout: Layout, element: Element) -> Line:
    """The element's first line or, when it has no text, the next."""
    return layout.runs[min(layout.run_starts[element.index], len(layout.runs) - 1)].line


def row_of(line: Line) -> Area:
    """The smallest area that holds the line and another."""
    area = line.area
    while area.end - area.start == 1 and area.parent:
        area = area.parent
    return area


def is_marked(layout: Layout, style: Style) -> bool:
    """Whether text in this style is bold, or larger than most of the page's."""
    return style.bold or style.size > layout.default.size


def spaced_out(line: Line) -> str:
    """The folded line with a space between its runs, which a page often parts by a margin alone."""
    return fold(" ".join(run.text for run in line.runs)) if line.runs[1:] else line.folded
