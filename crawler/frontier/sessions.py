"""Recognising a session id under any name, in the query or in the path.

A session id rides on most of a page's links, wherever they lead, and the same address comes with
more than one of them. The id of a thing does neither.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from crawler.frontier.parameters import CONTENT, MAYBE_SESSIONS, is_token
from crawler.frontier.url import Url

# A parameter's name, or the number of a path segment.
Slot = str | int

LEAST_SHARE_OF_LINKS = 0.7
LEAST_ADDRESSES = 3
# A card's picture, title and button lead to one page; a list of things leads to many.
MOST_LINKS_AN_ADDRESS = 4
SEGMENTS_SEARCHED = 2
ADDRESSES_REMEMBERED = 500
# The word before the id in a path such as /s/8f3a9c01/kettles/.
MARKERS = MAYBE_SESSIONS | {"s", "sessionid", "sessid"}
LEADING_MARKER = re.compile(f"^(?:{'|'.join(sorted(MARKERS))})[-_=]")


class Sessions:
    """The places in a site's addresses that hold a session id."""

    def __init__(self) -> None:
        self.slots: set[Slot] = set()
        self._first_values: dict[tuple[Slot, str], str] = {}

    def observe(self, links: Sequence[Url], meaningful: set[Slot]) -> None:
        """Learn from one page's links to its own site."""
        carried: dict[Slot, list[tuple[Url, str]]] = defaultdict(list)
        for link in links:
            for slot, value in _tokens(link):
                carried[slot].append((link, value))
        for slot, carriers in carried.items():
            if slot in self.slots or len(carriers) < LEAST_SHARE_OF_LINKS * len(links):
                continue
            rests = [(without(link, slot).normal, value) for link, value in carriers]
            if _leads_everywhere(rests) and self._varies(slot, rests):
                self.slots.add(slot)
        self.slots -= meaningful

    def remove(self, url: Url) -> Url:
        """The address less its session id."""
        for slot, _ in _tokens(url) if self.slots else ():
            if slot in self.slots:
                url = without(url, slot)
        return url

    def _varies(self, slot: Slot, rests: list[tuple[str, str]]) -> bool:
        """A signature, or the id of a shop, is the same each time for one address."""
        if len(self._first_values) > ADDRESSES_REMEMBERED:
            return any(self._first_values.get((slot, rest), one) != one for rest, one in rests)
        return any(self._first_values.setdefault((slot, rest), one) != one for rest, one in rests)


@lru_cache(maxsize=4096)
def rests_of(url: Url) -> tuple[tuple[Slot, Url], ...]:
    """Each part that could be a session id or an idle parameter, with the address less that."""
    slots: list[Slot] = [*url.names, *(slot for slot, _ in _tokens(url) if isinstance(slot, int))]
    return tuple((slot, without(url, slot)) for slot in slots)


def without(url: Url, slot: Slot) -> Url:
    if isinstance(slot, str):
        return url.without((slot,))
    parts = url.path.split("/")
    first = slot - 1 if parts[slot - 1].lower() in MARKERS else slot
    return url._replace(path="/".join(parts[:first] + parts[slot + 1 :]) or "/")


@lru_cache(maxsize=4096)
def _tokens(url: Url) -> tuple[tuple[Slot, str], ...]:
    in_query = [
        (name, value)
        for name, value, _ in url.query
        if name in MARKERS or (name not in CONTENT and is_token(value))
    ]
    # The last part of a path names the page itself.
    directories = url.path.split("/")[1:-1][:SEGMENTS_SEARCHED]
    in_path = [
        (place, part)
        for place, part in enumerate(directories, start=1)
        if is_token(LEADING_MARKER.sub("", part))
    ]
    return (*in_query, *in_path)


def _leads_everywhere(rests: list[tuple[str, str]]) -> bool:
    addresses = len({rest for rest, _ in rests})
    return addresses >= LEAST_ADDRESSES and len(rests) <= MOST_LINKS_AN_ADDRESS * addresses
