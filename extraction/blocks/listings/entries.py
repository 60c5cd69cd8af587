"""From a group to its entries: what each links to and shows, and which of them are no products."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from extraction.blocks.listings.pieces import find_pieces, names_nothing
from extraction.blocks.listings.price_tags import is_price_label
from extraction.blocks.listings.selling import MAX_RUNS_READ, counts_products, speaks_of_buying
from extraction.blocks.listings.stretches import Survey, leads_on
from extraction.blocks.model import Entry
from extraction.blocks.prices import Prices
from extraction.html.document import inside
from extraction.html.element import HEADINGS, Element
from extraction.html.images import PICTURE_FILE, backdrops, background_address, image_address
from extraction.html.urls import address, same_page
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

# A link is the entry's own by how often the entry repeats it, and by what it is wrapped round.
LINK_WEIGHTS = {"copy": 1.0, "picture": 2.0, "heading": 2.0, "shared": -4.0, "away": -3.0}
# An icon's width in pixels, and the digits that it takes to write one.
MAX_ICON_SIZE, MAX_ICON_DIGITS = 40, 2
# Two variants may share a picture; more entries share only a badge.
MAX_COPIES = 2
# How many of an entry's links and pictures are looked at, and how many last steps of a path.
MAX_TRIED, ACTION_STEPS = 20, 3
ENDS_IN_A_COUNT = re.compile(r"\(\d{1,3}\)$")
# When this share of the rows only label a sum, they are the lines of one price box.
MAX_NAMELESS = 0.3
MAX_MARK_LENGTH = 30


def describe_entries(layout: Layout, prices: Prices, entries: Sequence[Entry]) -> None:
    """Give each entry its link and its image."""
    links = [_links(layout, entry) for entry in entries]
    behind = backdrops(layout.document)
    images = [_images(layout, entry, behind) for entry in entries]
    link_copies = Counter(href for found in links for href in {a.attrs["href"] for a in found})
    image_copies = Counter(address for found in images for address in {one for one, _ in found})
    for entry, anchors, pictures in zip(entries, links, images, strict=True):
        if anchor := _own_link(layout, anchors, link_copies, len(entries)):
            entry.link, entry.anchor = layout.document.resolve(anchor.attrs["href"]), anchor
        if pictures:
            entry.image, entry.image_element = _own_picture(pictures, image_copies)
    # A page that several differently worded entries lead to is none's own.
    copies = Counter(entry.link for entry in entries)
    shared = (entry for entry in entries if entry.link and copies[entry.link] > 1)
    wordings = Counter(link for link, _ in {(one.link, _wording(prices, one)) for one in shared})
    for entry in entries:
        if entry.link and (wordings[entry.link] > 1 or not _is_a_page(layout, entry.link)):
            entry.link = entry.anchor = None


def _wording(prices: Prices, entry: Entry) -> str:
    """What tells an entry from its neighbours: its heading, linked or first words, or its alt."""
    pieces = [
        piece
        for piece in find_pieces(entry.runs[:MAX_RUNS_READ], prices)
        if any(map(str.isalnum, piece.text)) and not names_nothing(piece.text)
    ]
    if pieces:
        return max(pieces, key=lambda one: (bool(one.heading), bool(one.runs[0].link))).text
    return entry.image_element.attrs.get("alt", "").strip() if entry.image_element else ""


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
    host = address(layout.document.url).host if layout.document.url else ""
    for anchor in anchors:
        href = anchor.attrs["href"]
        if href in scores or not _is_an_action(href):
            shared = (copies[href] - 1) / entries
            is_away = bool(host) and href.startswith("http") and address(href).host != host
            scores.setdefault(
                href, LINK_WEIGHTS["shared"] * shared + LINK_WEIGHTS["away"] * is_away
            )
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


def _images(layout: Layout, entry: Entry, behind: list[Element]) -> list[tuple[str, Element]]:
    document = layout.document
    found = [(image_address(document, image), image) for image in _tagged(layout, entry, "img")]
    for element in entry.elements:
        found += [(background_address(document, box), box) for box in inside(behind, element)]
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


class Place(NamedTuple):
    """Where an entry leads."""

    host: str
    folder: str


def only_products(survey: Survey, entries: Sequence[Entry]) -> list[Entry]:
    """The entries less adverts and tiles; none at all when they are the lines of one price box."""
    priced = {
        one for one in entries if survey.count_prices(one.runs[0].index, one.runs[-1].index + 1)
    }
    places = {_place(entry) for entry in priced if not _is_marked_as_paid(entry)}
    kept, nameless = [], 0
    for entry in entries:
        words = _wording(survey.prices, entry)
        nameless += not words or is_price_label(words)
        if entry in priced:
            is_product = not _is_advert(entry, places)
        else:
            is_product = not _is_a_teaser(entry, words, places)
        if words and is_product:
            kept.append(entry)
    is_price_box = nameless >= MAX_NAMELESS * len(entries) and not all(one.link for one in kept)
    return [] if is_price_box else kept


def _place(entry: Entry) -> Place:
    steps = (entry.link or "").partition("?")[0].partition("//")[2].rstrip("/").split("/")
    return Place(steps[0], steps[1] if steps[2:] else "")


def _is_marked_as_paid(entry: Entry) -> bool:
    advert, sponsored = phrases("regions", "advert"), phrases("listings", "sponsored")
    shown = (run.text for run in entry.runs[:MAX_RUNS_READ] if not run.style.hidden)
    said = (text.lower() for text in shown if len(text) <= MAX_MARK_LENGTH)
    return any(advert.is_all_of(text) or sponsored.starts(text) for text in said)


def _is_advert(entry: Entry, places: set[Place]) -> bool:
    """A sponsored product that stays on the others' site is still one of the shop's products."""
    if not places or not _is_marked_as_paid(entry):
        return False
    names = _site_names(_place(entry).host)
    return all(names.isdisjoint(_site_names(place.host)) for place in places)


def _site_names(host: str) -> set[str]:
    """The host, and those of its parts that are more than a "www" or a "com"."""
    return {host, *(part for part in host.split(".")[:-1] if len(part) > len("www"))}


def _is_a_teaser(entry: Entry, words: str, places: set[Place]) -> bool:
    """Among priced products, one with no price that counts things or leads elsewhere is none."""
    runs = entry.runs[:MAX_RUNS_READ]
    if speaks_of_buying(runs):
        return False
    if _is_marked_as_paid(entry) or counts_products(runs) or ENDS_IN_A_COUNT.search(words):
        return True
    return len(places) == 1 and _place(entry) not in places
