"""Which of a page's sums is the price of its subject."""

from decimal import Decimal
from math import log2

from extraction.blocks.class_names import is_named
from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.blocks.prices import Price, Prices, Role
from extraction.blocks.prices.model import ASKING_ROLES
from extraction.blocks.prices.sales import (
    is_sold_by_measure,
    is_undercut,
    lower_of_pair,
    neighbours,
    with_tax,
)
from extraction.blocks.subject.buttons import Button
from extraction.blocks.subject.cards import Cards
from extraction.blocks.subject.model import Candidate
from extraction.blocks.subject.surroundings import Surroundings
from extraction.blocks.subject.title import NEAR_LINES, Title
from extraction.vocabulary import phrases

# What a sum starts with, by its role. One with any other role is never the price.
ROLE_WEIGHTS = {
    Role.CURRENT: 6.0,
    Role.NET: 4.0,
    Role.UNIT: 2.5,
    Role.UNSIGNED: 2.0,
    Role.FORMER: 2.0,
    Role.RESTRICTED: 2.0,
    Role.INSTALMENT: 1.0,
    Role.MENTION: 1.0,
}
OTHER_ROLE = -20.0
WEIGHTS = {
    "stated_in_markup": 3.0,
    "large": 2.5,
    "small": -1.0,
    "bold": 0.5,
    "labelled": 1.0,
    "named_a_price": 1.0,
    "named_former": -2.5,
    "beside_a_former_price": 1.0,
    "first_under_the_title": 1.5,
    "among_words": -1.5,
    "near_the_button": 1.5,
    # For each doubling of the distance.
    "far_from_the_title": -0.6,
    "apart_from_the_title": -0.3,
    "above_the_title": -1.0,
    "outside_the_content": -3.0,
    "in_a_link": -1.5,
    "in_another_product": -9.0,
    "struck_out": -20.0,
    "hidden": -20.0,
}
MIN_SCORE = 0.0
# Where there is a button to buy, there is a price too, however far a long page has pushed it.
MIN_SCORE_WITH_BUTTON = -2.0
# Below this score, a sum that the markup contradicts is likelier a stray than a new price.
MIN_SCORE_AGAINST_MARKUP = 2.0
STRAY_SHARE = Decimal("0.25")
# A sale's two sums stand within this many runs of each other.
SALE_RUNS = 8
# Only so many sums on each side of the title are weighed.
MAX_BEFORE, MAX_AFTER = 8, 40
# Hidden sums give way to shown ones, among the first so many.
MAX_AFTER_WITH_HIDDEN = 4 * MAX_AFTER
NEAR_BUTTON_LINES = 12
# Beyond a label and a remark, this many characters on its line make a sum part of a message.
WORDY = 40
# Class names bear on a sum from its own element and this many above it.
CLASS_LEVELS = 2


def weigh_prices(
    around: Surroundings, cards: Cards, title: Title, button: Button | None, stated: set[Decimal]
) -> list[Candidate]:
    """The sums near the title, the likeliest first. `stated` holds the prices in the markup."""
    prices, place = around.prices, title.line.runs[0].index
    before, after = prices.between(0, place), prices.between(place, len(around.layout.runs))
    after = sorted(after[:MAX_AFTER_WITH_HIDDEN], key=lambda price: price.hidden)[:MAX_AFTER]
    first = next((one for one in after if _is_first_offer(around, cards, one, title)), None)
    candidates = []
    for price in (*before[-MAX_BEFORE:], *after):
        signals = _look(around, price) | _place(around, cards, price, title, button)
        signals["stated_in_markup"] = price.amount in stated
        signals["first_under_the_title"] = price is first
        signals["hidden"] = price.runs[0].style.hidden > title.line.hidden
        weighed = {name: WEIGHTS[name] * value for name, value in signals.items() if value}
        score = ROLE_WEIGHTS.get(_effective_role(prices, price), OTHER_ROLE) + sum(weighed.values())
        candidates.append(Candidate(price, score, weighed))
    return sorted(candidates, key=lambda candidate: -candidate.score)


