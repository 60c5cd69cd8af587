"""A sum as a reader meets it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum

from extraction.blocks.measures import element_of
from extraction.html.element import Element
from extraction.values.characters import has_digit, has_letter
from extraction.values.context import Basis, Conventions
from extraction.visual.areas import Line, Run
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases


class Role(StrEnum):
    """What a sum is for. Each value completes "it is ..."."""

    CURRENT = "a price"
    FORMER = "a former or list price"
    NET = "a price before tax"
    UNIT = "a price by measure"
    RESTRICTED = "a price for some buyers only"
    UNSIGNED = "a number with no currency or label"
    MENTION = "mentioned in a sentence"
    INSTALMENT = "an instalment"
    SAVING = "a saving"
    DELIVERY = "a delivery cost or threshold"
    SURCHARGE = "a surcharge"
    TOTAL = "a basket's total, or zero"


# Each of these is what one pays, where nothing better is shown.
ASKING_ROLES = frozenset({Role.CURRENT, Role.NET, Role.UNIT})


@dataclass(slots=True, eq=False)
class Price:
    """A sum or a range of sums. `text` is as shown, and `runs` are those that show it."""

    amount: Decimal
    currency: str | None
    text: str
    runs: list[Run] = field(repr=False)
    # The words of its line on each side, as far as the neighbouring sums.
    before: str = ""
    after: str = ""
    role: Role = Role.CURRENT
    # The words that say what it is, from its own line or the one above.
    label: str | None = None
    # The upper end of a range.
    high: Decimal | None = None
    unit: str | None = None
    tax_included: bool | None = None
    # What its currency rests on, and all that its sign may mean.
    basis: Basis = Basis.SHARED_SIGN
    possible: tuple[str, ...] = ()

    @property
    def element(self) -> Element:
        return element_of(self.runs)

    @property
    def line(self) -> Line:
        return self.runs[0].line

    @property
    def hidden(self) -> bool:
        return self.runs[0].style.hidden > 0

    @property
    def struck(self) -> bool:
        return self.figure.style.struck

    @property
    def figure(self) -> Run:
        """The run with the whole part of the number, whose look is the price's."""
        if len(self.runs) == 1:
            return self.runs[0]
        return next((run for run in self.runs if has_digit(run.text)), self.runs[0])

    @property
    def has_remark(self) -> bool:
        """Whether the words beside it give its unit or its tax."""
        return self.unit is not None or self.tax_included is not None

    @property
    def stray_length(self) -> int:
        """How many characters on its line are neither its label nor its tax or unit."""
        return (0 if self.label else len(self.before)) + (0 if self.has_remark else len(self.after))

    @property
    def is_of_something_else(self) -> bool:
        """Whether words that are no label of a price lead up to it: "Spare filter £4"."""
        if self.label or not has_letter(self.before):
            return False
        return not phrases("listings", "starting").is_all_of(fold(self.before))

    @property
    def is_asked(self) -> bool:
        """Whether it is shown, and could be what something costs."""
        return self.role in ASKING_ROLES and not self.hidden


@dataclass(eq=False, repr=False)
class Prices:
    """A page's sums in reading order, hidden ones included."""

    layout: Layout
    conventions: Conventions
    all: list[Price]

    def __post_init__(self) -> None:
        self._starts = [price.runs[0].index for price in self.all]

    def between(self, start: int, end: int) -> list[Price]:
        """Those that begin in `layout.runs[start:end]`."""
        return self.all[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def count(self, element: Element) -> int:
        """How many lie in the element, without listing them."""
        start, end = self.layout.run_starts[element.index], self.layout.run_ends[element.index]
        return bisect_left(self._starts, end) - bisect_left(self._starts, start)

    def within(self, element: Element) -> list[Price]:
        index = element.index
        return self.between(self.layout.run_starts[index], self.layout.run_ends[index])

    def among(self, runs: Sequence[Run]) -> list[Price]:
        """Those in a stretch of runs, such as a line's or an entry's."""
        return self.between(runs[0].index, runs[-1].index + 1) if runs else []
