"""Addresses that differ only in which page of a listing they show."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.html.urls import ADDRESSES_CACHED, Address
from extraction.vocabulary import phrases

# These count entries or name a place in the list, so they tell no page's number.
OFFSET_NAMES = frozenset(
    {"start", "offset", "from", "skip", "limitstart", "startindex", "first", "after", "cursor"}
)
NAME_WORD = re.compile(r"[a-z]+")
DIGITS = re.compile(r"\d+")
CLOSING_NUMBER = re.compile(r"[-_/,.]\d{1,5}$")
MAX_DIGITS = 7
# A listing may count a few that it does not show.
FOUND_SHARE = 0.9


class Paging(NamedTuple):
    # The address with its paging taken out.
    series: Address
    is_marked: bool
    number: int | None


@lru_cache(maxsize=ADDRESSES_CACHED)
def paging(place: Address) -> Paging:
    """Read `?page=2`, `?start=40`, `/page/2` and `-p2.html`."""
    stem = place.stem
    for pair in sorted(place.parameters):
        name, value = pair[0].lower(), pair[1]
        counts_pages = names_a_page(name) and value.isdecimal() and len(value) <= MAX_DIGITS
        if counts_pages or name in OFFSET_NAMES:
            series = Address(place.host, stem, place.parameters - {pair})
            return Paging(series, True, int(value) if counts_pages else None)
    if found := _page_in_path().search(stem):
        path = stem[: found.start()].removesuffix("/index") + stem[found.end() :]
        return Paging(place._replace(path=path), True, int(found[1]))
    return Paging(place._replace(path=stem), False, None)


def same_series(one: Address, other: Address) -> bool:
    """Whether both show pages of one listing, though one may spell out more parameters."""
    first, second = paging(one).series, paging(other).series
    if first.path != second.path:
        return False
    return not (first.parameters_beyond(second) and second.parameters_beyond(first))


def differ_by_number(one: Address, other: Address) -> bool:
    """Whether the two are alike but for their numbers: `/list`, `/list/2` and `/list/3`."""
    return _shape(one) == _shape(other)


def _shape(place: Address) -> tuple[str, frozenset[tuple[str, str]]]:
    path = CLOSING_NUMBER.sub("", place.stem).removesuffix("/index")
    worded = frozenset(pair for pair in place.parameters if not DIGITS.search(pair[1]))
    return DIGITS.sub("", path).removesuffix("/index"), worded


def names_a_page(name: str) -> bool:
    words, known = NAME_WORD.findall(name), phrases("pagers", "page").all
    if "".join(words) in known:
        return True
    return len(words) > 1 and words[-1] == "page" and "per" not in words


@cache
def _page_in_path() -> re.Pattern[str]:
    words = "|".join(sorted(word for word in phrases("pagers", "page").all if len(word) > 1))
    # A bare `/p/12` is a product, so the lone letter counts only when it touches its number.
    return re.compile(rf"[-_/,.](?:(?:{words})[-_/=:]?|p)(\d{{1,5}})(?=/|$)", re.IGNORECASE)
