"""Which of a page's lines speak of its own product."""

from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.blocks.subject import Subject
from extraction.html.element import HEADINGS, Element
from extraction.visual.areas import Area, Line
from extraction.vocabulary import phrases

# A brand, a code or a rating may stand this many lines above the title.
LINES_ABOVE = 4
# Remarks on the offer follow the last of title, price and button within this many lines.
LINES_BELOW = 12
MAX_NEAR_LINES = 150
MAX_HEADING_LENGTH = 40
# What the box with the price and the button may be taken for.
BUY_BOX_REGIONS = frozenset({Region.SIDEBAR, Region.HEADER, Region.BASKET})
NEVER_OWN = frozenset({Region.RELATED, Region.FILTER, Region.ADVERT, Region.MENU, Region.FEATURED})


def own_lines(view: View, subject: Subject | None) -> list[Line]:
    """The content from the product's block on, less reviews, terms of sale and other products."""
    layout, by_index = view.layout, view.regions.by_index
    start = 0
    if subject:
        start = max(
            min(subject.line.index - LINES_ABOVE, layout.lines_in(subject.block)[0].index), 0
        )
    lines, skip_until = [], 0
    for line in layout.lines[start:]:
        element = line.runs[0].element
        region = by_index[element.index]
        in_block = (
            subject
            and element in subject.block
            and region in BUY_BOX_REGIONS
            and _is_small(view, subject.block)
        )
        if line.index < skip_until or not (region is Region.CONTENT or in_block):
            continue
        if (
            _heads_an_aside(line)
            and (skip_until := _section_end(view, line, subject)) > line.index + 1
        ):
            continue
        lines.append(line)
    return [line for line in lines if not (subject and subject.is_in_card(line))]


def _is_small(view: View, block: Element) -> bool:
    layout = view.layout
    return layout.run_ends[block.index] - layout.run_starts[block.index] <= 2 * MAX_NEAR_LINES


def _heads_an_aside(line: Line) -> bool:
    is_heading = line.area.element.tag in (*HEADINGS, "summary", "legend")
    return is_heading and phrases("offers", "asides").is_all_of(line.folded.rstrip("0123456789() "))


def _section_end(view: View, heading: Line, subject: Subject | None) -> int:
    """A section ends with its box, at a heading of its rank, or at the product's own price."""
    area: Area = heading.area
    while area.end - heading.index == 1 and area.parent:
        area = area.parent
    rank = heading.area.element.tag
    for line in view.layout.lines[heading.index + 1 : area.end]:
        tag = line.area.element.tag
        if (tag in HEADINGS and tag <= rank) or (
            subject and subject.price and line is subject.price.line
        ):
            return line.index
    return area.end


def near_lines(view: View, subject: Subject, own: list[Line]) -> list[Line]:
    """The own lines round the title, the price and the button."""
    layout = view.layout
    marks = [subject.line.index]
    marks += [subject.price.line.index] if subject.price else []
    if subject.button:
        marks.append(
            layout.runs[
                min(layout.run_starts[subject.button.index], len(layout.runs) - 1)
            ].line.index
        )
    above = [line for line in own if min(marks) - LINES_ABOVE <= line.index <= max(marks)]
    below = [line for line in own if line.index > max(marks) and not line.hidden][:LINES_BELOW]
    return above[: 4 * MAX_NEAR_LINES] + below


def near_elements(view: View, subject: Subject, near: list[Line]) -> list[Element]:
    """The elements from the first of those lines to the last, or to the end of the buy form."""
    start, end = near[0].element.index, near[-1].element.end
    if form := subject.button and subject.button.closest("form"):
        end = max(end, form.end) if _is_small(view, form) else end
    if _is_small(view, subject.block):
        end = max(end, subject.block.end)
    by_index = view.regions.by_index
    return [
        one
        for one in view.layout.document.elements[start:end]
        if by_index[one.index] not in NEVER_OWN
    ]
