"""The trail that leads from the home page to this one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from extraction.blocks.model import View
from extraction.discovery.addresses import directory, is_file, is_index
from extraction.discovery.anchors import label_of, target_of, unseen_text
from extraction.discovery.model import Crumb
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import address
from extraction.visual.areas import Run
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

TRAIL_NAME = re.compile("crumb|navpath|pathway|ariane|topicpath", re.IGNORECASE)
TELLING_ATTRIBUTES = ("aria-label", "itemtype")
MAX_NAMED = 20
SEPARATOR_STARTS = frozenset("›»→❯▸►⟩＞≫->:/\\")
SEPARATOR = re.compile(r"\s*(?:[›»→❯▸►⟩＞≫]|-?>+|::|(?<!\S)[/\\]+(?!\S))\s*")
# Inside an element that is called a breadcrumb, any mark parts two crumbs.
LOOSE_SEPARATOR = re.compile(rf"{SEPARATOR.pattern}|^[|·•–—/-]\s*")
# A line that opens so turns pages: « Queues :: Contents :: Workers »
BACKWARD_ARROWS = ("«", "‹", "←", "<")
MAX_TRAIL_RUNS = 40
MAX_CRUMB_LENGTH = 200


def read_breadcrumb(view: View) -> list[Crumb]:
    """The pages above this one, from the top."""
    layout, url = view.layout, view.layout.document.url or ""
    title = view.name
    if trail := next(_named_trails(layout), None):
        return _above(trail, url, title)
    for trail in _arrowed_trails(layout):
        if _starts_at_home(trail, url) or _is_this_page(trail[-1], url, title):
            return _above(trail, url, title)
    for trail in _listed_trails(layout):
        if len(trail) > 1 and label_of(trail[-1].text) == label_of(title):
            return _above(trail, url, title)
    return []


def _named_trails(layout: Layout) -> Iterator[list[Crumb]]:
    """Trails that the markup calls so."""
    named = _named_as_trails(layout.document)
    for holder in named[:MAX_NAMED]:
        # The name may be on each crumb, and none on what holds them.
        parent = holder.parent
        if (
            parent
            and sum(other.parent is parent for other in named) > 1
            and _is_one_crumb(layout, holder)
        ):
            holder = parent
        inner = [other for other in named if other in holder and other.tag in ("ul", "ol", "nav")]
        if trail := _trail_in(layout, inner[-1] if inner else holder):
            yield trail


def _named_as_trails(document: Document) -> list[Element]:
    found = {
        one for name in filter(_names_a_trail, document.by_name) for one in document.by_name[name]
    }
    for one in document.having(*TELLING_ATTRIBUTES):
        if any("crumb" in one.attrs.get(key, "").lower() for key in TELLING_ATTRIBUTES):
            found.add(one)
    return sorted(
        (one for one in found if one.tag not in ("html", "body")), key=attrgetter("index")
    )


@lru_cache(maxsize=8192)
def _names_a_trail(name: str) -> bool:
    return TRAIL_NAME.search(name) is not None


def _is_one_crumb(layout: Layout, element: Element) -> bool:
    return len(layout.document.all("a", element)) <= 1 and len(layout.runs_in(element)) <= 2


def _trail_in(layout: Layout, holder: Element) -> list[Crumb]:
    """The crumbs from the holder's first link on."""
    document = layout.document
    first = next((link for link in document.all("a", holder) if "href" in link.attrs), None)
    if (
        first is None
        or layout.run_ends[holder.index] - layout.run_starts[holder.index] > MAX_TRAIL_RUNS
    ):
        return []
    runs = layout.runs[layout.run_starts[first.index] : layout.run_ends[holder.index]]
    shown = [run for run in runs if run.style.hidden <= layout.style(first).hidden]
    crumbs = [crumb for crumb, _ in _crumbs(layout, shown, LOOSE_SEPARATOR)]
    if layout.has_text(first):
        return crumbs
    return [Crumb(unseen_text(document, first), target_of(document, first.attrs["href"])), *crumbs]


def _arrowed_trails(layout: Layout) -> Iterator[list[Crumb]]:
    """Links with arrows between them."""
    runs, read_to = layout.runs, -1
    for last, after in pairwise(runs):
        if last.link is None or after.link is not None or after.text[:1] not in SEPARATOR_STARTS:
            continue
        start = layout.run_starts[last.link.index]
        if start > read_to and SEPARATOR.match(after.text) and _opens_line(runs[start]):
            trail = _parted_by_arrows(layout, runs[start : start + MAX_TRAIL_RUNS])
            read_to = start + len(trail)
            if trail and not any(map(_turns_page, trail)):
                yield trail


