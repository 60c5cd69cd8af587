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


# Rows of cards that are not the page's own goods.
SHELVES = (Region.RELATED, Region.FEATURED)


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

    def is_shelved_in(self, element: Element, box: Element) -> bool:
        """A product's own column may end in recommendations, which are no part of its offer."""
        return element in box and self.is_content(box) and self.of(element) in SHELVES
