"""The subject of a page."""

from dataclasses import dataclass, field

from extraction.blocks.prices import Price
from extraction.blocks.subject.cards import Cards
from extraction.blocks.subject.surroundings import Surroundings
from extraction.html.element import Element
from extraction.html.markup import Item
from extraction.visual.areas import Line

# From this strength on, a page with no listing is about one thing on offer.
OFFERED = 0.5


@dataclass(frozen=True, slots=True)
class Candidate:
    """A sum that might be the subject's price, and the signals that speak for or against it."""

    price: Price
    score: float
    signals: dict[str, float]


@dataclass(slots=True, eq=False, kw_only=True)
class Subject:
    title: str
    element: Element
    line: Line = field(repr=False)
    # The smallest element that holds the title, the price and the button.
    block: Element
    # The best first; `price` is the first if that is good enough.
    candidates: list[Candidate] = field(repr=False)
    price: Price | None
    # What one presses to buy it.
    button: Element | None
    # How many such buttons the page has, those of other products included.
    button_count: int
    # The markup's products that go by its name.
    stated: list[Item] = field(repr=False)
    # Those, then its offers that stand outside any product, then Open Graph.
    claims: list[Item] = field(repr=False)
    # From 0 to 1: how surely it is one thing on offer.
    strength: float = 0.0
    around: Surroundings = field(repr=False)
    # The boxes of other products.
    cards: Cards = field(repr=False)

    @property
    def is_offer(self) -> bool:
        return self.strength >= OFFERED
