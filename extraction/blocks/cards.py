"""Telling the page's own offer from the cards of other products, however they are headed."""

from collections.abc import Callable

from extraction.blocks.model import View
from extraction.html.element import HEADINGS, Element
from extraction.html.urls import same_page
from extraction.visual.areas import Line

MAX_CARD_LINES = 40
MIN_NAME_LENGTH = 4
# A card gives its name within this many lines; a badge or a brand may come first.
NAME_LINES = 4
SAMPLE_LINKS = 12
MIN_ROWS = 3


class Cards:
    """The small boxes of one page that do not hold its title. Answers are kept."""

    def __init__(self, view: View, size: Callable[[Element], int], title: Element) -> None:
        """`size` counts the lines that an element shows."""
        self._layout, self._prices, self._size, self._title = view.layout, view.prices, size, title
        self._is_shelved_in = view.regions.is_shelved_in
        self._inside: dict[Element, bool] = {}
        self._twins: dict[Element, set[Element]] = {}

    def __contains__(self, element: Element) -> bool:
        """Whether the element lies in a priced box that names and links to another product."""
        unknown = []
        box: Element | None = element
        while box and box not in self._inside and self._is_small_box(box):
            unknown.append(box)
            box = box.parent
        is_inside = box is not None and self._inside.get(box, False)
        for box in reversed(unknown):
            is_inside = self._inside[box] = is_inside or self._is_card(box)
        return is_inside

    def is_in_row(self, element: Element) -> bool:
        """Whether it lies in one of several like boxes that each hold a price."""
        box: Element | None = element
        while box and self._is_small_box(box):
            if box in (twins := self._priced_twins(box)) and len(twins) >= MIN_ROWS:
                return True
            box = box.parent
        return False

    def _is_small_box(self, box: Element) -> bool:
        return self._title not in box and self._size(box) <= MAX_CARD_LINES

    def _is_card(self, box: Element) -> bool:
        """Whether the box has a price, and links elsewhere by its name or has twins."""
        document, layout = self._layout.document, self._layout
        if not box.children or not self._prices.count(box):
            return False
        sample = document.all("a", box)[:SAMPLE_LINKS]
        links = [
            one for one in sample if self._leads_away(one) and not self._is_shelved_in(one, box)
        ]
        if not links:
            return False
        opening = layout.runs[layout.run_starts[box.index]]
        named = [one for one in links if len(layout.text(one)) >= MIN_NAME_LENGTH]
        pictured = {one.attrs["href"] for one in links if document.first("img", one)}
        for link in named:
            line = layout.runs[layout.run_starts[link.index]].line
            is_heading = line.area.element.tag in HEADINGS and line.element in link
            is_name = is_heading or link.attrs["href"] in pictured
            if is_name and self._lines_between(opening.line, line) < NAME_LINES:
                return True
        is_led = opening.link in named or document.first("img", box) is not None
        return is_led and box in self._priced_twins(box)

    def _lines_between(self, first: Line, last: Line) -> int:
        return sum(not line.hidden for line in self._layout.lines[first.index : last.index])

    def _leads_away(self, link: Element) -> bool:
        document, href = self._layout.document, link.attrs.get("href", "")
        address = document.resolve(href) if href and not href.startswith("#") else None
        return address is not None and not same_page(address, document.url)

    def _priced_twins(self, box: Element) -> set[Element]:
        """The box's siblings that hold a price and more, and share their look with another such."""
        parent = box.parent
        if parent is None:
            return set()
        if parent not in self._twins:
            groups: dict[tuple[str, ...], list[Element]] = {}
            for child in filter(self._is_priced_box, parent.children):
                names = child.attrs.get("class", "").split()[:1]
                groups.setdefault((child.tag, *names), []).append(child)
            self._twins[parent] = {one for alike in groups.values() if alike[1:] for one in alike}
        return self._twins[parent]

    def _is_priced_box(self, box: Element) -> bool:
        if not self._is_small_box(box):
            return False
        if not any(one.is_asked for one in self._prices.within(box)):
            return False
        return self._size(box) > 1 or self._layout.document.first("a", box) is not None
