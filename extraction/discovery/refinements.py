"""Addresses that show the same goods again: narrowed, in another order, or grouped another way."""

from functools import lru_cache

from extraction.discovery.series import NAME_WORD, paging
from extraction.html.urls import ADDRESSES_CACHED, Address, address
from extraction.vocabulary import phrases


def refining_names(place: Address, here: Address) -> set[str]:
    """The parameters by which the address refines this page; none if it leads elsewhere."""
    if not place.parameters:
        return set()
    there, now = paging(place).series, paging(here).series
    if there.path != now.path:
        return set()
    added = {name for name, _ in there.parameters_beyond(now)}
    changed = {name for name, _ in now.parameters_beyond(there)}
    if not all(map(names_a_filter, changed)) or any(map(names_a_section, added)):
        return set()
    return added


@lru_cache(maxsize=ADDRESSES_CACHED)
def cuts_across(url: str) -> bool:
    """Whether the address is that of a tag's, a brand's or a search's listing: no category."""
    place = address(url)
    parts = [*place.path.split("/")[:-1], *(name for name, _ in place.parameters)]
    # A script may take the kind of page as a path in its query.
    parts += [part for _, value in place.parameters if "/" in value for part in value.split("/")]
    known = phrases("navigation", "cross_listing").all
    return any(known.intersection(NAME_WORD.findall(part.lower())) for part in parts)


def names_a_filter(name: str) -> bool:
    return not phrases("navigation", "filter_parameter").all.isdisjoint(_words(name))


def names_a_section(name: str) -> bool:
    is_section = not phrases("navigation", "section_parameter").all.isdisjoint(_words(name))
    return is_section and not names_a_filter(name)


def _words(name: str) -> list[str]:
    words = NAME_WORD.findall(name.lower())
    return [*words, "".join(words)]
