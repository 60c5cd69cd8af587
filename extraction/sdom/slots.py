"""Naming a place in a template, and the template itself, so that both survive optional blocks."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from zlib import crc32

from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.html.element import Element
from extraction.schemas.labels import label_key
from extraction.sdom.candidate import Candidate
from extraction.vocabulary import fold

PATH_STEPS = 4
# Later class names tell of the thing or its state: `product sale instock`.
STEADY_CLASSES = 1
SHAPE_SIZE = 128
# Pages this much alike are of one template.
SAME_TEMPLATE = 0.5
DIGITS = re.compile(r"\d+")
# The hashes of a page's building blocks, in order.
Shape = list[int]


@lru_cache(maxsize=8192)
def _step(tag: str, classes: str) -> str:
    return ".".join([tag, *DIGITS.sub("", classes).split()[:STEADY_CLASSES]])


def path_of(element: Element) -> str:
    steps: list[str] = []
    holder: Element | None = element
    while holder is not None and holder.tag != "body" and len(steps) < PATH_STEPS:
        steps.append(_step(holder.tag, holder.attrs.get("class", "")))
        holder = holder.parent
    return "/".join(reversed(steps))


def name_slots(candidates: Iterable[Candidate], prefix: str = "") -> None:
    """By label and path. Those that share both are told apart by their order."""
    seen: dict[str, int] = {}
    earlier: dict[Element, str] = {}
    for one in candidates:
        label = DIGITS.sub("", label_key(fold(one.label))) if one.label else ""
        place = "markup" if one.method == "markup" else ""
        slot = f"{prefix}{place}{label}@{path_of(one.place)}"
        if isinstance(one.source, list) and earlier.get(one.place) == slot:
            # A heading less its badge stands where the whole heading does.
            slot += "~"
        earlier[one.place] = slot
        count = seen[slot] = seen.get(slot, -1) + 1
        one.slot = f"{slot}#{count}" if count else slot


def shape_of(view: View) -> Shape:
    """A sample of what the page's own content is built of: each element with its parent."""
    region_of, body = view.regions.by_index, view.layout.document.body
    pairs = set()
    for element in view.layout.document.subtree(body):
        if region_of[element.index] is Region.CONTENT and (parent := element.parent):
            attrs, above = element.attrs, parent.attrs
            pairs.add((parent.tag, above.get("class", ""), element.tag, attrs.get("class", "")))
    return sorted({_hash(*pair) for pair in pairs})[:SHAPE_SIZE]


@lru_cache(maxsize=8192)
def _hash(parent: str, its_classes: str, tag: str, classes: str) -> int:
    return crc32(f"{_step(parent, its_classes)}>{_step(tag, classes)}".encode()) >> 12


def resemblance(one: Collection[int], other: Collection[int]) -> float:
    """The share of building blocks that two pages have in common, from 0 to 1."""
    if not one or not other:
        return 0.0
    # A full sample says nothing of the hashes above its last.
    limit = min(max(each) if len(each) == SHAPE_SIZE else 2**32 for each in (one, other))
    ours, theirs = {h for h in one if h <= limit}, {h for h in other if h <= limit}
    return len(ours & theirs) / len(ours | theirs)
