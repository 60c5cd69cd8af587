"""Regions that a heading announces, such as "Customers also bought"."""

from collections.abc import Iterator
from functools import cache

from extraction.blocks.measures import is_marked
from extraction.blocks.regions.model import SHELVES, Extent, Region
from extraction.html.element import HEADINGS, Element
from extraction.values.characters import has_digit
from extraction.visual.areas import Line
from extraction.visual.layout import Layout, join_runs
from extraction.vocabulary import phrases
from extraction.vocabulary.matching import EDGE_MARKS

MAX_HEADING_LENGTH, MAX_HEADING_LINES = 80, 2
MAX_BAR_RUNS = 3
MAX_RUNS_BEFORE_HEADING = 2
# How many boxes may be wrapped round a heading alone.
MAX_CLIMB = 6
# So many pictures make a gallery.
MIN_GALLERY = 3
# A page with more such headings repeats them in each entry.
MAX_HEADINGS = 40


def headed_extents(layout: Layout) -> Iterator[Extent]:
    headings = [(line, region) for line in layout.lines if (region := _announced(layout, line))]
    for line, region in headings[:MAX_HEADINGS]:
        link = line.runs[0].link
        if link is not None and link.attrs["href"].startswith("#"):
            if panel := _panel_of(layout, link):
                yield Extent(panel.index, panel.end, region)
        elif link is None or line.element.closest(*HEADINGS):
            yield from _extent_under(layout, line, region)


def _extent_under(layout: Layout, line: Line, region: Region) -> Iterator[Extent]:
    ruled = _ruled_by(layout, line)
    if not ruled:
        return
    last = ruled[-1]
    if region not in SHELVES:
        # Other headings rule one box, not a row of cards.
        last = next(filter(layout.has_text, ruled[1:]), last)
    yield Extent(ruled[0].index, last.end, region)


def _announced(layout: Layout, line: Line) -> Region | None:
    if len(line.folded) > MAX_HEADING_LENGTH or not line.runs:
        return None
    run = line.runs[0]
    marked = is_marked(layout, run.style)
    if region := _titles().get(line.folded.strip(EDGE_MARKS)):
        # A plain "Featured" or "Filter" is a badge or a button.
        return region if marked or (region is Region.RELATED and " " in line.folded) else None
    if run.link is not None or (line.folded.isascii() and " " not in line.folded):
        return None
    says_so = not line.folded.endswith(".") and phrases("regions", "related").search(line.folded)
    opens_so = marked and phrases("regions", "related_opening").starts(line.folded)
    return Region.RELATED if says_so or opens_so else None


@cache
def _titles() -> dict[str, Region]:
    concepts = {
        "featured": Region.FEATURED,
        "filter": Region.FILTER,
        "basket": Region.BASKET,
        "advert": Region.ADVERT,
        "related": Region.RELATED,
        "related_alone": Region.RELATED,
    }
    return {
        title: region for name, region in concepts.items() for title in phrases("regions", name).all
    }


def _panel_of(layout: Layout, tab: Element) -> Element | None:
    name = tab.attrs["href"][1:]
    later = layout.document.elements[tab.end :] if name else []
    return next((element for element in later if element.attrs.get("id") == name), None)


def _ruled_by(layout: Layout, line: Line) -> list[Element]:
    """The heading's block and the siblings after it that it rules."""
    heading = line.element.closest(*HEADINGS) or line.element
    node, first_run = heading, line.runs[0].index
    if len(layout.lines_in(heading)) > MAX_HEADING_LINES:
        return []
    for _ in range(MAX_CLIMB):
        parent = node.parent
        if parent is None:
            break
        after = _until_next_subject(
            layout, heading, parent.children[parent.children.index(node) + 1 :]
        )
        if after and _is_substantial(layout, after):
            return [node, *after]
        node = parent
        opens = first_run - layout.run_starts[node.index] <= MAX_RUNS_BEFORE_HEADING
        if not opens or (after or [heading])[-1].end < _last_text(layout, node):
            break
    return []


def _last_text(layout: Layout, element: Element) -> int:
    return layout.runs[layout.run_ends[element.index] - 1].element.index


def _until_next_subject(layout: Layout, heading: Element, siblings: list[Element]) -> list[Element]:
    """A heading rules up to the next of its rank, or to the end of the first gallery under it."""
    gallery = None
    for place, sibling in enumerate(siblings):
        if not layout.has_text(sibling):
            continue
        look = sibling.tag, sibling.attrs.get("class")
        if _opens_like(layout, heading, sibling) and (place or sibling.tag in HEADINGS):
            return siblings[:place]
        if gallery and look != gallery:
            return siblings[:place]
        if sibling.tag in ("ul", "ol", "table") or _is_gallery(layout, sibling):
            gallery = look
    return siblings


def _is_gallery(layout: Layout, element: Element) -> bool:
    return bool(element.children) and len(layout.document.all("img", element)) >= MIN_GALLERY


def _opens_like(layout: Layout, heading: Element, block: Element) -> bool:
    """Whether the block begins with a heading of this one's rank or look."""
    run = layout.runs[layout.run_starts[block.index]]
    if run.link is not None:
        return False
    if heading.tag in HEADINGS:
        other = run.element.closest(*HEADINGS)
        return other is not None and other.tag <= heading.tag
    look = heading.tag, heading.attrs.get("class")
    return block.tag in HEADINGS or (run.element.tag, run.element.attrs.get("class")) == look


def _is_substantial(layout: Layout, elements: list[Element]) -> bool:
    """More than the arrows and the "View all" that may share a bar with the heading."""
    runs = layout.runs[layout.run_starts[elements[0].index] : layout.run_ends[elements[-1].index]]
    return len(runs) > MAX_BAR_RUNS or (len(runs) > 1 and has_digit(join_runs(runs)))
