"""How near things stand to a page's title, and whether they are in its content."""

from itertools import accumulate

from extraction.blocks.prices import Prices
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout

# A buy box is sometimes set in an `<aside>` or under a `<header>`; never in these.
FOREIGN = frozenset({Region.RELATED, Region.FOOTER, Region.FILTER, Region.ADVERT, Region.MENU})


class Surroundings:
    """One page, measured in the lines that it shows."""

    def __init__(self, layout: Layout, prices: Prices, regions: Regions) -> None:
        self.layout, self.prices, self.regions = layout, prices, regions
        self._shown_before = [0, *accumulate(not line.hidden for line in layout.lines)]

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
