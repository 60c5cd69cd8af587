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
from extraction.html.element import Element
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

ARROWS = frozenset(">›→▶►▸❯⟩〉➔➜⟶＞") | {"->", "-->"}
# Beside a single arrow, a double one leads to the last page.
DOUBLE_ARROWS = frozenset({"»", ">>", "≫", "》", "››", "⇒"})
NAMED_NEXT = re.compile(r"next|load-?_?more|(?:angle|chevron|arrow|caret)[-_]?right")
ADDRESS_ATTRIBUTE = re.compile(r"data-(?:.*-)?(?:url|href|next|link)(?:-.*)?|formaction")
SCRIPTED_ADDRESS = re.compile(r"""location(?:\.href)?\s*=\s*["']([^"']+)["']\s*;?\s*$""")
RANGE = re.compile(r"(\d{1,6}) ?[-–] ?(\d{1,6})")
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
    if row and turns.is_book and not paging(row.links[-1][1].address).is_marked:
        # These are the numbers of chapters.
        row = None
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
    if role is Role.CATALOGUE and not (row or pager.next_url or paging(here).is_marked):
        pager.later = {one.url for one in anchors if _shows_all(one.address, here)}
    return pager


def _shows_all(place: Address, here: Address) -> bool:
    """Without a pager, `?view=all` is the only way to the rest."""
    added = [value.lower() for _, value in place.parameters_beyond(here)]
    return place.path == here.path and added == ["all"]


def _offers(view: View, anchors: list[Anchor], here: Address) -> Iterator[tuple[Cue, str]]:
    document = view.layout.document
    for anchor in anchors:
        cue = Cue.WORD if _is_next_range(view.layout, anchor) else _cue_of(document, anchor, here)
        if cue and not _is_spent(anchor.element):
            yield cue, anchor.url
    for link in document.all("link"):
        if link.attrs.get("rel", "").lower() == "next" and (
            url := target_of(document, link.attrs.get("href"))
        ):
            yield Cue.RELATION, url
    yield from _buttons(view.layout)
    for option in document.all("option"):
        value = option.attrs.get("value", "")
        url = target_of(document, value) if _is_address(value) else None
        if url and _is_one_on(address(url), here):
            yield Cue.ADDRESS, url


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
    if " " not in anchor.label and not anchor.label.isdigit() and _is_named_next(document, anchor):
        return Cue.NAME
    if not _is_one_on(anchor.address, here):
        return None
    # A blog calls its older entries the previous ones.
    is_titled = anchor.label[:1].isalpha() and not anchor.label[-1].isdigit()
    says_previous = phrases("pagers", "previous").starts(anchor.label)
    return Cue.ADDRESS if says_previous or not is_titled else None


def _is_one_on(place: Address, here: Address) -> bool:
    return paging(place).number == (paging(here).number or 1) + 1


def _is_next_range(layout: Layout, anchor: Anchor) -> bool:
    """It is "21-40", and follows a "1-20" that is no link."""
    if not anchor.runs or not (own := RANGE.fullmatch(anchor.label)):
        return False
    start = anchor.runs[0].index
    before = (run for run in layout.runs[max(0, start - 2) : start] if run.link is None)
    ranges = (RANGE.fullmatch(label_of(run.text)) for run in before)
    return any(shown and int(shown[2]) + 1 == int(own[1]) for shown in ranges)


def _cue_in(label: str) -> Cue | None:
    if not label:
        return None
    if label in phrases("pagers", "next").all:
        return Cue.WORD
    if label in phrases("pagers", "more").all:
        return Cue.MORE
    return Cue.ONWARD if phrases("pagers", "onward").starts(label) else None


def _is_named_next(document: Document, anchor: Anchor) -> bool:
    """The purpose of an icon, or of a word that we do not know, shows in the markup's names."""
    holders = [anchor.element.parent or anchor.element, *document.subtree(anchor.element)[:3]]
    return any(NAMED_NEXT.search(names_of(one) + one.attrs.get("src", "")) for one in holders)


def _is_spent(control: Element) -> bool:
    """A last page may keep its "next", greyed out."""
    holders = (control, control.parent or control)
    return "disabled" in control.attrs or any(
        "disabled" in names_of(holder) or holder.attrs.get("aria-disabled") == "true"
        for holder in holders
    )


def _buttons(layout: Layout) -> Iterator[tuple[Cue, str]]:
    """A button may hold the address to which its script goes, or from which it loads more."""
    for run in layout.runs:
        is_linked = run.link is not None and run.link.attrs["href"][:1] not in "#j"
        if is_linked or len(run.text) > MAX_LABEL_LENGTH:
            continue
        button = run.element.closest("a", "button") or run.element
        for held in _addresses_in(button):
            cue, url = _cue_in(label_of(run.text)), target_of(layout.document, held)
            if cue and url and not _is_spent(button):
                yield cue, url


def _addresses_in(button: Element) -> Iterator[str]:
    for name, value in button.attrs.items():
        if name == "onclick" and (found := SCRIPTED_ADDRESS.search(value)):
            yield found[1]
        elif ADDRESS_ATTRIBUTE.fullmatch(name) and _is_address(value):
            yield value


def _is_address(value: str) -> bool:
    return "/" in value or "?" in value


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
    is_paged, is_renumbered = paging(place).is_marked, differ_by_number(place, here)
    if is_paged and (same_series(place, here) or not here.host):
        return True
    if cue is Cue.ADDRESS:
        return False
    if cue is Cue.MORE:
        return True
    if cue is Cue.ONWARD:
        is_further = _extends_query(place, here) or (place.path == here.path and is_renumbered)
        return is_paged or (role is not Role.TEXT and is_further)
    if role is Role.CATALOGUE and (cue <= Cue.RELATION or is_renumbered):
        return True
    if in_book:
        return False
    if is_paged or _extends_query(place, here):
        return True
    if role is Role.TEXT:
        return is_renumbered and _ends_in_number(place)
    return is_renumbered or (place.lies_beneath(here) and place.path[-1].isdigit())


def _extends_query(place: Address, here: Address) -> bool:
    names = {name for name, _ in here.parameters}
    return place.path == here.path and any(name not in names for name, _ in place.parameters)


def _ends_in_number(place: Address) -> bool:
    return ENDS_IN_NUMBER.search(place.path) is not None
