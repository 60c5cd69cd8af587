"""A book's own directions: "Up", "Previous" and "Next"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from extraction.discovery.anchors import Anchor, label_of, target_of
from extraction.html.element import Element
from extraction.html.urls import address
from extraction.visual.layout import Layout
from extraction.vocabulary import phrases

BY_RELATION = {
    "up": "up",
    "parent": "up",
    "prev": "preceding",
    "previous": "preceding",
    "next": "following",
}
BY_ACCESS_KEY = {"u": "up", "p": "preceding", "n": "following"}
ICON_NAME = re.compile(rf"(?:^|/)({'|'.join(BY_RELATION)})\.\w+$")
DIRECTIONS = ("up", "preceding", "following")
MAX_CAPTION_LENGTH = 24
# A bar of directions at the top of a page lies within so many runs.
OPENING_RUNS = 40


@dataclass(slots=True)
class Turns:
    up: str | None = None
    preceding: str | None = None
    following: str | None = None

    @property
    def has_neighbours(self) -> bool:
        return self.preceding is not None or self.following is not None

    @property
    def is_book(self) -> bool:
        """A listing turns pages too, but only a book also leads up."""
        return self.up is not None and self.has_neighbours


def read_turns(layout: Layout, anchors: list[Anchor]) -> Turns:
    """Markup is believed first and a list's item last, since a chapter may be called "Next"."""
    document = layout.document
    here = address(document.url or "")
    said = [(_declared(anchor.element), anchor.url) for anchor in anchors]
    said += [
        (way, target_of(document, link.attrs.get("href")) or "")
        for link in document.all("link")
        if (way := _declared(link))
    ]
    worded = [(way, anchor) for anchor in anchors if (way := _worded(layout, anchor))]
    worded.sort(key=lambda pair: pair[1].element.closest("li") is not None)
    said += [(way, anchor.url) for way, anchor in worded]
    found: dict[str, str] = {}
    for direction, url in said:
        if direction and url and address(url) != here and address(url).host == here.host:
            found.setdefault(direction, url)
    return Turns(**found)


def direction_of(layout: Layout, anchor: Anchor) -> str | None:
    return _declared(anchor.element) or _worded(layout, anchor)


def _declared(link: Element) -> str | None:
    attrs = link.attrs
    if "rel" not in attrs and "accesskey" not in attrs:
        return None
    ways = (BY_RELATION[one] for one in attrs.get("rel", "").lower().split() if one in BY_RELATION)
    return next(ways, BY_ACCESS_KEY.get(attrs.get("accesskey", "").lower()))


def _worded(layout: Layout, anchor: Anchor) -> str | None:
    """Where the link turns to by its own words, its icon or tooltip, or the caption before it."""
    if way := _direction_called(anchor.label.partition(":")[0]):
        # An index may have an entry called "next"; it leads into the middle of a page.
        is_entry = anchor.has_fragment and anchor.runs and anchor.runs[0].index > OPENING_RUNS
        return None if is_entry else way
    if not anchor.runs:
        image = layout.document.first("img", anchor.element)
        icon = ICON_NAME.search(image.attrs.get("src", "").lower()) if image else None
        return BY_RELATION[icon[1]] if icon else None
    if not anchor.label and len(anchor.text) == 1:
        # A lone arrow explains itself: "Next section in reading order".
        ways = (way for way in DIRECTIONS if phrases("navigation", way).starts(anchor.tooltip))
        return next(ways, None)
    first = anchor.runs[0]
    if len(anchor.runs) > 1 and anchor.runs[1].line is not first.line:
        return _direction_called(label_of(first.text))
    caption = layout.runs[first.index - 1]
    if caption.link is None and caption.text.endswith((":", "：")) and caption.line is first.line:
        return _direction_called(label_of(caption.text[-MAX_CAPTION_LENGTH:].strip(", ")))
    return None


def says_home(anchor: Anchor) -> bool:
    attrs = anchor.element.attrs
    if attrs.get("rel") in ("home", "start", "top") or attrs.get("accesskey") == "h":
        return True
    return anchor.label in phrases("navigation", "home").all and not anchor.has_fragment


@lru_cache(maxsize=8192)
def _direction_called(label: str) -> str | None:
    if len(label) > MAX_CAPTION_LENGTH:
        return None
    return next((way for way in DIRECTIONS if label in phrases("navigation", way).all), None)
