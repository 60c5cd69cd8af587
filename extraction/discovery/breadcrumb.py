"""The trail that leads from the home page to this one."""

import re
from collections.abc import Iterator

from extraction.blocks.model import View
from extraction.discovery.addresses import address, directory, is_index
from extraction.discovery.anchors import Anchor, label_of, names_of, read_anchors, target_of
from extraction.discovery.model import Crumb
from extraction.discovery.roles import find_title
from extraction.html.element import Element
from extraction.visual.areas import Run
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

NAMED_TRAIL = re.compile(r"crumb|navpath|nav-path|pathway|brotkr|ariane|topicpath|pankuzu")
SEPARATOR = re.compile(r"\s*(?:[›»→❯▸►⟩＞≫]|-?>+|::|(?<!\S)[/\\](?!\S))\s*")
# Inside an element that is called a breadcrumb, any mark parts two crumbs.
LOOSE_SEPARATOR = re.compile(rf"{SEPARATOR.pattern}|^[|·•–—-]\s*")
MAX_TRAIL_RUNS = 40
MAX_CRUMB_LENGTH = 200
# How far above its links the element that is called a breadcrumb may be.
MAX_NESTING = 5


def read_breadcrumb(view: View) -> list[Crumb]:
    """The pages above this one, from the top."""
    return find_breadcrumb(view, read_anchors(view), find_title(view)[0])


def find_breadcrumb(view: View, anchors: list[Anchor], title: str) -> list[Crumb]:
    layout, url = view.layout, view.layout.document.url or ""
    for trail in _named_trails(layout, anchors):
        return _above(trail, url, title)
    for trail in _drawn_trails(layout, anchors, title):
        if _starts_at_home(trail, url) or _is_this_page(trail[-1], url, title):
            return _above(trail, url, title)
    return []


def _named_trails(layout: Layout, anchors: list[Anchor]) -> Iterator[list[Crumb]]:
    """Trails that the markup calls so."""
    seen: set[int] = set()
    for anchor in anchors:
        holder = anchor.element.parent
        for _ in range(MAX_NESTING):
            if holder is None or holder.index in seen:
                break
            seen.add(holder.index)
            if _is_called_trail(holder) and (trail := _trail_in(layout, holder, anchor)):
                yield trail
            holder = holder.parent


def _is_called_trail(element: Element) -> bool:
    attrs = element.attrs
    if not attrs or element.tag == "body":
        return False
    said = f"{names_of(element)} {attrs.get('aria-label', '')} {attrs.get('itemtype', '')}"
    return NAMED_TRAIL.search(said.lower()) is not None


def _trail_in(layout: Layout, holder: Element, first: Anchor) -> list[Crumb]:
    # A single crumb may bear the name too: the trail is the smallest holder of several.
    while holder.parent and layout.run_ends[holder.index] <= layout.run_ends[first.element.index]:
        kin = (holder.parent, *holder.parent.children[1:3])
        is_crumb = any(one is not holder and _is_called_trail(one) for one in kin)
        if not is_crumb and holder.parent.tag not in ("ul", "ol"):
            break
        holder = holder.parent
    runs = layout.runs[layout.run_starts[first.element.index] : layout.run_ends[holder.index]]
    if len(runs) > MAX_TRAIL_RUNS:
        return []
    icon = [] if first.runs else [Crumb(first.text, first.url)]
    level = layout.style(first.element).hidden
    shown = [run for run in runs if run.style.hidden <= level]
    return icon + [crumb for crumb, _ in _crumbs(layout, shown, LOOSE_SEPARATOR)]


def _drawn_trails(layout: Layout, anchors: list[Anchor], title: str) -> Iterator[list[Crumb]]:
    """Trails that look like one: links with arrows between, or a list from home to the title."""
    read_to = -1
    for anchor in anchors:
        if not anchor.runs or anchor.runs[0].index <= read_to:
            continue
        start, end = anchor.runs[0].index, anchor.runs[-1].index + 1
        after = layout.runs[end : end + 1]
        if after and after[0].link is None and SEPARATOR.match(after[0].text):
            trail = _parted_by_arrows(layout, layout.runs[start : start + MAX_TRAIL_RUNS])
            read_to = start + len(trail)
            if _opens_line(anchor) and not any(map(_turns_page, trail)):
                yield trail
        elif anchor.label in phrases("navigation", "home").all and (
            holder := anchor.element.closest("ol", "ul")
        ):
            trail = _trail_in(layout, holder, anchor)
            is_drawn = holder.tag == "ol" or _has_drawn_arrows(layout, holder)
            if is_drawn and len(trail) > 1 and label_of(trail[-1].text) == label_of(title):
                yield trail


def _has_drawn_arrows(layout: Layout, holder: Element) -> bool:
    styles = [layout.style(item) for item in holder.children[:2]]
    return any(SEPARATOR.search(style.before + style.after) for style in styles)


def _opens_line(anchor: Anchor) -> bool:
    run = anchor.runs[0]
    before = label_of(run.line.text[: max(0, run.offset)][:MAX_CRUMB_LENGTH])
    item = anchor.element.parent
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
    """The trail up to the crumb of the page itself, less any that leads to another site."""
    here = address(url)
    trail = [c for c in trail if not c.url or not here.host or address(c.url).host == here.host]
    for place in reversed(range(len(trail))):
        crumb = trail[place]
        # A section may share its name with the page beneath it, so a link counts only as the last.
        if _is_this_page(crumb, url, title) and (
            crumb.url is None or address(crumb.url) == here or place == len(trail) - 1
        ):
            return trail[:place]
    return trail[:-1] if trail and trail[-1].url is None else trail
