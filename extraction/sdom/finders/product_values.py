"""The values of the built-in product terms, in a text that is known to hold one."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from extraction.blocks.prices import wording
from extraction.values.codes import parse_code, parse_gtin, parse_isbn
from extraction.values.context import Conventions
from extraction.values.currencies import find_currency
from extraction.values.money import Money, bare_sum, find_money, format_amount, parse_money
from extraction.values.numbers import NUMBER, SCALES, parse_count, plain
from extraction.values.ratings import parse_rating
from extraction.values.stock import IN_STOCK, OUT_OF_STOCK, read_stock
from extraction.vocabulary import fold, phrases

Fields = dict[str, Any]
MONEY_TERMS = ("price", "regular_price", "net_price", "price_max")
STOCK_TERMS = ("availability", "stock_quantity")
# These are not read from one text: they are addresses, or lists.
COMPOSED_TERMS = ("url", "image", "images", "categories", "price_tiers", "variants")
EMPTY = re.compile(r"[\W_]*")
RANGE = re.compile(r" ?(?:[-–—~至]|to) ?\D{0,3}")
UNIT_START = re.compile(r"/|(?<!\w)(?=\w)|每")
# "12", "1,200+" or "5 pcs."
COUNT_OF_PIECES = re.compile(r"\d[\d,. ]*\+? ?[^\W\d]{0,4}\.?")


def type_term(term: str, text: str, label: str, conventions: Conventions) -> Fields:
    """The fields that the text gives: none when it does not fit, several for a price."""
    text = text.strip()
    if term in COMPOSED_TERMS or is_placeholder(text):
        return {}
    if term in MONEY_TERMS:
        fields = _money(term, plain(text), plain(label), conventions)
    elif term in STOCK_TERMS:
        fields = _stock(text, label)
    elif term == "currency":
        fields = {term: find_currency(text, conventions)}
    else:
        fields = {term: PARSERS.get(term, str)(text)}
    return {name: value for name, value in fields.items() if value is not None}


def is_placeholder(text: str) -> bool:
    """Whether a value says that it is empty: `__`, `--`, "n/a"."""
    return bool(EMPTY.fullmatch(text)) or phrases("listings", "no_value").is_all_of(fold(text))


def _money(term: str, text: str, label: str, conventions: Conventions) -> Fields:
    if phrases("prices", "on_request").search(fold(text)):
        return {}
    first = NUMBER.search(text)
    signed = find_money(text, conventions)
    headed = find_currency(label, conventions)
    local = conventions.counted_in(headed or conventions.currency)
    low = parse_money(text, local)
    if not first or not low or not low.amount:
        return {}
    if signed and first.end() <= low.start and RANGE.fullmatch(text, first.end(), low.start):
        low = bare_sum(text, first, local)
    currency = signed[0].currency if signed and not headed else low.currency
    scale = 1 if signed else next((SCALES[one] for one in label if one in "万萬"), 1)
    fields: Fields = {term: _scaled(low.amount, scale), "currency": currency}
    if term == "price":
        high = _upper_end(text, low, local)
        fields["price_max"] = _scaled(high.amount, scale) if high else None
        fields["unit"] = _unit(text[(high or low).end :]) or _unit(label)
        fields["tax_included"] = wording.states_tax(fold(f"{label} {text}"))
    return fields


def _scaled(amount: Decimal, scale: int) -> str:
    return format_amount((amount * scale).normalize() if scale > 1 else amount)


def _upper_end(text: str, low: Money, conventions: Conventions) -> Money | None:
    number = NUMBER.search(text, low.end)
    if not number or not RANGE.fullmatch(text, low.end, number.start()):
        return None
    high = bare_sum(text, number, conventions)
    return high if high.amount > low.amount else None


def _unit(text: str) -> str | None:
    folded = fold(text)
    found = (wording.unit_after(folded[start.start() :]) for start in UNIT_START.finditer(folded))
    return next((unit.name for unit in found if unit), None)


def _stock(text: str, label: str) -> Fields:
    folded = fold(text)
    stock = read_stock(folded)
    if stock is None:
        stock = read_stock(f"{fold(label)}: {folded}")
        # Under the label "In stock", a figure is the count, whatever the label alone would say.
        if stock and stock.quantity is None and folded[0].isdigit():
            stock = None
    if stock:
        return {"availability": stock.availability, "stock_quantity": stock.quantity}
    count = parse_count(folded) if COUNT_OF_PIECES.fullmatch(folded) else None
    if count is None:
        return {}
    return {"availability": IN_STOCK if count else OUT_OF_STOCK, "stock_quantity": count}


def _yes_or_no(text: str) -> bool | None:
    folded = fold(text)
    if phrases("offers", "yes").is_all_of(folded):
        return True
    return False if phrases("offers", "negation").is_all_of(folded) else wording.states_tax(folded)


def _leading_count(text: str) -> int | None:
    return parse_count(text) if text.lstrip("(≥> ")[:1].isdigit() else None


PARSERS: dict[str, Callable[[str], Any]] = {
    "sku": parse_code,
    "mpn": parse_code,
    "gtin": lambda text: parse_gtin(text) or parse_isbn(text),
    "rating": parse_rating,
    "review_count": _leading_count,
    "min_quantity": parse_count,
    "tax_included": _yes_or_no,
}
