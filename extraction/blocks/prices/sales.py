"""Sums that go in pairs: a price and the one that it replaces, or one with tax and one without."""

import re
from decimal import Decimal

from extraction.blocks.prices.model import Price, Prices, Role
from extraction.values.characters import has_letter
from extraction.vocabulary import fold, phrases

# A price is seldom cut to less than this share of what it was.
DEEPEST_CUT = Decimal("0.1")
# The two stand within this many runs of each other: a badge may come between.
PAIR_RUNS = 6
# Where each sum has its label and its remarks, they stand further apart.
LABELLED_PAIR_RUNS = 2 * PAIR_RUNS
# No country adds more than this.
HIGHEST_TAX = Decimal("1.3")
# A percentage, or a count in brackets, which says nothing of the sum before it.
ASIDE = re.compile(r"[^a-z%]*%|\(\d+ \w+\)")


def neighbours(prices: Prices, price: Price, reach: int) -> list[Price]:
    """The other shown sums in the same currency within `reach` runs, the nearest first."""
    start, end = price.runs[0].index, price.runs[-1].index
    near = [
        other
        for other in prices.between(start - reach, end + reach + 1)
        if other is not price and not other.hidden and other.currency in (price.currency, None)
    ]
    return sorted(near, key=lambda one: max(start - one.runs[-1].index, one.runs[0].index - end))


def is_undercut(prices: Prices, price: Price, reach: int) -> bool:
    """Whether a lower price for the same thing stands within `reach` runs."""
    return any(
        one.is_asked and one.amount < price.amount and not one.is_of_something_else
        for one in neighbours(prices, price, reach)
    )


def plain_partner(prices: Prices, price: Price) -> Price | None:
    """The other sum of a sale that shows two bare ones, as when its stylesheet is missing."""
    if price.role is not Role.CURRENT or price.high:
        return None
    near = [one for one in neighbours(prices, price, PAIR_RUNS) if one.role is Role.CURRENT]
    for other in near[:2]:
        first, second = sorted((price, other), key=lambda one: one.runs[0].index)
        thirds = (_is_third(one, first, second) for one in near)
        if are_a_bare_pair(first, second) and not any(thirds):
            return other
    return None


def are_a_bare_pair(first: Price, second: Price) -> bool:
    """Two sums of one order, with no word between them or after them."""
    low, high = sorted((first.amount, second.amount))
    is_range = first.high or second.high
    if is_range or first.unit != second.unit or not high * DEEPEST_CUT <= low < high:
        return False
    # "You save" or "20% off" after the two only confirms that they are a sale.
    rest = fold(second.after)
    is_saving = ASIDE.match(rest) or phrases("prices", "saving").starts(rest.lstrip("("))
    remark = "" if is_saving or second.tax_included else second.after
    is_adjacent = second.line.index - first.runs[-1].line.index <= 1
    return is_adjacent and not has_letter(first.after + second.before + remark)


def _is_third(price: Price, first: Price, second: Price) -> bool:
    """With another bare sum next to them in their box, the two are part of a column."""
    if price.amount in (first.amount, second.amount) or has_letter(price.before + price.after):
        return False
    is_next = first.line.index - 1 <= price.line.index <= second.line.index + 1
    return is_next and price.element in first.element.common_ancestor(second.element)


def is_sold_by_measure(prices: Prices, price: Price) -> bool:
    """A price by the metre or the ton is the price, unless it is given to compare another by."""
    if price.role is not Role.UNIT or price.before or price.hidden:
        return False
    near = neighbours(prices, price, LABELLED_PAIR_RUNS)
    return not any(one.role is Role.CURRENT and not one.is_of_something_else for one in near)


def differ_by_tax(net: Price, gross: Price) -> bool:
    return net.amount < gross.amount <= net.amount * HIGHEST_TAX
