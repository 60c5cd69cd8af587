"""The typed values of a catalogue's cells. What could be misread is refused, not guessed."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from crawler.spreadsheets import Cell
from extraction.sdom.finders.product_values import MONEY_TERMS, type_term
from extraction.values import locales
from extraction.values.codes import GTIN_LENGTHS, is_gtin
from extraction.values.context import Conventions
from extraction.values.currencies import find_currency
from extraction.values.money import find_money
from extraction.values.numbers import NUMBER, lone_mark, plain
from extraction.values.stock import IN_STOCK, OUT_OF_STOCK, stock_from_markup
from extraction.vocabulary import fold, phrases

Fields = dict[str, Any]

CODES = ("sku", "gtin", "mpn")
NOTHING = re.compile(r"[\W_]*|#?n/?a|nan|null|none", re.IGNORECASE)
SCIENTIFIC = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# What a program's arithmetic leaves, as in 12.300000000000001 or 1.2345E+03.
LONG_FRACTION = re.compile(r"\d{1,18}[.,]\d{7,}|\d[.,]\d+E[+-]0?\d", re.IGNORECASE)
# Beside a sum: a sign or a unit, in a few characters. Not a formula, an error, a minus or a share.
BEFORE_A_SUM = re.compile(r"[^\d=#(\-−–]{0,12}")
AFTER_A_SUM = re.compile(r"(?:[.,:]-+)?[^\d%\-−–)]{0,24}|.{0,5}(?:/|per |[-–~] ?\D{0,3}\d).*")
DECIMALS = re.compile(r"([.,])(?:\d{1,2}|\d{4,})$|^0([.,])|\d[.,' ]\d{3}([.,])(?<!\d{4}.)\d{1,2}$")
WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


class Unreadable(Exception):
    """Says why, after the words "the price '…'"."""


def decimal_mark(sums: Iterable[Cell]) -> str | None:
    """The mark that these sums show to begin decimals, if they agree on one."""
    marks = set()
    for cell in sums:
        number = NUMBER.search(plain(cell.text))
        if number and not cell.is_number and (found := DECIMALS.search(number[0])):
            marks.add(found[found.lastindex or 0])
    return marks.pop() if len(marks) == 1 else None


def read_cell(term: str, cell: Cell, label: str, conventions: Conventions) -> Fields:
    """The fields that the cell gives: none if it does not fit its term, several for a price."""
    if term in ("url", "image"):
        address = cell.link or cell.text
        return {term: address} if WEB_ADDRESS.fullmatch(address) else {}
    if NOTHING.fullmatch(cell.text):
        return {}
    if term in MONEY_TERMS:
        return _money(term, cell, label, conventions)
    if term in CODES:
        return _code(term, cell.text)
    if term == "availability" and (state := _stated_stock(cell.text)):
        return {term: state}
    if term == "currency":
        return {term: _currency(plain(cell.text), conventions)}
    text = cell.text if term == "description" else " ".join(cell.text.split())
    return type_term(
        term, text.removesuffix(".0") if "quantity" in term else text, label, conventions
    )


def _money(term: str, cell: Cell, label: str, conventions: Conventions) -> Fields:
    text = plain(cell.text)
    if LONG_FRACTION.fullmatch(text):
        cell = cell._replace(is_number=True)
        text = f"{round(Decimal(text.replace(',', '.')), 4).normalize():f}"
    if phrases("prices", "on_request").search(fold(text)):
        return {}
    number = NUMBER.search(text)
    if not (
        number
        and BEFORE_A_SUM.fullmatch(text, 0, number.start())
        and AFTER_A_SUM.fullmatch(text, number.end())
    ):
        raise Unreadable("is not a sum of money")
    if cell.is_number:
        shown = find_currency(cell.number_format.replace("[$", "["), conventions)
        fields = type_term(term, text, label, conventions.counted_in(shown or conventions.currency))
        return fields | {term: text} if fields else {}
    fields = type_term(term, text, label, conventions)
    if not (text.isascii() or find_money(text, conventions) or fields.get("unit")):
        raise Unreadable(
            "has a sign that is no currency's: if the file shows another, give its encoding, as in "
            "--encoding windows-1252"
        )
    if lone_mark(number[0]) and not conventions.shown_mark:
        currency = fields.get("currency")
        if not currency or locales.cash_decimals(currency):
            raise Unreadable(
                "may have three decimals or be in thousands, and no other price shows which: "
                "say how numbers are written, as in --locale de or --locale en"
            )
    return fields


def _currency(text: str, conventions: Conventions) -> str:
    if (code := text.upper().rstrip(".")) in locales.currency_codes():
        return code
    if found := find_currency(text, conventions):
        return found
    raise Unreadable("is unknown: give its ISO 4217 code, like EUR")


def _code(term: str, text: str) -> Fields:
    if SCIENTIFIC.fullmatch(text):
        raise Unreadable(
            "has lost its digits, as a spreadsheet took it for a number: format the column as "
            "text and fill it in again"
        )
    if term != "gtin":
        return {term: text}
    digits = re.sub(r"\.0$|[ '-]", "", plain(text))
    # A spreadsheet drops the zeros with which it begins.
    length = next((length for length in GTIN_LENGTHS if length >= len(digits)), 0)
    is_whole = len(digits) >= length - 2 and is_gtin(digits.zfill(length))
    return {term: digits.zfill(length)} if is_whole else {}


def _stated_stock(text: str) -> str | None:
    if phrases("described", "yes").is_all_of(fold(text)):
        return IN_STOCK
    return (
        OUT_OF_STOCK
        if phrases("described", "no").is_all_of(fold(text))
        else stock_from_markup(text)
    )
