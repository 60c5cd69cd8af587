"""Lists of links, and which item of a nested list stands beneath which."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import merge
from operator import attrgetter

from extraction.discovery.anchors import Anchor, label_of, names_of
from extraction.discovery.links.indents import Indents
from extraction.html.element import HEADINGS, Element
from extraction.html.urls import Address, address
from extraction.visual.areas import Run
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

LISTS = ("ul", "ol", "dl", "dir", "menu")
ITEMS = ("li", "dt", "dd")
# An item may open with a bullet or a number before its link.
MAX_MARKER_LENGTH = 12
# Between two links of a table of contents may stand a line with a number or a summary.
MAX_LINE_STEP = 2
MIN_LINES = 3


@dataclass(slots=True, eq=False)
class Item:
    """A list item, or a line of an indented list. `url` is where the link that opens it leads."""

    element: Element
    # The outermost list that holds it.
    top: Element
    # How deeply lists hold it, and then how far it is indented.
    depth: tuple[int, float]
    url: str | None
    above: "Item | None"
    label: str = ""

    @property
    def under(self) -> str | None:
        """The nearest other page above it."""
        item = self.above
        while item is not None and item.url in (None, self.url):
            item = item.above
        return item.url if item else None


@dataclass(slots=True)
class Outline:
    # By the index of the link that opens the item.
    items: dict[int, Item] = field(default_factory=dict)
    # The items that stand for this page itself.
    own: dict[Item, None] = field(default_factory=dict)

    @property
    def trail(self) -> list[str]:
        """The pages above this one's deepest item, from the top."""
        item = max(self.own, key=attrgetter("depth"), default=None)
        urls = []
        while item is not None:
            urls.append(item.url)
            item = item.above
        return [url for url in dict.fromkeys(reversed(urls)) if url and url != urls[0]]


def read_outline(
    layout: Layout, anchors: list[Anchor], here: Address, title: str, *, by_indents: bool
) -> Outline:
    document, outline = layout.document, Outline()
    by_element = {anchor.element.index: anchor for anchor in anchors}
    own_label = label_of(title)
    indents = Indents() if by_indents else None
    lists: list[Element] = []
    open_items: list[Item] = []
    groups: dict[Item, list[Item]] = {}
    for element in merge(*map(document.all, (*LISTS, *ITEMS)), key=attrgetter("index")):
        while lists and element not in lists[-1]:
            lists.pop()
        if element.tag in LISTS:
            if not lists:
                open_items = _heading_item(layout, element, by_element)
            lists.append(element)
            continue
        run = _opening_run(layout, element) if lists else None
        anchor = by_element.get(run.link.index) if run and run.link else None
        if run is None or (element.tag == "dd" and anchor is None):
            continue
        indent = indents.of(anchor.element if anchor else element) if indents else 0
        depth = 2 * len(lists) + (element.tag == "dd"), indent
        above = _open_above(open_items, depth)
        item = Item(element, lists[0], depth, None, above, label_of(run.text))
        if above and above.url is None:
            groups.setdefault(above, []).append(item)
        open_items.append(item)
        if anchor:
            item.url = None if anchor.address == here else anchor.url
            outline.items[anchor.element.index] = item
        if _stands_for(anchor, run, here, own_label):
            item.url = document.url
            outline.own[item] = None
    _name_groups(outline, groups)
    if indents:
        unlisted = [one for one in anchors if one.element.index not in outline.items]
        for series in _series_of_lines(layout, unlisted):
            _nest_lines(outline, series, indents, here)
    return outline


def _open_above(open_items: list[Item], depth: tuple[int, float]) -> Item | None:
    """Close the items that are as deep or deeper, and give the last one left."""
    while open_items and open_items[-1].depth >= depth:
        open_items.pop()
    return open_items[-1] if open_items else None


def _series_of_lines(layout: Layout, anchors: list[Anchor]) -> Iterator[list[Anchor]]:
    """The links that have lines to themselves, one after another with no heading between."""
    series: list[Anchor] = []
    for anchor in filter(_has_own_line, anchors):
        line = anchor.runs[0].line.index
        last = series[-1].runs[0].line.index if series else line
        if line - last > MAX_LINE_STEP or any(
            one.area.element.tag in HEADINGS for one in layout.lines[last + 1 : line]
        ):
            yield series
            series = []
        series.append(anchor)
    yield series


def _has_own_line(anchor: Anchor) -> bool:
    """A bar of directions has several links in a line, and heads nothing."""
    if not anchor.runs or not 0 <= anchor.runs[0].offset <= MAX_MARKER_LENGTH:
        return False
    return all(run.link in (None, anchor.element) for run in anchor.runs[0].line.runs)


def _nest_lines(outline: Outline, series: list[Anchor], indents: Indents, here: Address) -> None:
    """Lines that differ in their indents are a nested list."""
    margins = [indents.of(one.element) for one in series] if len(series) >= MIN_LINES else []
    if len(set(margins)) < 2:
        return
    top = series[0].element.common_ancestor(series[-1].element)
    open_items: list[Item] = []
    for anchor, margin in zip(series, margins, strict=True):
        url, depth = None if anchor.address == here else anchor.url, (0, margin)
        item = Item(anchor.element, top, depth, url, _open_above(open_items, depth))
        outline.items[anchor.element.index] = item
        open_items.append(item)


def _name_groups(outline: Outline, groups: dict[Item, list[Item]]) -> None:
    """A heading with no link stands for its first page, if that has its name or its directory."""
    for group, (first, *others) in groups.items():
        if first.url and (first.label == group.label or _heads_directory(first.url, others)):
            group.url = first.url
            if first in outline.own:
                outline.own[group] = None


def _heads_directory(url: str, items: list[Item]) -> bool:
    places = [address(one.url) for one in items if one.url]
    return bool(places) and all(place.lies_beneath(address(url)) for place in places)


def _stands_for(anchor: Anchor | None, run: Run, here: Address, title: str) -> bool:
    """A menu shows the page that it is on as a link to itself, or as its name alone."""
    if anchor is None:
        return run.line.folded == title
    _, mark, fragment = anchor.element.attrs["href"].partition("#")
    if anchor.address != here or fragment:
        return False
    # A bare `#` is also what opens a drop-down menu.
    return not mark or anchor.label == title or "current" in names_of(anchor.element)


def _opening_run(layout: Layout, item: Element) -> Run | None:
    """The item's first words; None if all that it holds is another list."""
    start, end = layout.run_starts[item.index], layout.run_ends[item.index]
    if start == end:
        return None
    run = layout.runs[start]
    is_marker = len(run.text) <= MAX_MARKER_LENGTH and not run.text.strip("ivxIVX").istitle()
    if run.link is None and start + 1 < end and is_marker and not run.text.isalpha():
        run = layout.runs[start + 1] if layout.runs[start + 1].line is run.line else run
    return run if run.element.closest(*ITEMS) is item else None


def _heading_item(layout: Layout, top: Element, by_element: dict[int, Anchor]) -> list[Item]:
    """A linked heading stands above the list that follows it."""
    start = layout.run_starts[top.index]
    link = layout.runs[start - 1].link if start else None
    anchor = by_element.get(link.index) if link else None
    heading = link.parent if link else None
    if anchor is None or anchor.label in phrases("navigation", "aid").all:
        return []
    if heading and heading.tag in HEADINGS and heading.parent is top.parent:
        return [Item(heading, top, (0, 0), anchor.url, None)]
    return []
