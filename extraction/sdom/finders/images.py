"""A product's pictures: the main one, and the gallery that it opens."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import filterfalse, islice
from math import log2

from extraction.blocks.regions import Region
from extraction.html.document import inside
from extraction.html.element import Element
from extraction.html.images import (
    PICTURE_FILE,
    WIDTH_SLOT,
    backdrops,
    background_address,
    image_address,
)
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.finders.stated import is_open_graph
from extraction.sdom.names import likeness
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.vocabulary import phrases

MAX_PICTURES, MAX_GALLERY = 40, 30
# In pixels, where a picture states its width.
MIN_WIDTH, LARGE_WIDTH = 80, 250
MAX_WIDTH_DIGITS = 5
# The gallery is in the product's block, or beside it in a box at most this many levels up.
GALLERY_LEVELS = 4
SIZING = re.compile(r"[-_]\d{2,4}x\d{0,4}(?=[._])|_(?:small|medium|large|grande|thumb)(?=\.)")
# A thumbnail may be named after the whole of its original: `kettle.jpg__700x700_q85.jpg`.
FIRST_ENDING = re.compile(r"\.(?:jpe?g|png|webp)[._].*", re.IGNORECASE)


def picture_key(address: str) -> str:
    """The file's name, the same for each size in which a shop serves it."""
    file = SIZING.sub("", address.partition("?")[0].rpartition("/")[2])
    return FIRST_ENDING.sub(".", file).rpartition(".")[0] or address


def find_images(scope: Scope) -> Iterator[Candidate]:
    if scope.kind != PAGE:
        entry = scope.entry
        if entry and entry.image and entry.image_element:
            yield _shown(entry.image, entry.image_element, {"of_the_entry": 1})
        return
    stated = list(_stated(scope))
    known = {picture_key(one.value) for one in stated}
    shown = list(_in_the_page(scope, known))
    for one in stated:
        one.features["shown_too"] = picture_key(one.value) in {picture_key(s.value) for s in shown}
    for one in (*stated, *shown):
        file = one.value.partition("?")[0].rpartition("/")[2].lower().replace("_", " ")
        is_ornament = phrases("offers", "not_a_photo").search(file) or file.endswith(".svg")
        one.features["called_an_ornament"] = bool(is_ornament)
        yield one


def _shown(address: str, picture: Element, features: Features) -> Candidate:
    """The evidence is the address as the page writes it."""
    file = address.partition("?")[0].rpartition("/")[2]
    written = next((text for text in picture.attrs.values() if file in text), address)
    return Candidate("image", address, written, picture, features)


def _stated(scope: Scope) -> Iterator[Candidate]:
    """Open Graph often names only the logo."""
    for product in scope.stated:
        stated = product.item.value("image")
        if stated and (address := scope.page.document.resolve(stated.text)):
            features = {"stated": 1.0, "in_open_graph": is_open_graph(scope, product)}
            yield Candidate("image", address, stated.text, stated.element, features, None, "markup")


def _pictures(scope: Scope) -> Iterator[tuple[str, Element, int]]:
    """The pictures round the product's block, each with how many levels up it was found."""
    document, seen = scope.page.document, set[Element]()
    behind = backdrops(document)
    for level, box in enumerate((scope.block, *list(scope.block.ancestors())[:GALLERY_LEVELS])):
        found = [*document.all("img", box), *inside(behind, box)]
        own = (one for one in sorted(found, key=lambda one: one.index) if one not in seen)
        # A description full of pictures must leave room for the gallery beside it.
        for picture in islice(filterfalse(scope.is_foreign, own), MAX_PICTURES):
            find = image_address if picture.tag == "img" else background_address
            if address := find(document, picture):
                yield address, picture, level
        seen.update(found)


def _in_the_page(scope: Scope, stated: set[str]) -> Iterator[Candidate]:
    page = scope.page
    # The pictures so far, by whether they follow the button. Those do not crowd out one above it.
    counts: Counter[bool] = Counter()
    galleries = page.named("offers", "gallery_class")
    for address, picture, level in _pictures(scope):
        width, link = _width(picture), picture.closest("a")
        href = link.attrs.get("href", "#") if link else "#"
        caption = picture.attrs.get("alt") or picture.attrs.get("aria-label", "")
        is_below = scope.button is not None and picture.index > scope.button.element.end
        links_away = not (href.startswith(("#", "javascript")) or PICTURE_FILE.search(href))
        # A carousel whose slides lead nowhere is a gallery, and no shelf of other goods.
        is_slide = not links_away and page.view.regions.of(picture) is Region.FEATURED
        features: Features = {
            "pictured": 1,
            "captioned_with_the_name": likeness(caption, scope.name),
            "wide": (width or 0) >= LARGE_WIDTH,
            "tiny": (width or MIN_WIDTH) < MIN_WIDTH,
            "levels_up": level,
            "pictures_before": log2(1 + (counts.total() if is_below else counts[False])),
            "in_a_gallery": any(picture in box for box in galleries),
            "opens_a_larger_one": PICTURE_FILE.search(href) is not None,
            "links_away": links_away,
            "furniture": not (is_slide or page.view.regions.is_content(picture)),
            "unseen": page.layout.style(picture).hidden > 0,
            "before_the_title": picture.index < scope.title_element.index,
            "width_filled_in": any(map(WIDTH_SLOT.search, picture.attrs.values())),
            "stated_too": picture_key(address) in stated,
        }
        counts[is_below] += not features["tiny"] and not links_away
        yield _shown(address, picture, features)


def _width(picture: Element) -> int | None:
    width = picture.attrs.get("width", "").removesuffix("px")
    return int(width) if width.isdecimal() and len(width) <= MAX_WIDTH_DIGITS else None


def find_gallery(scope: Scope) -> Iterator[Candidate]:
    """The main picture with the others of its markup, and with the others of its box."""
    if (main := scope.winner("image")) is None or scope.kind != PAGE:
        return
    document = scope.page.document
    groups = [
        ([document.resolve(one.text) for one in product.item.values("image")], "stated")
        for product in scope.stated
    ]
    shown = [one for one in scope.candidates["image"] if one.method != "markup"]
    flaws = ("links_away", "called_an_ornament", "furniture")
    own = [one for one in shown if not any(map(one.features.get, flaws))]
    groups.append(([one.value for one in own if one.features["in_a_gallery"]], "pictured"))
    for addresses, feature in groups:
        by_key = {picture_key(main.value): main.value}
        for address in filter(None, addresses):
            by_key.setdefault(picture_key(address), address)
        if len(by_key) > 1:
            features = {feature: 1.0, "length": log2(len(by_key))}
            gallery = list(by_key.values())[:MAX_GALLERY]
            yield Candidate("images", gallery, main.text, main.element, features, None, main.method)
