"""Choosing, among a page's numbers and cues, the one that leads further into its listing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from extraction.blocks.model import View
from extraction.discovery.anchors import Anchor, read_anchors
from extraction.discovery.model import Role
from extraction.discovery.numbering import number_of
from extraction.discovery.pagers.cues import Cue, cue_in, offers_to_go_on
from extraction.discovery.pagers.numbers import NumberRow, find_number_row
from extraction.discovery.pagers.steps import find_step
from extraction.discovery.roles import role_of
from extraction.discovery.series import differ_by_number, paging, same_series
from extraction.discovery.turns import Turns, read_turns
from extraction.html.urls import Address, address

ENDS_IN_NUMBER = re.compile(r"/\d{1,3}$")
MAX_OFFERS = 30
# How many elements may stand between a row of numbers and its arrow.
ARROW_REACH = 12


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
    near = _urls_near(row, anchors) if row else set()
    for cue, url in _offers(view, anchors, here, row):
        if url in pager.earlier:
            continue
        in_book = turns.is_book or bool(number_of(view.layout.document.title))
        is_chapter = in_book or _is_titled(url, anchors)
        is_arrow_of_row = url in near and cue < Cue.ONWARD
        if is_arrow_of_row or _continues(cue, address(url), here, role, is_chapter):
            pager.next_url = url
            return pager
    if role is Role.CATALOGUE and not row:
        pager.next_url = find_step(view, anchors, here)
    if role is Role.CATALOGUE and not (row or pager.next_url or paging(here).is_marked):
        pager.later = {one.url for one in anchors if _shows_all(one.address, here)}
    return pager


def _offers(
    view: View, anchors: list[Anchor], here: Address, row: NumberRow | None
) -> Iterator[tuple[Cue, str]]:
    """The cues that could lead further, the surest first."""
    for cue, url in sorted(offers_to_go_on(view, anchors, here), key=itemgetter(0))[:MAX_OFFERS]:
        # Some sites declare a next page even where their pager has ended.
        is_stale = row and cue is Cue.RELATION and all(one.url != url for one in anchors)
        # A menu's item or a tile may have an arrow beside its name.
        is_ornament = cue is Cue.ICON and _is_titled(url, anchors)
        if not (is_stale or is_ornament or address(url) == here or _goes_back(address(url), here)):
            yield cue, url


def _shows_all(place: Address, here: Address) -> bool:
    """Without a pager, `?view=all` is the only way to the rest."""
    added = [value.lower() for _, value in place.parameters_beyond(here)]
    return place.path == here.path and added == ["all"]


def _urls_near(row: NumberRow, anchors: list[Anchor]) -> set[str]:
    start, end = row.links[0][1].element.index, row.links[-1][1].element.end
    return {one.url for one in anchors if start <= one.element.index <= end + ARROW_REACH}


def _is_titled(url: str, anchors: list[Anchor]) -> bool:
    """A book also links to its next page by that page's title; a pager never does."""
    labels = (anchor.label for anchor in anchors if anchor.url == url)
    return any(
        label[:1].isalpha() and not (cue_in(label) or label[-1].isdigit()) for label in labels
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
