"""The page on which a listing continues."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from extraction.blocks.model import View
from extraction.discovery.addresses import Address, address
from extraction.discovery.anchors import Anchor, label_of, names_of, read_anchors, target_of
from extraction.discovery.model import Role
from extraction.discovery.numbering import number_of
from extraction.discovery.page_numbers import NumberRow, find_number_row
from extraction.discovery.roles import role_of
from extraction.discovery.series import differ_by_number, paging, same_series
from extraction.discovery.turns import Turns, read_turns
from extraction.html.document import Document
from extraction.vocabulary import phrases

ARROWS = frozenset(">›→▶►▸❯⟩〉➔➜⟶＞") | {"->", "-->"}
# Beside a single arrow, a double one leads to the last page.
DOUBLE_ARROWS = frozenset({"»", ">>", "≫", "》", "››", "⇒"})
NAMED_NEXT = re.compile(r"next|load-?_?more")
ADDRESS_ATTRIBUTE = re.compile(r"data-(?:.*-)?(?:url|href|next|link)(?:-.*)?|formaction")
ENDS_IN_NUMBER = re.compile(r"/\d{1,3}$")
MAX_LABEL_LENGTH = 40
MAX_OFFERS = 30
# How many elements may stand between a row of numbers and its arrow.
ARROW_REACH = 12


class Cue(IntEnum):
    """How a link says that it leads on. The lowest is believed first."""

    WORD = 1
    RELATION = 2
    MORE = 3
    ARROW = 4
    NAME = 5
    DOUBLE_ARROW = 6
    ONWARD = 7
    ADDRESS = 8


@dataclass(slots=True)
class Pager:
    next_url: str | None = None
    # The addresses of the numbered pages after this one, and of those before it.
    later: set[str] = field(default_factory=set)
    earlier: set[str] = field(default_factory=set)


def next_page(view: View) -> str | None:
    """The listing's next page."""
    if view.kind == "detail":
        return None
    anchors = read_anchors(view)
    return read_pager(view, anchors, read_turns(view.layout, anchors)).next_url


def read_pager(view: View, anchors: list[Anchor], turns: Turns) -> Pager:
    role = role_of(view, turns)
    if role is Role.DETAIL:
        return Pager()
    here = address(view.layout.document.url or "")
    anchors = [one for one in anchors if not here.host or one.address.host == here.host]
    row = find_number_row(view, anchors, here)
    pager = Pager()
    if row:
        pager.later = {link.url for number, link in row.links if number > row.current}
        pager.earlier = {link.url for number, link in row.links if number <= row.current}
        if successor := row.successor:
            pager.next_url = successor.url
            return pager
    offers = sorted(_offers(view, anchors, here), key=lambda offer: offer[0])[:MAX_OFFERS]
    near = _urls_near(row, anchors) if row else set()
    in_book = turns.is_book or bool(offers and number_of(view.layout.document.title))
    shown = {anchor.url for anchor in anchors}
    for cue, url in offers:
        if row and cue is Cue.RELATION and url not in shown:
            # Some sites declare a next page even where their pager has ended.
            continue
        place = address(url)
        if place == here or url in pager.earlier or _goes_back(place, here):
            continue
        if (url in near and cue < Cue.ONWARD) or _continues(
            cue, place, here, role, in_book or _is_titled(url, anchors)
        ):
            pager.next_url = url
            break
    return pager


def _offers(view: View, anchors: list[Anchor], here: Address) -> Iterator[tuple[Cue, str]]:
    document = view.layout.document
    for anchor in anchors:
        if (cue := _cue_of(document, anchor, here)) and not _is_spent(anchor):
            yield cue, anchor.url
    for link in document.all("link"):
        if link.attrs.get("rel", "").lower() == "next" and (
            url := target_of(document, link.attrs.get("href"))
        ):
            yield Cue.RELATION, url
    yield from _buttons(view)


