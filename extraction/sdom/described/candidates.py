"""What could be a term's value, and the weights by which the best is chosen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from math import log2
from typing import Any

from extraction.html.element import Element
from extraction.records import Method
from extraction.schemas import Term
from extraction.sdom.described.page.wording import text_key


class Signal(Enum):
    """Why a reader would, or would not, take a text for the value: its weight, and its wording."""

    # How it was found.
    OVERRIDDEN = 100.0, "chosen by the override"
    QUERIED = 7.0, "matched by the query"
    STATED = 5.5, "stated in the markup"
    LABELLED = 5.0, "labelled"
    HEADED = 4.0, "under the term's name"
    LED_IN = 3.5, "after words that announce it"
    LOOSELY_LABELLED = 2.8, "under a label that holds a synonym"
    NAMED_IN_CODE = 2.0, "in an element or link named after the term"
    RECOGNISED = 2.0, "recognised without a label"
    MENTIONED = 1.2, "mentioned in a longer text"
    TITLED = 1.0, "mentioned in the page's title"
    LIKE_OTHERS = 1.5, "where the other entries have theirs"
    BYLINE = 1.0, "just beneath the title"
    # What speaks for it.
    CONFIRMED = 1.0, "found in another way too"
    ECHOES_TITLE = 1.0, "repeated in the page's title"
    WELL_SHAPED = 1.2, "shaped like such values"
    SAYS_WHAT_IT_IS = 0.8, "holds one of the term's labels"
    AMONG_FIRST_FACTS = 1.0, "among the first lines after the title"
    RESEMBLES_TITLE = 2.5, "made of the title's words"
    BESIDE_ADDRESS = 1.3, "just after a postal address"
    MAIN_PRICE = 1.3, "the page's main price"
    # What speaks against it.
    ILL_SHAPED = -1.5, "not shaped like such values"
    WRONG_CHARACTERS = -4.0, "a number for a name, or an address without one"
    OF_ANOTHER = -3.0, "under words that speak of something else"
    IN_FORM = -1.2, "in a form to fill in"
    OTHER_LABEL = -1.6, "under a label that means something else"
    PROSE = -2.5, "a paragraph"
    MENU_LIKE = -3.0, "its label is one of a row of like links or items"
    ONE_OF_MANY = -3.5, "one of many in a column or a menu"
    LABEL_REPEATS = -2.0, "under a label that many like blocks have"
    HIDDEN = -1.0, "hidden"
    IN_SIDEBAR = -0.8, "in a sidebar"
    IN_HEADER = -1.0, "in the header"
    APART_FROM_TITLE = -4.0, "in the site's header, where the title is not"
    IN_MENU = -2.5, "in a menu"
    OUTSIDE_CONTENT = -5.0, "in a footer or a block of other things"
    # A title's own signals.
    TITLE = 0.0, "a short text"
    PAGE_TITLE = 4.0, "the page's title"
    IN_PAGE_TITLE = 2.5, "part of the page's title"
    ONLY_PAGE_TITLE = 2.6, "shown only as the page's title"
    MAIN_HEADING = 2.0, "the main heading"
    HEADING = 1.0, "a heading"
    LARGEST = 1.5, "the largest text"
    MARKED = 0.7, "marked out"
    NAMED_AS_TITLE = 2.5, "labelled as the title"
    CODED_AS_TITLE = 2.5, "in an element named after the title"
    LEADS_VALUES = 1.2, "just above a value"
    LEADS_SEVERAL = 1.0, "just above several values"
    LEADS_ENTRY = 2.5, "the entry's first text"
    NAMES_ENTRY = 3.5, "where the list's entries have their names"
    LINKED = 2.0, "the entry's link"
    LINKS_AWAY = -1.5, "a link to another page"
    SECTION_NAME = -3.0, "the name of a part of the site"
    OTHER_VALUE = -3.0, "another term's value"
    OUTER_HEADING = -4.0, "above the heading with which the page's title begins"
    NOT_THE_HEADING = -9.0, "outside what the page's own heading is about"
    SITE_NAME = -4.4, "the site's own name"

    def __init__(self, weight: float, wording: str) -> None:
        self.weight = weight
        self.wording = wording

    # Signals are looked up for every line of a page, and an enum's own hash is slow.
    __hash__ = object.__hash__


def holding(conditions: Mapping[Signal, object]) -> list[Signal]:
    """The signals whose conditions are true."""
    return [signal for signal, holds in conditions.items() if holds]


# A candidate that scores less is no value.
MIN_SCORE = 0.5
# What each doubling of the distance from the title costs, from so many lines on.
DISTANCE_COST = 0.33
NEAR_LINES = 4
# A thing's facts follow its title far more often than they come before it.
ABOVE_TITLE_FACTOR = 4
# The most that a synonym loses by its place in the list, and the place at which it loses half.
LAST_SYNONYM_COST = 1.0
HALF_COST_RANK = 4


@dataclass(slots=True, eq=False, kw_only=True)
class Candidate:
    """A term's value as read in one place. That of a repeated term is a list."""

    term: Term
    value: Any
    shown: str
    element: Element
    # Its place in `Layout.lines`; None for what only the markup says.
    line: int | None
    # The first says how it was found.
    signals: list[Signal]
    label: str | None = None
    label_line: int | None = None
    rank: int = 0
    currency: str | None = None
    # Whether it is a cell of a table with several rows.
    is_in_column: bool = False
    link: Element | None = field(default=None, repr=False)

    @property
    def source(self) -> Signal:
        return self.signals[0]

    @property
    def items(self) -> list[Any]:
        return self.value if self.term.repeated else [self.value]

    @property
    def text(self) -> str:
        """The value, or its first item, as text."""
        return str(self.value[0] if isinstance(self.value, list) else self.value)

    @property
    def key(self) -> str:
        """The value, less what does not tell two values apart."""
        return text_key(self.text)

    @property
    def method(self) -> Method:
        if self.source is Signal.OVERRIDDEN:
            return "override"
        return "markup" if self.source is Signal.STATED else "query"

    def score(self, title_line: int | None = None) -> float:
        total = sum(signal.weight for signal in self.signals)
        total -= LAST_SYNONYM_COST * self.rank / (self.rank + HALF_COST_RANK)
        if title_line is None or self.line is None:
            return total
        distance = max(self.line - title_line, (title_line - self.line) * ABOVE_TITLE_FACTOR)
        return total - DISTANCE_COST * log2(1 + distance / NEAR_LINES)


def group_by_line(candidates: Iterable[Candidate]) -> defaultdict[int | None, list[Candidate]]:
    by_line: defaultdict[int | None, list[Candidate]] = defaultdict(list)
    for one in candidates:
        by_line[one.line].append(one)
    return by_line
