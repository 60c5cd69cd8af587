"""What a group is weighed against: the page's regions, its title, a toolbar and a pager."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from extraction.blocks.listings.stretches import PICTURE, Group, Survey
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

# What a group is worth where it stands. In the other regions none is looked for.
REGION_WEIGHTS = {
    Region.CONTENT: 1.0,
    Region.FEATURED: 0.1,
    Region.FILTER: 0.1,
    Region.SIDEBAR: 0.05,
    Region.ADVERT: 0.05,
}
WEIGHTS = {
    "pictures": 1.5,
    "under_title": 3.0,
    "before_title": 0.4,
    "after_control": 2.0,
    "before_control": 2.0,
}
# How many runs a toolbar may have.
TOOLBAR_RUNS = 60
# Past this many characters, more text makes an entry no weightier.
FULL_ENTRY = 200
# Where the neighbouring controls are in their list, counted from the place of a run.
BEFORE, AFTER = -1, 0
MAX_PAGE_DIGITS = 3
# A comma or a bar may stand between two pages' numbers.
MAX_NUMBER_GAP = 2


@dataclass(eq=False)
class Landmarks:
    """What groups are weighed against: the page's regions, title, controls and own text."""

    survey: Survey
    regions: Regions
    title: Element | None

    def region_of(self, group: Group) -> Region:
        return self.regions.of(group.usual.elements[0])

    def weigh(self, group: Group) -> float:
        size = sum(math.sqrt(min(one.length, FULL_ENTRY) + 1) for one in group.members)
        signals = {
            "pictures": group.traits & PICTURE,
            "under_title": self.is_under_title(group.usual.elements[0]),
            "before_title": self.title and group.element.end <= self.title.index,
            "after_control": self._is_controlled(group.members[0].start, BEFORE),
            "before_control": self._is_controlled(group.members[-1].end, AFTER),
        }
        factor = math.prod(WEIGHTS[name] for name, holds in signals.items() if holds)
        return size * factor * REGION_WEIGHTS[self.region_of(group)]

    def is_under_title(self, element: Element) -> bool:
        """It shares the title's column, which a side box does not."""
        return self.title is not None and self.title.index < element.index < self._column_end

    def borders(self, groups: list[Group]) -> list[int]:
        """The runs of the controls and of the only main heading, outside the groups."""
        layout = self.survey.layout
        titles = [layout.run_starts[one.index] for one in layout.document.all("h1")]
        runs = self._controls + (titles if len(titles) == 1 else [])
        return sorted(run for run in runs if not any(group.holder_of(run) for group in groups))

    @cached_property
    def own_lines(self) -> list[Line]:
        return own_lines(self.survey.layout, self.regions)

    @cached_property
    def own_length(self) -> int:
        """How much text the page has, its furniture and its links aside."""
        return sum(map(unlinked_length, self.own_lines))

    def _is_controlled(self, edge: int, side: int) -> bool:
        """A pager or a toolbar is the next thing `BEFORE` or `AFTER` the run at `edge`."""
        place = bisect_left(self._controls, edge) + side
        if not 0 <= place < len(self._controls):
            return False
        start, end = sorted((edge, self._controls[place]))
        return end - start <= TOOLBAR_RUNS and not self.survey.count_prices(start, end)

    @cached_property
    def _controls(self) -> list[int]:
        return sorted([*_toolbars(self.survey.layout), *_page_numbers(self.survey.layout)])

    @cached_property
    def _column_end(self) -> int:
        """The title's column is the smallest block round it that holds a price tag after it."""
        if self.title is None:
            return 0
        layout, column = self.survey.layout, self.title
        start = layout.run_ends[column.index]
        while column.parent and not self.survey.count_prices(start, layout.run_ends[column.index]):
            column = column.parent
        return column.end


def unlinked_length(line: Line) -> int:
    return sum(len(run.text) for run in line.runs if run.link is None)


def own_lines(layout: Layout, regions: Regions) -> list[Line]:
    """The lines that the page shows outside its furniture."""
    shown = (line for line in layout.lines if not line.hidden)
    return [line for line in shown if regions.is_content(line.runs[0].element)]


def _toolbars(layout: Layout) -> Iterator[int]:
    toolbar = phrases("listings", "toolbar")
    shown = (line for line in layout.lines if not line.hidden)
    return (line.runs[0].index for line in shown if toolbar.starts(line.folded))


def _page_numbers(layout: Layout) -> Iterator[int]:
    """A link to page n + 1, beside the number n."""
    numbers = (
        run
        for run in layout.runs
        if len(run.text) <= MAX_PAGE_DIGITS and run.text.isdecimal() and not run.style.hidden
    )
    for one, other in pairwise(numbers):
        is_next = other.index - one.index <= MAX_NUMBER_GAP and int(other.text) == int(one.text) + 1
        if is_next and (one.link or other.link):
            yield one.index
