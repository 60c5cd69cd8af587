"""The parts of a page: its own content, and the furniture that a site puts round it."""

from dataclasses import dataclass
from enum import StrEnum

from extraction.html.element import Element
from extraction.visual.layout import Layout


class Region(StrEnum):
    CONTENT = "content"
    MENU = "menu"
    HEADER = "header"
    FOOTER = "footer"
    SIDEBAR = "sidebar"
    # "Customers also bought", "Recently viewed".
    RELATED = "related"
    # "Best sellers" and carousels: a home page's content, and furniture on any other.
    FEATURED = "featured"
    FILTER = "filter"
    BASKET = "basket"
    ADVERT = "advert"
    DIALOG = "dialog"


@dataclass(eq=False, repr=False)
class Regions:
    """The region of each element. Where regions nest, the innermost counts."""

    by_index: list[Region]

    def of(self, element: Element) -> Region:
        return self.by_index[element.index]

    def is_content(self, element: Element) -> bool:
        return self.by_index[element.index] is Region.CONTENT


def find_regions(layout: Layout) -> Regions:
    by_index = [Region.CONTENT] * len(layout.document.elements)
    for tag, region in (("footer", Region.FOOTER), ("aside", Region.SIDEBAR), ("nav", Region.MENU)):
        for element in layout.document.all(tag):
            by_index[element.index : element.end] = [region] * (element.end - element.index)
    return Regions(by_index)
