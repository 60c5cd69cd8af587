"""Finding each sum on a page once, ranges and labelled bare numbers among them."""

import re

from extraction.blocks.prices import wording
from extraction.blocks.prices.bare import find_bare_sum, find_drawn_sums, with_struck_numbers
from extraction.blocks.prices.currency import read_sums
from extraction.blocks.prices.model import Price, Prices
from extraction.blocks.prices.passages import Passage, find_passages
from extraction.blocks.prices.reductions import mark_reductions, mark_unreduced
from extraction.blocks.prices.roles import REACH, assign_roles
from extraction.values.context import Conventions, Options
from extraction.values.money import Money, bare_sum
from extraction.values.numbers import NUMBER
from extraction.visual.layout import Layout

RANGE_START = re.compile(r"(?<![\w.,])(\d[\d.,]*(?: \d{3}[\d.,]*)*) ?[-–—~至] ?$")
RANGE_END = re.compile(r" ?[-–~] ?(?=\d)")
# The ends of a range are of one order: "2 - 49 €" is a count and a price.
MAX_RANGE_RATIO = 10


def find_prices(layout: Layout, options: Options) -> Prices:
    passages = list(find_passages(layout))
    conventions, signed = read_sums(layout, passages, options)
    prices = []
    for passage, found in zip(passages, signed, strict=True):
        if sums := found or find_drawn_sums(layout, passage, conventions):
            sums = with_struck_numbers(passage, sums, conventions)
            prices += _signed_prices(passage, sums, conventions)
        elif bare := find_bare_sum(layout, passage, conventions):
            prices.append(_price(passage, bare[0], bare[0], 0, len(passage.text)))
            prices[-1].role = bare[1]
    assign_roles(layout, prices)
    found_prices = Prices(layout, conventions, prices)
    mark_reductions(found_prices)
    mark_unreduced(found_prices)
    return found_prices


def _signed_prices(passage: Passage, found: list[Money], conventions: Conventions) -> list[Price]:
    text = passage.text
    spans: list[tuple[Money, Money]] = []
    for money in found:
        if spans and spans[-1][0] is spans[-1][1] and _is_range(text, spans[-1][0], money):
            spans[-1] = (spans[-1][0], money)
        else:
            spans.append((money, money))
    if len(found) == 1:
        spans = [_with_unsigned_end(text, found[0], conventions)]
    ends = [0, *(high.end for _, high in spans)]
    starts = [*(low.start for low, _ in spans[1:]), len(text)]
    return [
        _price(passage, low, high, since, until)
        for (low, high), since, until in zip(spans, ends, starts, strict=False)
    ]


def _is_range(text: str, low: Money, high: Money) -> bool:
    between = text[low.end : high.start].strip().lower()
    is_rising = 0 < low.amount < high.amount and low.currency == high.currency
    return is_rising and between in wording.words("until").all


def _with_unsigned_end(text: str, money: Money, conventions: Conventions) -> tuple[Money, Money]:
    """The ends of `10–20 €` or `$10–20`; both are the sum itself when it is no range."""
    low = high = money
    if text[money.start].isdigit():
        opening = RANGE_START.search(text, max(0, money.start - REACH), money.start)
        if opening and (number := NUMBER.fullmatch(text, *opening.span(1))):
            low = bare_sum(text, number, conventions.counted_in(money.currency))
    elif dash := RANGE_END.match(text, money.end):
        number = NUMBER.match(text, dash.end())
        if number and "%" not in text[number.end() : number.end() + 2]:
            high = bare_sum(text, number, conventions.counted_in(money.currency))
    is_range = low.amount < high.amount <= low.amount * MAX_RANGE_RATIO
    return (low, high) if is_range else (money, money)


def _price(passage: Passage, low: Money, high: Money, since: int, until: int) -> Price:
    runs, shown = passage.locate(low.start, high.end)
    price = Price(low.amount, low.currency, shown, runs)
    price.basis, price.possible = low.basis, low.possible
    price.high = high.amount if high is not low else None
    price.before = passage.text[passage.after_link(since, low.start) : low.start].lstrip()
    # A dash that stands apart is no minus sign.
    price.before = price.before.rstrip(" \t-–—") if price.before[-1:] == " " else price.before
    price.after = passage.text[high.end : until].strip()
    return price
