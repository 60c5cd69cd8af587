"""The kinds of region, and which one each element is in."""

from dataclasses import dataclass
from enum import StrEnum

from extraction.html.element import Element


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


@dataclass(frozen=True, slots=True)
class Extent:
    """A region that takes in the elements with an index from `start` up to `end`."""

    start: int
    end: int
    region: Region


@dataclass(eq=False, repr=False)
class Regions:
    """Where regions nest the innermost counts, but a carousel stays part of its furniture."""

    by_index: list[Region]

    def of(self, element: Element) -> Region:
        return self.by_index[element.index]

    def is_content(self, element: Element) -> bool:
        return self.by_index[element.index] is Region.CONTENT
