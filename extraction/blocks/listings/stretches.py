"""Stretches of sibling elements, groups of like ones, and a survey that sizes them up at once."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

from extraction.blocks.listings.price_tags import is_price_label, is_price_tag, words_beside
from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.blocks.prices import Price, Prices
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.images import backdrops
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
# The share of a group's members that gives it a trait. Sold-out entries often show no price.
MIN_SHARES = {PICTURE: 0.5, LINK: 0.5, TITLE: 0.5, PRICE: 0.3}
# So few blocks may be alike by chance.
FEW = 4
# So many members are enough to judge a group by.
SAMPLE = 24
START = attrgetter("start")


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
    return element.tag, _first_name(element.attrs.get("class", ""))


def _first_name(names: str) -> str:
    return names.lstrip().partition(" ")[0]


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
        self.layout, self.prices = layout, prices
        self.price_tags = [price for price in prices.all if is_price_tag(price)]
        self._price_runs = [price.figure.index for price in self.price_tags]
        self._pictures = _pictures(layout.document)
        self._links = [link.index for link in layout.document.all("a") if leads_on(link)]
        self._shapes = _shapes(layout)
        runs, size = layout.runs, layout.default.size
        self._lengths = [0, *accumulate(self._run_lengths())]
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
        length, first, last = self.length(start, end), elements[0].index, elements[-1].end
        pictured = bisect_left(self._pictures, last) > bisect_left(self._pictures, first)
        around = self.layout.runs[start].link if start < end else None
        linked = bisect_left(self._links, last) > bisect_left(self._links, first)
        traits = (
            PICTURE * pictured
            | LINK * (linked or (around is not None and leads_on(around)))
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


def _pictures(document: Document) -> list[int]:
    """The places of the elements that show a picture: images, and boxes with one behind them."""
    return sorted(one.index for one in (*document.all("img"), *backdrops(document)))


def _shapes(layout: Layout) -> list[int]:
    """By element index, the kinds of element inside it."""
    document = layout.document
    elements = [one for one in document.subtree(document.body) if one.tag not in UNSEEN_TAGS]
    written = [(one.tag, one.attrs.get("class", "")) for one in elements]
    looks, copies = {}, Counter[tuple[str, str]]()
    for (tag, names), count in Counter(written).items():
        look = looks[tag, names] = tag, _first_name(names)
        copies[look] += count
    # A class that one element has, such as "price-17", names no kind.
    kinds = {key: look for key, look in looks.items() if look[1] and copies[look] > 1}
    shapes = [0] * len(document.elements)
    bits: dict[tuple[str, ...], int] = {}
    for element, key in zip(reversed(elements), reversed(written), strict=True):
        parent = element.parent or element
        kind = kinds.get(key) or (element.tag, "", parent.tag)
        bit = bits.get(kind) or bits.setdefault(kind, 1 << len(bits) % SHAPE_BITS)
        shapes[parent.index] |= shapes[element.index] | bit
    return shapes


@dataclass(eq=False)
class Group:
    """Stretches of like look, in page order."""

    members: list[Stretch]

    @cached_property
    def traits(self) -> int:
        """The bits of what enough of its members hold."""
        return sum(trait for trait, share in MIN_SHARES.items() if self.share(trait) >= share)

    @cached_property
    def length(self) -> int:
        return sum(map(attrgetter("length"), self.members))

    @cached_property
    def element(self) -> Element:
        first = self.members[0].elements[0]
        return (first.parent or first).common_ancestor(self.members[-1].elements[-1])

    @property
    def usual(self) -> Stretch:
        """The middle member, which stands for all: the first and last are often odd."""
        return self.members[len(self.members) // 2]

    def count(self, trait: int) -> int:
        return sum(count for traits, count in self._tally.items() if traits & trait)

    def share(self, trait: int) -> float:
        return self.count(trait) / len(self.members)

    def holder_of(self, run: int) -> Stretch | None:
        """The member that holds the run at this place in `Layout.runs`."""
        member = self.members[bisect_right(self.members, run, key=START) - 1]
        return member if member.start <= run < member.end else None

    def hosts_of(self, inner: "Group") -> list[Stretch]:
        """The members that hold any of the other group's."""
        starts = inner.members
        first = max(0, bisect_right(self.members, starts[0].start, key=START) - 1)
        last = bisect_right(self.members, starts[-1].start, key=START)
        return [
            one
            for one in self.members[first:last]
            if bisect_left(starts, one.start, key=START) < bisect_left(starts, one.end, key=START)
        ]

    def resembles(self, other: "Group") -> bool:
        pairs = ((self.usual, other.usual), (self.members[0], other.members[0]))
        return any(are_alike(*pair) for pair in pairs)

    @cached_property
    def _tally(self) -> Counter[int]:
        return Counter(map(attrgetter("traits"), self.members))


def group_of(members: Iterable[Stretch]) -> Group:
    return Group(sorted(members, key=START))


def mostly(verdicts: Iterable[object]) -> bool:
    """Whether more than half of them hold."""
    return sum(1 if verdict else -1 for verdict in verdicts) > 0