def _cue_of(document: Document, anchor: Anchor, here: Address) -> Cue | None:
    attrs = anchor.element.attrs
    if len(anchor.label) > MAX_LABEL_LENGTH:
        return None
    if cue := _cue_in(anchor.label) or _cue_in(anchor.tooltip):
        return cue
    if "next" in attrs.get("rel", "").lower():
        return Cue.RELATION
    if anchor.text in ARROWS:
        return Cue.ARROW
    if anchor.text in DOUBLE_ARROWS:
        return Cue.DOUBLE_ARROW
    if not any(map(str.isalnum, anchor.label)) and _is_named_next(document, anchor):
        return Cue.NAME
    there, now = paging(anchor.address), paging(here)
    is_titled = anchor.label[:1].isalpha() and not anchor.label[-1].isdigit()
    return Cue.ADDRESS if there.number == (now.number or 1) + 1 and not is_titled else None


def _cue_in(label: str) -> Cue | None:
    if not label:
        return None
    if label in phrases("pagers", "next").all:
        return Cue.WORD
    if label in phrases("pagers", "more").all:
        return Cue.MORE
    return Cue.ONWARD if phrases("pagers", "onward").starts(label) else None


def _is_named_next(document: Document, anchor: Anchor) -> bool:
    """An icon's purpose shows only in the names that the markup gives it."""
    holders = [anchor.element.parent or anchor.element, *document.subtree(anchor.element)[:3]]
    return any(NAMED_NEXT.search(names_of(one) + one.attrs.get("src", "")) for one in holders)


def _is_spent(anchor: Anchor) -> bool:
    """A last page may keep its "next", greyed out."""
    holders = (anchor.element, anchor.element.parent or anchor.element)
    return any(
        "disabled" in names_of(holder) or holder.attrs.get("aria-disabled") == "true"
        for holder in holders
    )


def _buttons(view: View) -> Iterator[tuple[Cue, str]]:
    """A button may hold the address from which its script loads more."""
    document = view.layout.document
    for element in (*document.all("button"), *document.all("a")):
        if element.attrs.get("href", "#")[:1] not in "#j" or "disabled" in element.attrs:
            continue
        for name, value in element.attrs.items():
            if not ADDRESS_ATTRIBUTE.fullmatch(name) or not set("/?") & set(value):
                continue
            cue = _cue_in(label_of(view.layout.text(element)))
            if cue and (url := target_of(document, value)):
                yield cue, url


def _urls_near(row: NumberRow, anchors: list[Anchor]) -> set[str]:
    start, end = row.links[0][1].element.index, row.links[-1][1].element.end
    return {one.url for one in anchors if start <= one.element.index <= end + ARROW_REACH}


def _is_titled(url: str, anchors: list[Anchor]) -> bool:
    """A book also links to its next page by that page's title; a pager never does."""
    labels = (anchor.label for anchor in anchors if anchor.url == url)
    return any(
        label[:1].isalpha() and not (_cue_in(label) or label[-1].isdigit()) for label in labels
    )


def _goes_back(place: Address, here: Address) -> bool:
    """On a blog, "next" may mean newer, and so an earlier page."""
    now = paging(here).number
    if now is None or not same_series(place, here):
        return False
    there = paging(place)
    return not there.is_marked or (there.number is not None and there.number <= now)


def _continues(cue: Cue, place: Address, here: Address, role: Role, in_book: bool) -> bool:
    """Whether the link leads further into this listing, and not to a book's next chapter."""
    is_paged = paging(place).is_marked
    if is_paged and (same_series(place, here) or not here.host):
        return True
    if cue is Cue.ADDRESS:
        return False
    if cue is Cue.MORE:
        return True
    if cue is Cue.ONWARD:
        return is_paged or (role is not Role.TEXT and _extends_query(place, here))
    if role is Role.CATALOGUE and (cue <= Cue.RELATION or differ_by_number(place, here)):
        return True
    if in_book:
        return False
    if is_paged or _extends_query(place, here):
        return True
    return differ_by_number(place, here) and (role is not Role.TEXT or _ends_in_number(place))


def _extends_query(place: Address, here: Address) -> bool:
    names = {name for name, _ in here.parameters}
    return place.path == here.path and any(name not in names for name, _ in place.parameters)


def _ends_in_number(place: Address) -> bool:
    return ENDS_IN_NUMBER.search(place.path) is not None
