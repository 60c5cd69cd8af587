"""Roles that only the neighbouring sums can tell: whether a price has been reduced."""

import re
from decimal import Decimal
from itertools import pairwise

from extraction.blocks.prices.model import Price, Prices, Role
from extraction.blocks.prices.sales import (
    LABELLED_PAIR_RUNS,
    PAIR_RUNS,
    are_a_bare_pair,
    is_undercut,
)
from extraction.values.characters import has_digit, has_letter
from extraction.visual.layout import join_runs
from extraction.vocabulary import fold, phrases

PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)? ?%|%(\d\d?)(?![\d.,])")
# A badge with the percentage stands within this many runs of the two sums.
BADGE_RUNS = 3
# Shops round the percentage either way.
ROUNDING = 1
# A smaller cut is as often a reward for paying in cash, beside a price that still holds.
MIN_PERCENTAGE = 6


def mark_reductions(prices: Prices) -> None:
    """Of two neighbouring sums, the higher is the former price if their difference is shown."""
    shown = [price for price in prices.all if not price.hidden]
    for place, (first, second) in enumerate(pairwise(shown)):
        low, high = sorted((first, second), key=lambda price: price.amount)
        if not _may_be_a_sale(low, high) or not _are_neighbours(first, second):
            continue
        third = shown[place + 2] if place + 2 < len(shown) else None
        if third and _are_neighbours(second, third) and _is_saving(third, low, high):
            high.role, third.role = Role.FORMER, Role.SAVING
        elif shows_percentage(prices, first, second, 100 - 100 * low.amount / high.amount):
            high.role = Role.FORMER
            # What is reduced twice shows three sums.
            earlier = shown[place - 1] if place and high is first else high
            if earlier.amount > high.amount and are_a_bare_pair(earlier, high):
                earlier.role = Role.FORMER


def mark_unreduced(prices: Prices) -> None:
    """A "regular price" with no lower one beside it is simply the price."""
    usual = phrases("prices", "usual")
    lone = [
        price
        for price in prices.all
        if price.role is Role.FORMER
        and not price.struck
        and usual.is_all_of(fold(price.label or ""))
        and not is_undercut(prices, price, LABELLED_PAIR_RUNS)
    ]
    for price in lone:
        price.role = Role.CURRENT


def _may_be_a_sale(low: Price, high: Price) -> bool:
    """A lower sum with a condition to it, such as "Buy 3 for", is another offer."""
    if low.role is not Role.CURRENT or high.role not in (Role.CURRENT, Role.FORMER):
        return False
    is_conditional = not low.label and has_digit(low.before) and has_letter(low.before)
    is_alike = low.currency == high.currency and not (low.high or high.high)
    return is_alike and low.amount < high.amount and not is_conditional


def _are_neighbours(first: Price, second: Price) -> bool:
    return second.runs[0].index - first.runs[-1].index <= PAIR_RUNS


def _is_saving(price: Price, low: Price, high: Price) -> bool:
    """A bare sum may be the difference by chance, as in a column of 30, 20 and 10."""
    is_worded = price.role is Role.SAVING or bool(price.before or price.after)
    is_repeated = (price.before, price.after) == (low.before, low.after)
    is_column = price.role is not Role.SAVING and (is_repeated or bool(price.label))
    return is_worded and not is_column and price.amount == high.amount - low.amount


def shows_percentage(prices: Prices, first: Price, second: Price, cut: Decimal) -> bool:
    is_second_set_apart = has_letter(second.before) and not has_letter(first.before)
    if cut < MIN_PERCENTAGE or is_second_set_apart:
        return False
    start, end = max(first.runs[0].index - BADGE_RUNS, 0), second.runs[-1].index + BADGE_RUNS
    text = join_runs(prices.layout.runs[start : end + 1])
    return any(abs(int(one[1] or one[2]) - cut) <= ROUNDING for one in PERCENTAGE.finditer(text))
