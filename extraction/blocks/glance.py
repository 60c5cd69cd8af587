"""A short page's own text, by which notices and empty shells are told."""

from dataclasses import dataclass
from functools import cached_property

from extraction.blocks.model import View
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.visual.areas import Line

# Characters of the page's own text. A notice is brief; past the limit, a page is content.
BRIEF_TEXT = 400
TEXT_LIMIT = 1500
# A notice offers a way back or two; a page that offers more is there for its links.
FEW_LINKS = 6


@dataclass(eq=False, repr=False)
class Glance:
    """A page's own lines: not the site's furniture, nor the entries that it lists."""

    view: View
    lines: list[Line]
    length: int

    @property
    def document(self) -> Document:
        return self.view.layout.document

    @cached_property
    def link_count(self) -> int:
        return len({run.link for line in self.lines for run in line.runs if run.link})

    @property
    def is_brief(self) -> bool:
        return self.length <= BRIEF_TEXT and self.link_count <= FEW_LINKS

    def shows(self, element: Element) -> bool:
        """Whether the element is in view, in the page's own content."""
        return self.view.regions.is_content(element) and not self.view.layout.style(element).hidden


def glance_at(view: View) -> Glance | None:
    """The page's own lines, or None when there are too many for a notice or an empty shell."""
    entries = (entry for listing in view.listings if listing.sells for entry in listing.entries)
    listed = {run.line.index for entry in entries for run in entry.runs}
    lines, length = [], 0
    for line in view.layout.lines:
        if line.hidden or not line.runs or line.index in listed:
            continue
        if view.regions.is_content(line.runs[0].element):
            lines.append(line)
            length += len(line.text)
            if length > TEXT_LIMIT:
                return None
    return Glance(view, lines, length)


def shows_price(view: View) -> bool:
    """Whether the page's own content says what something costs."""
    in_content = view.regions.is_content
    return any(price.is_asked and in_content(price.runs[0].element) for price in view.prices.all)