def _listed_trails(layout: Layout) -> Iterator[list[Crumb]]:
    """Lists that begin with "Home", and are ordered or have arrows drawn by their style."""
    document, home = layout.document, phrases("navigation", "home").all
    for holder in (*document.all("ol"), *document.all("ul")):
        if (
            layout.has_text(holder)
            and label_of(layout.runs[layout.run_starts[holder.index]].text) in home
            and (holder.tag == "ol" or _has_drawn_arrows(layout, holder))
        ):
            yield _trail_in(layout, holder)


def _has_drawn_arrows(layout: Layout, holder: Element) -> bool:
    styles = [layout.style(item) for item in holder.children[:2]]
    return any(SEPARATOR.search(style.before + style.after) for style in styles)


def _opens_line(run: Run) -> bool:
    if run.line.text.startswith(BACKWARD_ARROWS):
        return False
    before = label_of(run.line.text[: min(max(0, run.offset), MAX_CRUMB_LENGTH)])
    item = run.link.parent if run.link else None
    if not before or (item is not None and item.tag == "li"):
        return True
    return phrases("navigation", "you_are_here").search(before) is not None


def _turns_page(crumb: Crumb) -> bool:
    label = label_of(crumb.text)
    return label in phrases("pagers", "next").all or label in phrases("pagers", "previous").all


def _parted_by_arrows(layout: Layout, runs: list[Run]) -> list[Crumb]:
    """The crumbs from the first run on, for as long as an arrow leads to each."""
    holder = runs[0].element.closest("ul", "ol")
    inside = [r for r in runs if r.line is runs[0].line or (holder and r.element in holder)]
    trail: list[Crumb] = []
    for crumb, follows_arrow in _crumbs(layout, inside, SEPARATOR):
        if trail and not follows_arrow:
            break
        trail.append(crumb)
    return trail


def _crumbs(
    layout: Layout, runs: list[Run], separator: re.Pattern[str]
) -> list[tuple[Crumb, bool]]:
    """Each crumb, and whether a separator stands before it."""
    found: list[tuple[Crumb, bool]] = []
    parted, previous = False, None
    for run in runs:
        pieces = [run.text] if run.link else separator.split(run.text)
        for place, piece in enumerate(pieces):
            parted = parted or place > 0
            if not piece.strip():
                continue
            if previous and not parted and _same_crumb(previous, run):
                found[-1][0].text += " " * run.space_before + piece
            else:
                url = run.link and target_of(layout.document, run.link.attrs["href"])
                found.append((Crumb(piece.strip()[:MAX_CRUMB_LENGTH], url or None), parted))
            parted, previous = False, run
    return found


def _same_crumb(left: Run, right: Run) -> bool:
    if left.link is not right.link:
        return False
    is_one_item = left.line is right.line and left.element.closest("li") is right.element.closest(
        "li"
    )
    return left.link is not None or is_one_item


def _starts_at_home(trail: list[Crumb], url: str) -> bool:
    for crumb in trail[:2]:
        if label_of(crumb.text) in phrases("navigation", "home").all:
            return True
        if crumb.url and is_index(crumb.url) and address(crumb.url).host == address(url).host:
            top = address(crumb.url)
            if top == directory(url) or address(url).lies_beneath(top):
                return True
    return False


def _is_this_page(crumb: Crumb, url: str, title: str) -> bool:
    if crumb.url is not None and address(crumb.url) == address(url):
        return True
    return label_of(crumb.text) == label_of(title)


def _above(trail: list[Crumb], url: str, title: str) -> list[Crumb]:
    """The trail up to the crumb of the page itself, less any that leads to no page of the site."""
    here = address(url)
    trail = [c for c in trail if not c.url or not here.host or address(c.url).host == here.host]
    trail = [c for c in trail if not (c.url and is_file(c.url))]
    for place in reversed(range(len(trail))):
        crumb = trail[place]
        # A section may share its name with the page beneath it, so a link counts only as the last.
        if _is_this_page(crumb, url, title) and (
            crumb.url is None or address(crumb.url) == here or place == len(trail) - 1
        ):
            return trail[:place]
    return trail[:-1] if trail and trail[-1].url is None else trail
