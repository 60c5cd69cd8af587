"""Which of a page's lines speak of its own product."""

from collections.abc import Iterable, Iterator

from extraction.blocks.measures import count_runs, line_at
from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.blocks.subject import Subject
from extraction.html.element import HEADINGS, Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

# A brand, a code or a rating may stand this many lines above the title.
LINES_ABOVE = 4
# Remarks on the offer follow the last of title, price and button within this many lines.
LINES_BELOW = 12
MAX_NEAR_LINES = 600
# A box of more runs than this is most of the page, and being in it says nothing.
MAX_BOX_RUNS = 300
SECTION_TITLES = (*HEADINGS, "summary", "legend")
# What the box with the price and the button may be taken for.
BUY_BOX_REGIONS = frozenset({Region.SIDEBAR, Region.HEADER, Region.BASKET})
NEVER_OWN = frozenset({Region.RELATED, Region.FILTER, Region.ADVERT, Region.MENU, Region.FEATURED})


def fragment_lines(view: View) -> list[Line]:
    """The page's content, less reviews and terms of sale."""
    return list(_without_asides(view.layout, view.content_lines, None))


def product_lines(view: View, subject: Subject) -> list[Line]:
    """The content from the product's block on, with its buy box, less asides and other products."""
    layout, block = view.layout, subject.block
    is_box = _is_small(layout, block)

    def is_own(line: Line) -> bool:
        element = line.runs[0].element
        region = view.regions.of(element)
        in_buy_box = is_box and region in BUY_BOX_REGIONS and element in block
        return (region is Region.CONTENT or in_buy_box) and element not in subject.cards

    start = max(min(subject.line.index - LINES_ABOVE, line_at(layout, block).index), 0)
    priced = subject.price.line if subject.price else None
    return list(_without_asides(layout, filter(is_own, layout.lines[start:]), priced))


def _is_small(layout: Layout, box: Element) -> bool:
    return count_runs(layout, box) <= MAX_BOX_RUNS


def _without_asides(layout: Layout, lines: Iterable[Line], priced: Line | None) -> Iterator[Line]:
    asides, skip_until = phrases("offers", "asides"), 0
    for line in lines:
        if line.index < skip_until:
            continue
        is_title = line.area.element.tag in SECTION_TITLES
        if is_title and asides.is_all_of(line.folded.rstrip("0123456789() ")):
            skip_until = _section_end(layout, line, priced)
        else:
            yield line


def _section_end(layout: Layout, heading: Line, priced: Line | None) -> int:
    """A section ends with its box, at a heading of its rank, or at the product's own price."""
    area, rank = heading.area, heading.area.element.tag
    while area.end - heading.index == 1 and area.parent:
        area = area.parent
    for place in range(heading.index + 1, area.end):
        line = layout.lines[place]
        tag = line.area.element.tag
        if line is priced or (tag in HEADINGS and tag <= rank):
            return place
    return area.end


def near_lines(view: View, subject: Subject, own: list[Line]) -> list[Line]:
    """The own lines round the title, the price and the button."""
    marks = [subject.line.index]
    marks += [subject.price.line.index] if subject.price else []
    marks += [line_at(view.layout, subject.button).index] if subject.button else []
    start, end = min(marks) - LINES_ABOVE, max(marks)
    among = [line for line in own if start <= line.index <= end]
    below = [line for line in own if line.index > end and not line.hidden]
    return among[:MAX_NEAR_LINES] + below[:LINES_BELOW] or [subject.line]


def near_elements(view: View, subject: Subject, near: list[Line]) -> list[Element]:
    """The elements from the first of those lines to the last, or to the end of the buy form."""
    form = subject.button.closest("form") if subject.button else None
    boxes = [box for box in (form, subject.block) if box and _is_small(view.layout, box)]
    end = max(one.end for one in (near[-1].runs[-1].element, *boxes))
    elements = view.layout.document.elements[near[0].element.index : end]
    return [one for one in elements if view.regions.of(one) not in NEVER_OWN]
