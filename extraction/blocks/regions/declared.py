"""Regions that the markup names: by tag, by role, or by the words in a class or id."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from operator import attrgetter

from extraction.blocks.class_names import terms_in, words_in
from extraction.blocks.measures import count_runs
from extraction.blocks.regions.model import SHELVES, Extent, Region
from extraction.html.document import inside
from extraction.html.element import Element
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

BY_TAG = {
    "nav": Region.MENU,
    "header": Region.HEADER,
    "footer": Region.FOOTER,
    "aside": Region.SIDEBAR,
    "dialog": Region.DIALOG,
    "marquee": Region.FEATURED,
}
BY_ROLE = {
    "navigation": Region.MENU,
    "menubar": Region.MENU,
    "banner": Region.HEADER,
    "contentinfo": Region.FOOTER,
    "complementary": Region.SIDEBAR,
    "dialog": Region.DIALOG,
    "alertdialog": Region.DIALOG,
}
# In the order in which they win when one element bears the words of several.
NAMED = (
    *(Region.RELATED, Region.BASKET, Region.DIALOG, Region.FILTER, Region.SIDEBAR),
    *(Region.FOOTER, Region.HEADER, Region.MENU, Region.ADVERT, Region.FEATURED),
)
# "Header" names the page's header only when nothing says what else it heads.
NAMED_FIRST = frozenset({Region.HEADER, Region.FOOTER, Region.ADVERT})
# A page has its furniture once, or twice with a copy for phones; what repeats is part of an entry.
MAX_COPIES = 2
# A class name is a weak hint: it never sets most of a page aside.
MAX_SHARE = 0.6
MIN_MENU_LINK_SHARE = 0.6
MENU_SAMPLE = 20
# How much of the page's own text may come before its header.
MAX_RUNS_BEFORE_HEADER = 12
TOOLBAR_LINES = 3


def declared_extents(layout: Layout, heart: list[Element]) -> Iterator[Extent]:
    """The regions that elements claim to be. None holds a part of the page's `heart`."""
    claims = list(_claims(layout))
    copies = Counter(_look(element) for element, _, _ in claims)
    own_runs = furniture_end = 0
    for element, region, named in claims:
        start, end = layout.run_starts[element.index], layout.run_ends[element.index]
        repeated = copies[_look(element)] > MAX_COPIES
        before = own_runs + max(0, start - furniture_end)
        if region is Region.HEADER and before > MAX_RUNS_BEFORE_HEADER and start >= furniture_end:
            continue
        if any(one in element for one in heart) or not _fits(layout, element, region, repeated):
            continue
        if named and not _bears_out_name(layout, element, region, repeated):
            continue
        own_runs, furniture_end = before, max(furniture_end, end)
        yield Extent(element.index, element.end, region)


def _claims(layout: Layout) -> Iterator[tuple[Element, Region, bool]]:
    """Each element that points to a region, and whether only its name does."""
    document = layout.document
    marked = {one for name in filter(_named, document.by_name) for one in document.by_name[name]}
    marked.update(document.having("role"), *map(document.all, BY_TAG))
    for element in sorted(marked, key=attrgetter("index")):
        if element.index <= document.body.index or not layout.has_text(element):
            continue
        attrs = element.attrs
        named = _named(attrs["class"]) if "class" in attrs else None
        if named is None and "id" in attrs:
            named = _named(attrs["id"])
        tagged = BY_TAG.get(element.tag) or BY_ROLE.get(attrs.get("role", ""))
        if tagged and named not in (Region.RELATED, Region.BASKET, Region.FILTER):
            yield element, tagged, False
        elif named and element.children:
            yield element, named, not tagged


def _look(element: Element) -> tuple[str, str]:
    return element.tag, element.attrs.get("class") or element.attrs.get("id", "")


def _fits(layout: Layout, element: Element, region: Region, repeated: bool) -> bool:
    """A card or an article may have a header and a footer, which are not the page's."""
    if region not in (Region.HEADER, Region.FOOTER):
        return True
    if repeated or element.closest("article", "li", "blockquote", "main"):
        return False
    if region is Region.FOOTER:
        return 2 * layout.run_ends[element.index] > len(layout.runs)
    return element.parent is None or not _has_twin(element.parent)


def _has_twin(element: Element) -> bool:
    siblings = element.parent.children[:2] if element.parent else []
    return bool(element.attrs.get("class")) and [*map(_look, siblings)] == [_look(element)] * 2


def _bears_out_name(layout: Layout, element: Element, region: Region, repeated: bool) -> bool:
    """Whether the element looks like the region that only its class name or id says it is."""
    start, end = layout.run_starts[element.index], layout.run_ends[element.index]
    if region is Region.MENU:
        # A restaurant's menu is not made of links.
        sample = layout.runs[start : end : 1 + (end - start) // MENU_SAMPLE]
        return sum(run.link is not None for run in sample) >= MIN_MENU_LINK_SHARE * len(sample)
    if repeated and region in (Region.ADVERT, Region.FEATURED, Region.FILTER, Region.BASKET):
        return False
    if region is Region.RELATED and _has_a_toolbar(layout, element):
        return False
    return region in SHELVES or not _is_most_of_the_page(layout, element)


def _is_most_of_the_page(layout: Layout, element: Element) -> bool:
    """It has most of the text: of the page, or of a `<main>` whose pictures it has too."""
    runs, main = count_runs(layout, element), element.closest("main")
    if runs > MAX_SHARE * len(layout.runs):
        return True
    if main is None or runs <= MAX_SHARE * count_runs(layout, main):
        return False
    pictures = layout.document.all("img", main)
    return len(inside(pictures, element)) > MAX_SHARE * len(pictures)


def _has_a_toolbar(layout: Layout, element: Element) -> bool:
    """Nobody sorts recommendations: a shop has built its listing of the same parts."""
    lines = layout.lines_in(element)
    start = lines[0].index if lines else 0
    near = layout.lines[max(start - TOOLBAR_LINES, 0) : start + TOOLBAR_LINES]
    return any(not one.hidden and phrases("listings", "toolbar").starts(one.folded) for one in near)


@lru_cache(maxsize=8192)
def _named(names: str) -> Region | None:
    found = [region for name in names.split() if (region := _region_called(name))]
    region = min(found, key=NAMED.index, default=None)
    if region in (Region.SIDEBAR, Region.FILTER):
        # The block round both columns is often named for where its sidebar is.
        words = words_in(names)
        return region if phrases("regions", "frame_class").all.isdisjoint(words) else None
    return region


@lru_cache(maxsize=8192)
def _region_called(name: str) -> Region | None:
    words = words_in(name)
    regions, states = _region_words(), phrases("regions", "state_class").all
    found = [regions[term] for term in terms_in(name) if term in regions]
    if not found or not states.isdisjoint(words):
        return None
    region = min(found, key=NAMED.index)
    if region in NAMED_FIRST:
        neutral = phrases("regions", "neutral_class").all
        first = next((word for word in words if word not in neutral), "")
        return region if regions.get(first) is region else None
    if region is Region.DIALOG and regions.get(words[-1]) is not region and words[0] != "cookie":
        # A "popup-gallery" is a gallery.
        return None
    return None if region is Region.SIDEBAR and "product" in words else region


@cache
def _region_words() -> dict[str, Region]:
    return {word: region for region in NAMED for word in phrases("regions", f"{region}_class").all}
