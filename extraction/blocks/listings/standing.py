"""How a group stands on its page: whether it is what the page is there for."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from extraction.blocks.listings.controls import find_controls
from extraction.blocks.listings.groups import Group
from extraction.blocks.listings.selling import is_traded, speaks_of_buying
from extraction.blocks.listings.stretches import LINK, PICTURE, Survey
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout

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
    "links": 1.3,
    "under_title": 3.0,
    "before_title": 0.4,
    "after_control": 2.0,
    "before_control": 2.0,
}
# How many runs a toolbar may have.
TOOLBAR_RUNS = 60
# Past this many characters, more text makes an entry no weightier.
FULL_ENTRY = 200
# A line this long is prose; this much of it before a few products makes them an article's aside.
PROSE_LINE = 150
ARTICLE_PROSE = 1200
INTRODUCTION_WEIGHT = 0.4
STORY_PROSE, STORY_RATIO = 600, 3
MAX_ASIDE_ENTRIES = 8
SIDE_BOX_SHARE = 0.3
FOOTNOTE_SHARE = 0.15
# A filter's lines are shorter than this; so many longer ones tell of something else.
FILTER_LINE, MIN_TOLD_LINES = 30, 6
# A page with less text of its own than this has only a title.
BARE_PAGE = 40


@dataclass(eq=False)
class Standing:
    survey: Survey
    regions: Regions
    title: Element | None

    def region_of(self, group: Group) -> Region:
        return self.regions.of(group.usual.elements[0])

    def weigh(self, group: Group) -> float:
        size = sum(math.sqrt(min(one.words, FULL_ENTRY) + 1) for one in group.members)
        signals = {
            "pictures": group.traits & PICTURE,
            "links": group.traits & LINK,
            "under_title": self.is_under_title(group.usual.elements[0]),
            "before_title": self.title and group.element.end <= self.title.index,
            "after_control": self._is_controlled(group.members[0].start, -1),
            "before_control": self._is_controlled(group.members[-1].end, 0),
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

    def is_beside_the_point(self, group: Group) -> bool:
        """Products in a side box, or after an article, are not what the page is for."""
        region = self.region_of(group)
        if region in (Region.CONTENT, Region.FEATURED) and is_home(self.survey.layout):
            return False
        is_few = len(group.members) <= MAX_ASIDE_ENTRIES
        is_titled = self.title is not None and self.regions.of(self.title) is region
        if region is Region.FEATURED:
            return not is_titled and group.words < self.own_words
        if region is not Region.CONTENT:
            # A class name that says "filters" or "sidebar" may be that of the whole column.
            is_all_there_is = self.own_words < BARE_PAGE and not group.element.closest("aside")
            return (is_few and not is_all_there_is) or group.words < SIDE_BOX_SHARE * self.own_words
        if self._is_told_in_prose(group):
            return True
        return is_few and (self._prose_before(group) > ARTICLE_PROSE or self._is_a_footnote(group))

    @cached_property
    def own_words(self) -> int:
        """How much text the page has, its furniture and its links aside."""
        return sum(map(_unlinked_length, self.own_lines))

    def _is_controlled(self, edge: int, side: int) -> bool:
        """A pager or a toolbar is the next thing before (-1) or after (0) the run."""
        place = bisect_left(self._controls, edge) + side
        if not 0 <= place < len(self._controls):
            return False
        start, end = sorted((edge, self._controls[place]))
        return end - start <= TOOLBAR_RUNS and not self.survey.count_tags(start, end)

    @cached_property
    def _controls(self) -> list[int]:
        return find_controls(self.survey.layout)

    def _is_a_footnote(self, group: Group) -> bool:
        """A sliver of the page, above the title or far below, in which nothing can be bought."""
        if self.title is None or group.words >= FOOTNOTE_SHARE * self.own_words:
            return False
        layout, usual = self.survey.layout, group.usual
        start, end = layout.run_starts[self.title.index], group.members[0].start
        between = [line for line in self.own_lines if start < line.runs[0].index < end]
        told = sum(_unlinked_length(line) > FILTER_LINE for line in between)
        is_apart = told >= MIN_TOLD_LINES or (end < start and not group.traits & PICTURE)
        return is_apart and not speaks_of_buying(layout.runs[usual.start : usual.end])

    def _is_told_in_prose(self, group: Group) -> bool:
        """Bare sums amid much more prose are a story's figures."""
        if group.traits & (PICTURE | LINK) or is_traded(self.survey, group.usual):
            return False
        long = (line for line in self.own_lines if len(line.text) > PROSE_LINE)
        prose = sum(len(line.text) for line in long if not group.holder_of(line.runs[0].index))
        return prose > max(STORY_PROSE, STORY_RATIO * group.words)

    def _prose_before(self, group: Group) -> float:
        """A category may be introduced at length too, but not in an `<article>`."""
        prose = 0.0
        for line in self.own_lines:
            if line.runs[0].index >= group.members[0].start:
                break
            if len(line.text) > PROSE_LINE:
                in_article = line.area.element.closest("article") is not None
                prose += _unlinked_length(line) * (1 if in_article else INTRODUCTION_WEIGHT)
        return prose

    @cached_property
    def own_lines(self) -> list[Line]:
        return own_lines(self.survey.layout, self.regions)

    @cached_property
    def _column_end(self) -> int:
        """The title's column is the smallest block round it that holds a price tag after it."""
        if self.title is None:
            return 0
        layout, column = self.survey.layout, self.title
        start = layout.run_ends[column.index]
        while column.parent and not self.survey.count_tags(start, layout.run_ends[column.index]):
            column = column.parent
        return column.end


def _unlinked_length(line: Line) -> int:
    return sum(len(run.text) for run in line.runs if run.link is None)


def own_lines(layout: Layout, regions: Regions) -> list[Line]:
    """The lines that the page shows outside its furniture."""
    shown = (line for line in layout.lines if not line.hidden)
    return [line for line in shown if regions.is_content(line.runs[0].element)]


def is_home(layout: Layout) -> bool:
    """Whether the page is at the root of its site."""
    address = urlsplit(layout.document.url or "")
    is_root = address.path.strip("/").partition(".")[0] in ("", "index")
    return bool(address.netloc) and is_root and not address.query
