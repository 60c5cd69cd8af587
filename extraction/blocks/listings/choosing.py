"""Choosing, of all that repeats on a page, the listings that the page is there for."""

from bisect import bisect_left

from extraction.blocks.listings.asides import is_an_aside
from extraction.blocks.listings.entries import describe_entries, only_products
from extraction.blocks.listings.landmarks import REGION_WEIGHTS, Landmarks
from extraction.blocks.listings.lone import find_lone_card
from extraction.blocks.listings.nesting import find_groups
from extraction.blocks.listings.repeats import find_loose_groups
from extraction.blocks.listings.selling import heads_no_goods, is_a_catalogue, sells
from extraction.blocks.listings.stretches import (
    LINK,
    PICTURE,
    TITLE,
    Group,
    Stretch,
    Survey,
    look_of,
)
from extraction.blocks.model import Entry, Listing, View
from extraction.blocks.regions import Region, Regions
from extraction.html.element import Element
from extraction.html.urls import is_home
from extraction.values.characters import has_letter
from extraction.visual.layout import Layout
from extraction.visual.tables import Table

# Entries that sell nothing are the page's point when they hold this share of its own text.
MIN_TEXT_SHARE = 0.3
# In characters: a longer line states no one fact, and a longer block is a chapter.
MAX_FIELD_LENGTH, MAX_ENTRY_LENGTH = 80, 1500
# So many short lines are a list of facts, whatever else stands with them.
MIN_FACT_LINES = 3
# A shelf above, the listing and a shelf below. What cuts a group more often is part of its cards.
MAX_SECTIONS = 3


class Listings:
    """What repeats in a page's own content. Each answer is in page order."""

    def __init__(self, view: View) -> None:
        self._view, regions = view, view.regions
        self._survey = Survey(view.layout, view.prices)
        self._landmarks = Landmarks(self._survey, regions, view.title)
        self._found = find_groups(self._landmarks)
        headed = (table for table in view.tables if table.has_headers)
        rows = {row.element: table for table in headed for row in table.rows}
        parts = (part for group in self._found for part in _by_region(group, regions))
        self._groups = [part for part in parts if not _is_tabular(part, rows, self._survey)]

    def of_goods(self) -> list[Listing]:
        """The main listings of things for sale."""
        groups = self._for_sale()
        groups = self._with_a_lone_card(groups)
        groups = groups or [one for one in self._groups if is_a_catalogue(self._survey, one)]
        groups = _main(groups, self._landmarks)
        if not groups or is_an_aside(self._landmarks, max(groups, key=self._landmarks.weigh)):
            return []
        listings = [_listing(self._view, group, sells=True) for group in groups]
        for listing in listings:
            listing.entries = only_products(self._survey, listing.entries)
        return [listing for listing in listings if listing.entries]

    def of_other_things(self) -> list[Listing]:
        """The main listings of a page that sells nothing: people, articles, categories."""
        landmarks, layout = self._landmarks, self._view.layout
        own = (group for group in self._groups if landmarks.region_of(group) is Region.CONTENT)
        main = _main([group for group in own if _lists_things(layout, group)], landmarks)
        if sum(group.length for group in main) < MIN_TEXT_SHARE * landmarks.own_length:
            return []
        return [_listing(self._view, group, sells=False) for group in main]

    def _for_sale(self) -> list[Group]:
        """Where no like siblings sell anything, unclosed tags or plain lines may."""
        selling = [group for group in self._groups if sells(self._survey, group)]
        loose = () if selling else find_loose_groups(self._survey)
        return selling + [part for group in loose for part in _by_region(group, self._view.regions)]

    def _with_a_lone_card(self, selling: list[Group]) -> list[Group]:
        lone = find_lone_card(self._landmarks, self._found, selling)
        if lone is None:
            return selling
        return [lone, *(group for group in selling if not lone.holder_of(group.usual.start))]


