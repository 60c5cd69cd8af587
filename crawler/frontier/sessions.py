"""Recognising a session id under any name, in the query or in the path.

A session id rides on most of a page's links, wherever they lead, and the same address comes with
more than one of them. The id of a thing does neither.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from crawler.frontier.parameters import CONTENT, MAYBE_SESSIONS, is_token
from crawler.frontier.url import Url
from extraction.html.urls import ADDRESSES_CACHED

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


class _Carrier(NamedTuple):
    link: Url
    text: str
    value: str


class Sessions:
    """The places in a site's addresses that hold a session id."""

    def __init__(self) -> None:
        self.slots: set[Slot] = set()
        self._first_values: dict[tuple[Slot, str], str] = {}

    def observe(self, links: Sequence[tuple[Url, str]], meaningful: set[Slot]) -> None:
        """Learn from one page's links to its own site, each with its text."""
        carried: dict[Slot, list[_Carrier]] = defaultdict(list)
        for link, text in links:
            for slot, value in _candidates(link):
                carried[slot].append(_Carrier(link, text, value))
        for slot, carriers in carried.items():
            if slot not in self.slots and self._is_session(slot, carriers, len(links)):
                self.slots.add(slot)
        self.slots -= meaningful

    def remove(self, url: Url) -> Url:
        """The address less its session id."""
        for slot, _ in _candidates(url) if self.slots else ():
            if slot in self.slots:
                url = without(url, slot)
        return url

    def _is_session(self, slot: Slot, carriers: list[_Carrier], links: int) -> bool:
        if len(carriers) < LEAST_SHARE_OF_LINKS * links:
            return False
        values = [carrier.value for carrier in carriers]
        rests = [without(carrier.link, slot).normal for carrier in carriers]
        addresses = len(set(rests))
        if addresses < LEAST_ADDRESSES or len(rests) > MOST_LINKS_AN_ADDRESS * addresses:
            return False
        if isinstance(slot, int) or slot in MARKERS or all(map(is_token, values)):
            return self._variations(slot, rests, values) > 0
        # Short values, such as a counter's, could be ids; but a link of one text keeps its id.
        named = [f"{rest} {one.text}" for rest, one in zip(rests, carriers, strict=True)]
        is_always_new = len(set(values)) == links
        return is_always_new and self._variations(slot, named, values) >= LEAST_ADDRESSES

    def _variations(self, slot: Slot, names: list[str], values: list[str]) -> int:
        """How many came with another value before. A signature, or a shop's id, never does."""
        varied = set()
        for name, value in zip(names, values, strict=True):
            if self._first_values.get((slot, name), value) != value:
                varied.add(name)
            elif len(self._first_values) < ADDRESSES_REMEMBERED:
                self._first_values[slot, name] = value
        return len(varied)


@lru_cache(maxsize=ADDRESSES_CACHED)
def rests_of(url: Url) -> tuple[tuple[Slot, Url], ...]:
    """Each part that could be a session id or an idle parameter, with the address less that."""
    slots: list[Slot] = [
        *url.names,
        *(slot for slot, _ in _candidates(url) if isinstance(slot, int)),
    ]
    return tuple((slot, without(url, slot)) for slot in slots)


def without(url: Url, slot: Slot) -> Url:
    if isinstance(slot, str):
        return url.without((slot,))
    parts = url.path.split("/")
    first = slot - 1 if parts[slot - 1].lower() in MARKERS else slot
    return url._replace(path="/".join(parts[:first] + parts[slot + 1 :]) or "/")


@lru_cache(maxsize=ADDRESSES_CACHED)
def _candidates(url: Url) -> tuple[tuple[Slot, str], ...]:
    in_query = [(name, value) for name, value, _ in url.query if name not in CONTENT]
    # The last part of a path names the page itself.
    directories = url.path.split("/")[1:-1][:SEGMENTS_SEARCHED]
    in_path = [
        (place, part)
        for place, part in enumerate(directories, start=1)
        if is_token(LEADING_MARKER.sub("", part))
    ]
    return (*in_query, *in_path)