def choose_price(
    prices: Prices, candidates: list[Candidate], stated: set[Decimal], has_button: bool
) -> Price | None:
    """The best candidate, if it is good enough."""
    if not candidates:
        return None
    best = candidates[0]
    least = MIN_SCORE_WITH_BUTTON if has_button else MIN_SCORE
    if stated and best.price.amount not in stated and "first_under_the_title" not in best.signals:
        least = MIN_SCORE_AGAINST_MARKUP
    if stated and _is_a_stray(best.price, stated):
        return None
    if best.score < least or ("in_another_product" in best.signals and best.score < MIN_SCORE):
        return None
    return with_tax(prices, lower_of_pair(prices, best.price, stated))


def _effective_role(prices: Prices, price: Price) -> Role:
    return Role.CURRENT if is_sold_by_measure(prices, price) else price.role


def _is_a_stray(price: Price, stated: set[Decimal]) -> bool:
    """A fraction of the stated price, under words that name no price, is that of something else."""
    is_doubtful = price.role not in ASKING_ROLES or price.is_of_something_else
    return is_doubtful and price.amount < min(stated) * STRAY_SHARE


def _is_first_offer(around: Surroundings, cards: Cards, price: Price, title: Title) -> bool:
    """Of several offers, the price is that of the one shown first."""
    is_plain = (
        _effective_role(around.prices, price) is Role.CURRENT
        and not price.hidden
        and price.stray_length <= WORDY / 2
    )
    is_near = around.distance(title.line, price.line) <= 2 * NEAR_LINES
    return (
        is_plain
        and is_near
        and around.regions.is_content(price.element)
        and price.element not in cards
    )


def _look(around: Surroundings, price: Price) -> dict[str, float]:
    """A shop makes its price easy to find: large, bold, labelled, and on a line of its own."""
    style, usual = price.figure.style, around.layout.default
    growth = style.size / usual.size - 1 if usual.size else 0
    beside = neighbours(around.prices, price, SALE_RUNS)
    return {
        "large": min(max(growth, 0), 1),
        "small": growth < 0,
        "bold": style.bold,
        "labelled": price.role is Role.CURRENT and price.label is not None,
        "named_a_price": is_named(price.element, phrases("prices", "price_class"), CLASS_LEVELS),
        "named_former": is_named_former(price) and is_undercut(around.prices, price, SALE_RUNS),
        "beside_a_former_price": price.role is Role.CURRENT
        and any(one.role is Role.FORMER and one.amount > price.amount for one in beside[:1]),
        "among_words": min(price.stray_length / WORDY, 1),
        "struck_out": price.struck,
    }


def is_named_former(price: Price) -> bool:
    """Where the stylesheet that would strike a sum out is missing, its class name may tell."""
    return is_named(price.element, phrases("prices", "former_class"), 1)


def _place(
    around: Surroundings, cards: Cards, price: Price, title: Title, button: Button | None
) -> dict[str, float]:
    """The price stands just under the title or by the button, in one box with them."""
    element = price.element
    distance = around.distance(title.line, price.line)
    to_button = abs(around.distance(price.line, button.line)) if button else NEAR_BUTTON_LINES
    link = price.figure.link
    return {
        "far_from_the_title": log2(1 + abs(distance)),
        "apart_from_the_title": log2(1 + around.size(element.common_ancestor(title.element))),
        "above_the_title": distance < 0,
        "near_the_button": max(0, 1 - to_button / NEAR_BUTTON_LINES),
        "outside_the_content": not around.regions.is_content(element),
        "in_a_link": link is not None and not link.attrs["href"].startswith(SCRIPTED_LINKS),
        "in_another_product": around.is_foreign(element) or element in cards,
    }
