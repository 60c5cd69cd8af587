"""How near things stand to a page's title, and whether they belong to something else."""

from itertools import accumulate, islice

from extraction.blocks.prices import Prices
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout

HEADINGS = ("h2", "h3", "h4", "h5", "h6")
# A buy box is sometimes set in an `<aside>` or under a `<header>`; never in these.
FOREIGN = frozenset({Region.RELATED, Region.FOOTER, Region.FILTER, Region.ADVERT, Region.MENU})
# A card is small, and its price lies no deeper in it than this.
MAX_CARD_LINES = 40
MAX_CARD_DEPTH = 10
MIN_NAME_LENGTH = 4
# A card gives its name within this many lines; a badge or a brand may come first.
NAME_LINES = 4
SAMPLE_LINKS = 12
MIN_ROWS = 3


class Surroundings:
    """Questions about one page, with their answers kept."""

    def __init__(self, layout: Layout, prices: Prices, regions: Regions) -> None:
        self.layout, self.prices, self.regions = layout, prices, regions
        self._shown_before = [0, *accumulate(not line.hidden for line in layout.lines)]
        self._cards: dict[Element, bool] = {}
        self._twins: dict[Element, set[Element]] = {}

    def distance(self, start: Line, end: Line) -> int:
        """How many shown lines lie from one to the other; negative when `end` is above."""
        return self._shown_before[end.index] - self._shown_before[start.index]

    def size(self, element: Element) -> int:
        """How many shown lines the element holds."""
        layout = self.layout
        start, end = layout.run_starts[element.index], layout.run_ends[element.index]
        if start == end:
            return 0
        return 1 + self.distance(layout.runs[start].line, layout.runs[end - 1].line)

    def is_foreign(self, element: Element) -> bool:
        return self.regions.of(element) in FOREIGN

    def in_card(self, element: Element, title: Element) -> bool:
        """Whether the element lies in a small box that names and links to another product."""
        return any(self._is_card(box) for box in self._boxes(element, title))

    def is_repeated(self, element: Element, title: Element) -> bool:
        """Whether it lies in one of several like boxes that each hold a price, as rows do."""
        return any(
            box in (twins := self._priced_twins(box)) and len(twins) >= MIN_ROWS
            for box in self._boxes(element, title)
        )

    def _boxes(self, element: Element, title: Element) -> list[Element]:
        chain = (element, *islice(element.ancestors(), MAX_CARD_DEPTH))
        return [box for box in chain if title not in box and self.size(box) <= MAX_CARD_LINES]

    def _is_card(self, box: Element) -> bool:
        if box not in self._cards:
            self._cards[box] = self._names_another(box)
        return self._cards[box]

    def _names_another(self, box: Element) -> bool:
        document, layout = self.layout.document, self.layout
        links = [one for one in document.all("a", box)[:SAMPLE_LINKS] if self._leads_away(one)]
        if not links or not self.prices.count(box):
            return False
        named = [one for one in links if len(layout.text(one)) >= MIN_NAME_LENGTH]
        pictured = {one.attrs["href"] for one in links if document.first("img", one)}
        top = layout.runs_in(box)[0].line
        opening = [
            one for one in named if self.distance(top, layout.runs_in(one)[0].line) < NAME_LINES
        ]
        if any(one.attrs["href"] in pictured or self._is_heading(one) for one in opening):
            return True
        has_picture = document.first("img", box) is not None
        opens_with_link = layout.runs_in(box)[0].link in named
        return (has_picture or opens_with_link) and box in self._priced_twins(box)

    def _is_heading(self, link: Element) -> bool:
        runs = self.layout.runs_in(link)
        heading = runs[0].line.area.element
        return heading.tag in HEADINGS and len(runs[0].line.runs) <= len(runs)

    def _leads_away(self, link: Element) -> bool:
        href = link.attrs.get("href", "")
        if not href or href.startswith("#"):
            return False
        address = self.layout.document.resolve(href)
        own = self.layout.document.url or ""
        return bool(address) and str(address).partition("#")[0] != own.partition("#")[0]

    def _priced_twins(self, box: Element) -> set[Element]:
        """The box's siblings that hold a price and more, and share their look with another such."""
        parent = box.parent
        if parent is None:
            return set()
        if parent not in self._twins:
            groups: dict[tuple[str, ...], list[Element]] = {}
            for child in parent.children:
                if self._is_priced_box(child):
                    names = child.attrs.get("class", "").split()[:1]
                    groups.setdefault((child.tag, *names), []).append(child)
            self._twins[parent] = {one for alike in groups.values() if alike[1:] for one in alike}
        return self._twins[parent]

    def _is_priced_box(self, box: Element) -> bool:
        if not self.prices.count(box) or not any(one.is_asked for one in self.prices.within(box)):
            return False
        return self.size(box) > 1 or self.layout.document.first("a", box) is not None
