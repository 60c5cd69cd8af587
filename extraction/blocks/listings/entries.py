"""What each entry links to and shows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from extraction.blocks.listings.names import name_entries
from extraction.blocks.listings.stretches import leads_on
from extraction.blocks.model import Entry
from extraction.blocks.prices import Prices
from extraction.html.element import HEADINGS, Element
from extraction.html.images import image_address
from extraction.html.urls import same_page
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

# A link is the entry's own by how often the entry repeats it, and by what it is wrapped round.
LINK_WEIGHTS = {"copy": 1.0, "picture": 2.0, "heading": 2.0, "shared": -4.0}
PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp|avif)($|\?)", re.IGNORECASE)
# An icon's width in pixels, and the digits that it takes to write one.
MAX_ICON_SIZE, MAX_ICON_DIGITS = 40, 2
# Two variants may share a picture; more entries share only a badge.
MAX_COPIES = 2
# How many of an entry's links and pictures are looked at, and how many last steps of a path.
MAX_TRIED, ACTION_STEPS = 20, 3


def describe_entries(layout: Layout, prices: Prices, entries: Sequence[Entry]) -> None:
    """Give each entry its link, image and name."""
    links = [_links(layout, entry) for entry in entries]
    images = [_images(layout, entry) for entry in entries]
    link_copies = Counter(href for found in links for href in {a.attrs["href"] for a in found})
    image_copies = Counter(address for found in images for address in {one for one, _ in found})
    for entry, anchors, pictures in zip(entries, links, images, strict=True):
        if anchor := _own_link(layout, anchors, link_copies, len(entries)):
            entry.link, entry.anchor = layout.document.resolve(anchor.attrs["href"]), anchor
        if pictures:
            entry.image, entry.image_element = _own_picture(pictures, image_copies)
    name_entries(layout, prices, entries)
    # A page that several differently named entries lead to is none's own.
    names = Counter(link for link, _ in {(entry.link, entry.name) for entry in entries})
    for entry in entries:
        if entry.link and (names[entry.link] > 1 or not _is_a_page(layout, entry.link)):
            entry.link = entry.anchor = None


def _tagged(layout: Layout, entry: Entry, tag: str) -> list[Element]:
    return [
        one for element in entry.elements for one in layout.document.all(tag, element)[:MAX_TRIED]
    ]


def _links(layout: Layout, entry: Entry) -> list[Element]:
    around = entry.runs[0].link if entry.runs else None
    found = _tagged(layout, entry, "a") or ([around] if around else [])
    return [
        link for link in found if leads_on(link) and not PICTURE_FILE.search(link.attrs["href"])
    ]


def _own_link(
    layout: Layout, anchors: list[Element], copies: Counter[str], entries: int
) -> Element | None:
    scores: dict[str, float] = {}
    for anchor in anchors:
        href = anchor.attrs["href"]
        if href in scores or not _is_an_action(href):
            shared = (copies[href] - 1) / entries
            scores.setdefault(href, LINK_WEIGHTS["shared"] * shared)
            is_pictured = layout.document.first("img", anchor) is not None
            is_heading = anchor.parent is not None and anchor.parent.tag in HEADINGS
            scores[href] += (
                LINK_WEIGHTS["copy"]
                + LINK_WEIGHTS["picture"] * is_pictured
                + LINK_WEIGHTS["heading"] * is_heading
            )
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or (copies[best] == entries > 1):
        return None
    return next(anchor for anchor in anchors if anchor.attrs["href"] == best)


def _is_an_action(href: str) -> bool:
    """A link that adds to the basket is not the entry's page; `/p/wicker-basket` is."""
    path, _, query = href.lower().replace("-", "").replace("_", "").partition("?")
    actions = phrases("listings", "action_address").all
    steps = (step.partition(".")[0] for step in path.split("/")[-ACTION_STEPS:])
    return any(word in query for word in actions) or not actions.isdisjoint(steps)


def _is_a_page(layout: Layout, address: str) -> bool:
    return not same_page(address, layout.document.url) and not PICTURE_FILE.search(address)


def _images(layout: Layout, entry: Entry) -> list[tuple[str, Element]]:
    found = (
        (image_address(layout.document, image), image) for image in _tagged(layout, entry, "img")
    )
    return [(address, image) for address, image in found if address]


def _own_picture(pictures: list[tuple[str, Element]], copies: Counter[str]) -> tuple[str, Element]:
    """The first that is no ornament, and if possible one that few other entries show."""
    real = (one for one in pictures if not _is_ornament(*one))
    first = next(real, pictures[0])
    return next((one for one in chain([first], real) if copies[one[0]] <= MAX_COPIES), first)


def _is_ornament(address: str, image: Element) -> bool:
    width = image.attrs.get("width", "")
    is_tiny = width.isdecimal() and len(width) <= MAX_ICON_DIGITS and int(width) <= MAX_ICON_SIZE
    names = f"{address.rpartition('/')[2]} {image.attrs.get('class', '')}".lower()
    return is_tiny or any(word in names for word in phrases("listings", "ornament").all)