def _main(groups: list[Group], landmarks: Landmarks) -> list[Group]:
    """The weightiest group, and the page's other sections of the same look."""
    if not groups:
        return []
    at_home = is_home(landmarks.survey.layout.document.url)
    # A listing does not run on across the page's title, a pager or a toolbar.
    borders = [] if at_home else landmarks.borders(groups)
    groups = [part for group in groups for part in _cut_at(borders, group)]
    best = max(groups, key=landmarks.weigh) if len(groups) > 1 else groups[0]
    if len(best.members) == 1 and not at_home:
        return [best]

    def goes_with_best(group: Group) -> bool:
        if landmarks.region_of(group) is not landmarks.region_of(best):
            return False
        if bisect_left(borders, group.usual.start) != bisect_left(borders, best.usual.start):
            return False
        return group is best or group.resembles(best) or (at_home and group.traits == best.traits)

    return sorted(filter(goes_with_best, groups), key=lambda group: group.members[0].start)


def _is_tabular(group: Group, rows: dict[Element | None, Table], survey: Survey) -> bool:
    """A headed table's rows and cells are read as a table, unless they show goods with links."""
    first = group.usual.elements[0]
    if first.parent in rows:
        return not group.traits & PICTURE
    if first not in rows:
        return False
    is_priced_apart = not any(tag.figure.link for tag in survey.prices_of(group.usual))
    shows_goods = group.traits & PICTURE or (group.traits & LINK and is_priced_apart)
    return not (shows_goods and sells(survey, group)) or heads_no_goods(rows[first])


def _lists_things(layout: Layout, group: Group) -> bool:
    """Entries lead somewhere, show something or state short facts; chapters of prose do not."""
    usual = group.usual
    if usual.length > MAX_ENTRY_LENGTH or len(group.members) < 2:
        return False
    runs = layout.runs[usual.start : usual.end]
    lines = {run.line for run in runs}
    is_all_links = all(run.link for run in runs if has_letter(run.text))
    if is_all_links and not group.traits & PICTURE:
        # Several links and nothing else are a menu; one link may hold a whole entry.
        return len({run.link for run in runs} - {None}) == 1 and len(lines) > 1
    is_titled = group.traits & TITLE or any(run.link and run.offset == 0 for run in runs)
    if group.traits & PICTURE or (group.traits & LINK and is_titled):
        return True
    short = sum(len(line.text) <= MAX_FIELD_LENGTH for line in lines)
    return short >= MIN_FACT_LINES or (short == len(lines) and len(runs) > 1)


def _listing(view: View, group: Group, sells: bool) -> Listing:
    entries = [Entry(one.elements, view.layout.runs[one.start : one.end]) for one in group.members]
    describe_entries(view.layout, view.prices, entries)
    return Listing(group.element, entries, sells)


def _by_region(group: Group, regions: Regions) -> list[Group]:
    """The group cut into a part for each region in which listings are looked for."""
    parts: dict[Region, list[Stretch]] = {}
    shelves = {look_of(_shelf(one)) for one in group.members if regions.is_content(one.elements[0])}
    for member in group.members:
        region, shelf = regions.of(member.elements[0]), _shelf(member)
        # A shop sets the products that it promotes on a shelf just like the listing's own.
        if regions.of(shelf) is Region.ADVERT and look_of(shelf) in shelves and look_of(shelf)[1]:
            region = Region.CONTENT
        parts.setdefault(region, []).append(member)
    return [Group(members) for region, members in parts.items() if region in REGION_WEIGHTS]


def _shelf(member: Stretch) -> Element:
    return member.elements[0].parent or member.elements[0]


def _cut_at(borders: list[int], group: Group) -> list[Group]:
    """Siblings stay together: an endless listing keeps the pagers of the pages it loaded."""
    parts: dict[int, list[Stretch]] = {}
    for member in group.members:
        parts.setdefault(bisect_left(borders, member.start), []).append(member)
    if not 1 < len(parts) <= MAX_SECTIONS or len(set(map(_shelf, group.members))) == 1:
        return [group]
    return list(map(Group, parts.values()))
