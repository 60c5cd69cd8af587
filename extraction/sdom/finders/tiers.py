"""Prices that fall with the quantity, and the least that one may order."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from extraction.blocks.prices import Price, Role
from extraction.html.element import Element
from extraction.sdom.candidate import Candidate
from extraction.sdom.scope import Scope
from extraction.values.money import format_amount
from extraction.values.numbers import NUMBER, parse_count
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

TIER_ROLES = (Role.CURRENT, Role.NET, Role.UNIT, Role.UNSIGNED)
MAX_QUANTITY_LENGTH = 40
MAX_QUANTITY_DIGITS = 6
MAX_SUMS = 60
# The tiers of one scale stand within this many lines of each other.
MAX_TIER_GAP = 5
# A scale that begins under this share of the price is one of postage or of instalments.
MIN_SHARE = Decimal("0.4")
PERCENTAGE = re.compile(r"\d ?%")
COUNT_ONLY = re.compile(r"\d[\d,.]*")


class Tier(NamedTuple):
    quantity: int
    price: Price
    # Whether its wording says that the number is a quantity.
    is_explicit: bool


def find_tiers(scope: Scope) -> Iterator[Candidate]:
    """The first scale among the product's sums."""
    own = set(scope.own_lines)
    sums = [one for one in scope.sums if one.line in own][:MAX_SUMS]
    shown = [one for one in sums if one.role in TIER_ROLES and not one.hidden]
    for tiers in (*_scales(_in_rows(scope, shown)), *_scales(_in_columns(scope, shown))):
        if _is_scale(scope, tiers):
            listed = [
                {"min_quantity": tier.quantity, "price": format_amount(tier.price.amount)}
                for tier in tiers
            ]
            yield Candidate(
                "price_tiers", listed, tiers[0].price.text, _holder(tiers), {"scale": 1}
            )
            return


def _holder(tiers: list[Tier]) -> Element:
    first = tiers[0].price.line.element
    return first.common_ancestor(tiers[-1].price.element)


def _in_rows(scope: Scope, sums: list[Price]) -> Iterator[Tier]:
    """Each sum's quantity is on its own line, or on the line above or below."""
    lines, priced = scope.page.layout.lines, {price.line for price in sums}
    inline = [_tier(price.before, price) or _tier(price.after, price) for price in sums]
    if any(tier and tier.is_explicit for tier in inline):
        yield from filter(None, inline)
        return
    for price in sums:
        place = price.line.index
        beside = [one for one in lines[max(place - 1, 0) : place + 2 : 2] if one not in priced]
        nearest = max(beside, key=lambda line: _shared_depth(line, price), default=None)
        if nearest and (tier := _tier(nearest.text, price)):
            yield tier


def _shared_depth(line: Line, price: Price) -> int:
    return line.element.common_ancestor(price.element).index


def _in_columns(scope: Scope, sums: list[Price]) -> Iterator[Tier]:
    """A row of quantities above a row of prices."""
    for row, found in groupby(sums, lambda price: price.element.closest("tr")):
        prices = list(found)
        above = row.parent.parent if row and row.parent else None
        rows = scope.page.layout.document.all("tr", above) if above and prices[1:] else []
        if row in rows[1:3]:
            cells = rows[0].children[-len(prices) :]
            tiers = (
                _tier(scope.page.layout.text(cell), one)
                for cell, one in zip(cells, prices, strict=False)
            )
            yield from filter(None, tiers)


def _tier(text: str, price: Price) -> Tier | None:
    folded = fold(text)
    number = NUMBER.search(folded) if len(folded) <= MAX_QUANTITY_LENGTH else None
    if not number or PERCENTAGE.match(folded, number.end() - 1):
        return None
    before, after = folded[: number.start()].strip(" (:"), folded[number.end() :]
    quantity = parse_count(number[0]) or 0
    at_least = phrases("offers", "at_least")
    if phrases("offers", "up_to").is_all_of(before):
        return Tier(1, price, True)
    noun = after.strip(" :").partition(" ")[0].rstrip(".s")
    if noun in phrases("prices", "measure").all and not price.unit:
        return None
    if at_least.search(before) or at_least.search(after) or _range().match(after):
        return Tier(quantity, price, True)
    is_count = not before and (
        COUNT_ONLY.fullmatch(folded) or noun in phrases("prices", "piece").all
    )
    return Tier(quantity, price, False) if is_count else None


@cache
def _range() -> re.Pattern[str]:
    """What follows the first quantity of "10-49" or "10 to 49"."""
    joints = "|".join(map(re.escape, sorted(phrases("offers", "quantity_range").all)))
    return re.compile(rf" ?(?:{joints}) ?\d")


def _scales(tiers: Iterator[Tier]) -> Iterator[list[Tier]]:
    """Stretches of tiers that stand together and whose quantities rise."""
    scale: list[Tier] = []
    for tier in tiers:
        if scale and tier.quantity == scale[-1].quantity:
            continue
        if scale and (
            tier.quantity < scale[-1].quantity
            or tier.price.line.index - scale[-1].price.line.index > MAX_TIER_GAP
        ):
            yield scale
            scale = []
        scale.append(tier)
    if scale:
        yield scale


def _is_scale(scope: Scope, tiers: list[Tier]) -> bool:
    """Whether the price falls as the quantity rises. If it rises too, they are sizes to choose."""
    if not all(low.price.amount > high.price.amount for low, high in pairwise(tiers)):
        return False
    if (price := scope.winner("price")) is None:
        return bool(tiers[1:])
    asked, first = Decimal(price.value), tiers[0]
    if first.price.amount < asked * MIN_SHARE:
        return False
    is_a_break = first.is_explicit and first.quantity > 1 and first.price.amount < asked
    return bool(tiers[1:]) or is_a_break


def find_min_quantity(scope: Scope) -> Iterator[Candidate]:
    """The least that the order form takes."""
    field_names = phrases("offers", "quantity_field").all
    for element in scope.elements:
        least = element.attrs.get("min", "") if element.tag == "input" else ""
        is_count = least.isdecimal() and len(least) <= MAX_QUANTITY_DIGITS
        name = element.attrs.get("name", "").lower() if is_count else ""
        if is_count and int(least) > 1 and any(word in name for word in field_names):
            features = {"in_the_order_form": 1.0}
            yield Candidate("min_quantity", int(least), least, element, features, method="markup")
