"""The separate things that an entry says: a badge, a brand, a name, a blurb."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from extraction.blocks.listings.price_tags import is_price_label, is_price_tag, words_beside
from extraction.blocks.listings.stretches import look_of
from extraction.blocks.measures import element_of
from extraction.blocks.prices import Price, Prices, Role
from extraction.html.element import HEADINGS, Element
from extraction.visual.areas import Run
from extraction.visual.layout import join_runs
from extraction.visual.text import COLONS
from extraction.vocabulary import fold, phrases

CONTROLS = frozenset({"button", "input", "option", "select", "label"})
EMPHASES = frozenset({"b", "strong", "em", "i", "font", "span", "mark", "sup", "sub", "u"})
# How far above its text a heading or a button may stand.
MAX_DEPTH = 4
MAX_TRIMMING_LENGTH = 30
MIN_WORDS_LENGTH = 6


@dataclass(slots=True, eq=False)
class Piece:
    runs: list[Run]
    heading: Element | None
    text: str = ""

    @property
    def element(self) -> Element:
        return element_of(self.runs)


def find_pieces(runs: Sequence[Run], prices: Prices) -> list[Piece]:
    """The shown text, less prices and controls, in the pieces that belong together."""
    priced = {
        run: price
        for price in reversed(prices.among(runs))
        if is_price_tag(price) or price.role in (Role.SAVING, Role.INSTALMENT, Role.TOTAL)
        for run in price.runs
    }
    pieces: list[Piece] = []
    is_open = False
    for run in runs:
        holder = _holder(run.element)
        if holder and holder.tag == "label" and run.link:
            holder = None
        if run.style.hidden or (holder and holder.tag in CONTROLS):
            continue
        if run in priced and not _is_in_name(run, priced[run], holder, len(priced) == 1):
            if words := words_beside(run, priced[run]):
                pieces.append(Piece([run], holder, words))
            is_open = False
        elif is_open and _continues(pieces[-1], run, holder):
            pieces[-1].runs.append(run)
        else:
            pieces.append(Piece([run], holder))
            is_open = not _is_badge(run)
    for piece in pieces:
        piece.text = piece.text or join_runs(piece.runs).strip("-–—|•·, ")
    return pieces


def _holder(element: Element | None) -> Element | None:
    """The heading or the control that an element is part of."""
    for _ in range(MAX_DEPTH):
        if element is None or element.tag in HEADINGS or element.tag in CONTROLS:
            return element
        element = element.parent
    return None


def _is_in_name(run: Run, price: Price, heading: Element | None, is_only_sum: bool) -> bool:
    """A sum among the words of a link or heading is part of the name, unless it is the only one."""
    has_words = len(run.text) > len(price.text) + len(price.label or "") + MIN_WORDS_LENGTH
    closes_as_the_price = is_only_sum and run.text.endswith(price.text)
    return bool(heading or run.link) and has_words and not closes_as_the_price


@lru_cache(maxsize=1024)
def names_nothing(text: str) -> bool:
    """Buttons, badges and "More details" are on every card."""
    if len(text) > MAX_TRIMMING_LENGTH:
        return False
    folded = fold(text).strip("»›>→+ ")
    is_trimming = any(
        phrases("listings", name).is_all_of(folded) for name in ("trimming", "onward")
    )
    return is_trimming or (text.endswith(COLONS) and is_price_label(text))


def _is_badge(run: Run) -> bool:
    return run.element.tag != "a" and names_nothing(run.text)


def _continues(piece: Piece, run: Run, heading: Element | None) -> bool:
    last = piece.runs[-1]
    if run.link is not last.link or heading is not piece.heading:
        return False
    if heading:
        return not (run.element is not last.element and _is_badge(run))
    first = piece.runs[0].element
    if run.line is not last.line:
        return run.element is first and (run.link is first or first.tag in ("b", "strong"))
    if run.link is None and run.style.bold != last.style.bold:
        return False
    is_within = run.element in first and run.element.tag in EMPHASES
    return first in run.element or ((is_within or _are_words(last, run)) and not _is_badge(run))


def _are_words(one: Run, other: Run) -> bool:
    """A link's text may have an element for each word."""
    first, second = one.element, other.element
    are_twins = first.parent is second.parent and look_of(first) == look_of(second)
    is_spaced = other.space_before and " " not in one.text + other.text
    return other.link is not None and are_twins and is_spaced
