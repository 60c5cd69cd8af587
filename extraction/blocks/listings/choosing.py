"""Choosing, of all that repeats on a page, the listings that the page is there for."""

import math
from dataclasses import dataclass
from urllib.parse import urlsplit

from extraction.blocks.listings.entries import describe_entries
from extraction.blocks.listings.groups import FEW, Group, find_groups
from extraction.blocks.listings.lone import find_lone_card
from extraction.blocks.listings.selling import sells, without_strays
from extraction.blocks.listings.stretches import LINK, PICTURE, TITLE, Survey
from extraction.blocks.model import Entry, Listing
from extraction.blocks.prices import Prices
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element
from extraction.visual.layout import Layout
from extraction.visual.tables import Table

# What a group is worth where it stands. In the other regions none is looked for.
REGION_WEIGHTS = {
    Region.CONTENT: 1.0,
    Region.FEATURED: 0.1,
    Region.FILTER: 0.1,
    Region.SIDEBAR: 0.05,
    Region.ADVERT: 0.05,
}
WEIGHTS = {"pictures": 1.5, "links": 1.3, "under_title": 3.0, "before_title": 0.4}
# Past this many characters, more text makes an entry no weightier.
FULL_ENTRY = 200
# A line this long is prose; this much of it before a few products makes them an article's aside.
PROSE_LINE = 150
ARTICLE_PROSE = 1200
MAX_ASIDE_ENTRIES = 8
# On a home page, a shelf of another look is a listing too when it has this many products.
MIN_SHELF = 2
# Entries that sell nothing are the page's point when they hold this share of its own text.
MIN_TEXT_SHARE = 0.3
MAX_FIELD_LENGTH = 80
MAX_ENTRY_LENGTH = 1500


@dataclass(eq=False)
class Chooser:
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
            "under_title": self._is_under_title(group),
            "before_title": self.title and group.element.end <= self.title.index,
        }
        factor = math.prod(WEIGHTS[name] for name, holds in signals.items() if holds)
        return size * factor * REGION_WEIGHTS[self.region_of(group)]

    def _is_under_title(self, group: Group) -> bool:
        """It shares the title's column, which a side box does not."""
        if self.title is None or self.title.index > group.members[0].elements[0].index:
            return False
        layout, column = self.survey.layout, self.title
        while column.parent and not self.survey.count_tags(*_span(layout, column)):
            column = column.parent
        return group.element in column

    def own_words(self) -> int:
        """How much text the page has outside its furniture and its plain links."""
        lines = self.survey.layout.lines
        return sum(
            len(line.text)
            for line in lines
            if not line.hidden
            and not (len(line.runs) == 1 and line.runs[0].link)
            and self.regions.is_content(line.runs[0].element)
        )

    def is_beside_the_point(self, group: Group) -> bool:
        """Products in a side box, or after an article, are not what the page is for."""
        if _is_home(self.survey.layout) and self.region_of(group) in (
            Region.CONTENT,
            Region.FEATURED,
        ):
            return False
        if self.region_of(group) is not Region.CONTENT:
            return (
                len(group.members) < 2 * MAX_ASIDE_ENTRIES
                and 0 < self.own_words() * 3 > group.words
                or group.words < self.own_words()
            )
        layout = self.survey.layout
        before = layout.lines[: layout.runs[group.members[0].start].line.index]
        prose = sum(
            len(line.text)
            for line in before
            if len(line.text) > PROSE_LINE
            and not line.hidden
            and self.regions.is_content(line.runs[0].element)
        )
        return len(group.members) <= MAX_ASIDE_ENTRIES and prose > max(
            ARTICLE_PROSE, 2 * group.words
        )


def find_listings(
    layout: Layout,
    prices: Prices,
    regions: Regions,
    tables: list[Table],
    title: Element | None,
) -> list[Listing]:
    """The listings of the page's own content, in order; those that sell, if any do."""
    survey = Survey(layout, prices)
    chooser = Chooser(survey, regions, title)
    rows = {row.element for table in tables if table.has_headers for row in table.rows}
    found = find_groups(survey, lambda element: regions.of(element) in REGION_WEIGHTS)
    groups = [
        group
        for group in found
        if chooser.region_of(group) in REGION_WEIGHTS and not _is_tabular(group, rows, survey)
    ]
    selling = _main([group for group in groups if sells(survey, group)], chooser)
    if not selling or chooser.region_of(selling[0]) is not Region.CONTENT:
        lone = find_lone_card(survey, title, regions.is_content)
        long = (group for group in found if len(group.members) > FEW)
        if lone and not any(group.holder_of(lone.usual.start) for group in long):
            selling = [lone]
    if selling and not chooser.is_beside_the_point(max(selling, key=chooser.weigh)):
        listings = [_listing(layout, prices, group, sells=True) for group in selling]
        for listing in listings:
            listing.entries = without_strays(survey, listing.entries)
        if listings := [listing for listing in listings if listing.entries]:
            return listings
    plain = [
        group
        for group in groups
        if chooser.region_of(group) is Region.CONTENT and _lists_things(layout, group)
    ]
    main = _main(plain, chooser)
    if not main or sum(group.words for group in main) < MIN_TEXT_SHARE * chooser.own_words():
        return []
    return [_listing(layout, prices, group, sells=False) for group in main]


def _main(groups: list[Group], chooser: Chooser) -> list[Group]:
    """The weightiest group, and the page's other sections of the same look."""
    if not groups:
        return []
    best = max(groups, key=chooser.weigh)
    region, is_home = chooser.region_of(best), _is_home(chooser.survey.layout)
    return [
        group
        for group in groups
        if chooser.region_of(group) is region
        and (group is best or group.resembles(best) or (is_home and group.traits == best.traits))
    ]


def _is_tabular(group: Group, rows: set[Element | None], survey: Survey) -> bool:
    """A headed table's rows and cells are read as a table, unless they show goods with links."""
    first = group.usual.elements[0]
    if first.parent in rows:
        return not group.traits & PICTURE
    return first in rows and not (group.traits & (PICTURE | LINK) and sells(survey, group))


def _lists_things(layout: Layout, group: Group) -> bool:
    """Entries lead somewhere, show something or state short facts; chapters of prose do not."""
    usual = group.usual
    if usual.words > MAX_ENTRY_LENGTH:
        return False
    runs = layout.runs[usual.start : usual.end]
    lines = {run.line for run in runs}
    is_titled = group.traits & TITLE or any(run.link and run.offset == 0 for run in runs)
    if group.traits & PICTURE or (group.traits & LINK and is_titled):
        return True
    short = sum(len(line.text) <= MAX_FIELD_LENGTH for line in lines)
    return short > 2 or (short == len(lines) and len(runs) > 1)


def _listing(layout: Layout, prices: Prices, group: Group, sells: bool) -> Listing:
    entries = [Entry(one.elements, layout.runs[one.start : one.end]) for one in group.members]
    describe_entries(layout, prices, entries)
    return Listing(group.element, entries, sells)


def _span(layout: Layout, element: Element) -> tuple[int, int]:
    return layout.run_starts[element.index], layout.run_ends[element.index]


def _is_home(layout: Layout) -> bool:
    address = urlsplit(layout.document.url or "")
    return not address.query and address.path.strip("/").partition(".")[0] in ("", "index")
