"""Stretches of sibling elements, and a survey that tells what any of them holds without a walk."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from extraction.blocks.listings.price_tags import is_price_label, is_price_tag, words_beside
from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.blocks.prices import Price, Prices
from extraction.html.element import Element
from extraction.values.characters import without_colon
from extraction.visual.layout import Layout

# What a stretch may hold, as bits.
PICTURE, LINK, PRICE, TITLE = 1, 2, 4, 8
CARD = PICTURE | LINK | PRICE
TEASER = PICTURE | LINK | TITLE
# Fewer characters than this, beside the price, name nothing.
MIN_NAME_LENGTH = 2
# A shape is a set of bits, one for each kind of element inside. Rare kinds may share a bit.
SHAPE_BITS = 1021
# Shapes are alike when they share this much of what either has...
MIN_LIKENESS = 0.5
# ...or bear one class name and share this much of what the smaller has.
MIN_OVERLAP = 0.65
# Counted as shared by any two shapes, so that one element does not decide between tiny ones.
GRACE = 1
# A shape with no more kinds of element than this overlaps with any other.
TINY_SHAPE = 1
# How much more text one card may have than another, in runs.
MAX_SIZE_RATIO = 4
UNSEEN_TAGS = frozenset({"script", "style", "br", "meta", "link"})


@dataclass(slots=True, eq=False)
class Stretch:
    """Neighbouring siblings, whose text is `layout.runs[start:end]`."""

    elements: list[Element]
    start: int
    end: int
    # A bit for each kind of element inside it.
    shape: int
    # Which of PICTURE, LINK, PRICE and TITLE it holds.
    traits: int
    # The characters that it shows, prices aside.
    length: int

    @property
    def is_rich(self) -> bool:
        """More than a word or a link: it could be an entry."""
        has_parts = self.end - self.start > 1 or self.traits & (PICTURE | PRICE)
        return bool(has_parts) and (self.length >= MIN_NAME_LENGTH or self.traits & PRICE > 0)


def look_of(element: Element) -> tuple[str, str]:
    """The tag and first class name; later names tell states, such as "odd" or "on-sale"."""
    names = element.attrs.get("class")
    return element.tag, names.lstrip().partition(" ")[0] if names else ""


def are_alike(one: Stretch, other: Stretch) -> bool:
    """Whether they are built of much the same kinds of element. One class name asks for less."""
    first, second = one.elements[0], other.elements[0]
    if first.tag != second.tag and len(one.elements) == 1:
        return False
    shared = (one.shape & other.shape).bit_count() + GRACE
    if shared >= MIN_LIKENESS * ((one.shape | other.shape).bit_count() + GRACE):
        return True
    smaller = min(one.shape.bit_count(), other.shape.bit_count()) + GRACE
    look = look_of(first)
    if look != look_of(second) or smaller <= TINY_SHAPE + GRACE:
        return False
    if one.traits & other.traits & TEASER == TEASER and is_of_a_size(one, other):
        return shared >= MIN_LIKENESS * smaller
    return (bool(look[1]) or look[0] in ("li", "article")) and shared >= MIN_OVERLAP * smaller


def is_of_a_size(one: Stretch, other: Stretch) -> bool:
    small, large = sorted((one.end - one.start, other.end - other.start))
    return large <= MAX_SIZE_RATIO * small


class Survey:
    """Running totals over a page, from which any stretch is sized up at once."""

    def __init__(self, layout: Layout, prices: Prices) -> None:
        self.layout = layout
        self.price_tags = [price for price in prices.all if is_price_tag(price)]
        self._price_runs = [price.figure.index for price in self.price_tags]
        self._pictures = [picture.index for picture in layout.document.all("img")]
        self._shapes = _shapes(layout)
        runs, size = layout.runs, layout.default.size
        self._lengths = [0, *accumulate(self._run_lengths())]
        self._links = [0, *accumulate(bool(run.link and leads_on(run.link)) for run in runs)]
        marked = [run.style.bold or run.style.size > size for run in runs]
        for run in self._price_runs:
            marked[run] = False
        self._titles = [0, *accumulate(marked)]

    def of(self, element: Element) -> Stretch:
        index = element.index
        return self.between([element], self.layout.run_starts[index], self.layout.run_ends[index])

    def between(self, elements: list[Element], start: int, end: int) -> Stretch:
        shape = 0
        for element in elements:
            shape |= self._shapes[element.index]
        length, pictures = self.length(start, end), self._pictures
        pictures_before = bisect_left(pictures, elements[0].index)
        pictured = bisect_left(pictures, elements[-1].end) > pictures_before
        traits = (
            PICTURE * pictured
            | LINK * (self._links[end] > self._links[start])
            | TITLE * (self._titles[end] > self._titles[start])
        )
        if (length >= MIN_NAME_LENGTH or pictured) and self.count_prices(start, end):
            traits |= PRICE
        return Stretch(elements, start, end, shape, traits, length)

    def length(self, start: int, end: int) -> int:
        return self._lengths[end] - self._lengths[start]

    def count_prices(self, start: int, end: int) -> int:
        return bisect_left(self._price_runs, end) - bisect_left(self._price_runs, start)

    def prices_of(self, stretch: Stretch) -> list[Price]:
        first = bisect_left(self._price_runs, stretch.start)
        return self.price_tags[first : first + self.count_prices(stretch.start, stretch.end)]

    def _run_lengths(self) -> list[int]:
        runs = self.layout.runs
        counts = [0 if run.style.hidden else len(run.text) for run in runs]
        for price in self.price_tags:
            for run in price.runs:
                counts[run.index] = min(counts[run.index], len(words_beside(run, price)))
            before = price.runs[0].index - 1
            if (
                price.label
                and without_colon(runs[before].text) == price.label
                and is_price_label(price.label)
            ):
                counts[before] = 0
        return counts


def leads_on(link: Element) -> bool:
    """Whether a link opens another page, rather than a part of this one, a script or a mail."""
    href = link.attrs.get("href", "").lstrip()
    return bool(href) and not href.startswith((*SCRIPTED_LINKS, "mailto:", "tel:"))


def _shapes(layout: Layout) -> list[int]:
    """By element index, the kinds of element inside it."""
    document = layout.document
    elements = [one for one in document.subtree(document.body) if one.tag not in UNSEEN_TAGS]
    looks = [look_of(one) if "class" in one.attrs else None for one in elements]
    copies = Counter(looks)
    shapes = [0] * len(document.elements)
    bits: dict[tuple[str, ...], int] = {}
    for element, look in zip(reversed(elements), reversed(looks), strict=True):
        parent = element.parent or element
        # A class that one element has, such as "price-17", names no kind.
        kind = look if look and look[1] and copies[look] > 1 else (element.tag, "", parent.tag)
        bit = bits.get(kind) or bits.setdefault(kind, 1 << len(bits) % SHAPE_BITS)
        shapes[parent.index] |= shapes[element.index] | bit
    return shapes
