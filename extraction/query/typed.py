"""Reading a value of a given type out of text."""

from collections.abc import Callable
from decimal import Decimal

from extraction.schemas import Term
from extraction.values.addresses import find_street
from extraction.values.characters import WORD_CHARACTER
from extraction.values.context import Conventions
from extraction.values.currencies import find_currency
from extraction.values.dates import find_date
from extraction.values.emails import find_email
from extraction.values.found import Found
from extraction.values.money import find_money, format_amount, parse_money
from extraction.values.names import find_name
from extraction.values.numbers import NUMBER, parse_count, parse_number, plain
from extraction.values.patterns import Searcher
from extraction.values.phones import find_phone
from extraction.values.stock import IN_STOCK, read_stock
from extraction.values.websites import find_website
from extraction.vocabulary import fold, phrases

# Types whose values tell what they are, and so need no label.
DISTINCTIVE = frozenset({"email", "phone", "money", "date", "url", "address", "pattern", "choice"})
LEADING_MARKS = " \t:：|•·›»>=,;–—"
TRAILING_MARKS = " \t:：|•·›»>,;–—-/(，；、"
# A number further into a text than this is part of a sentence.
MAX_LEAD_LENGTH = 20


class ValueReader:
    """Reads one page's values, by its conventions and within its time for patterns."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.searcher = Searcher()

    def read(self, term: Term, text: str, expected: bool) -> Found | None:
        """The term's value in the text. It is `expected` where a label or the like announces it."""
        start, end = 0, len(text)
        if term.pattern:
            span = self.searcher.search(term.pattern, text)
            if span is None:
                return None
            (start, end), expected = span, True
        if term.type == "choice":
            found = _choice(term, text[start:end])
        else:
            found = self.read_type(term.type, text[start:end], expected)
        return found and Found(found.value, start + found.start, start + found.end)

    def read_type(self, type: str, text: str, expected: bool) -> Found | None:
        return READERS.get(type, _text)(text, self.conventions, expected)

    def currency(self, text: str, header: str = "") -> str | None:
        """The currency of the sum that the text holds, or else that of its column."""
        signed = find_money(text, self.conventions)
        named = signed[0].currency if signed else find_currency(header, self.conventions)
        return named or self.conventions.currency


def _text(text: str, *_: object) -> Found | None:
    rest = text.lstrip(LEADING_MARKS).removeprefix("- ")
    value = rest.rstrip(TRAILING_MARKS)
    if not WORD_CHARACTER.search(value) or phrases("described", "no_value").is_all_of(fold(value)):
        return None
    start = len(text) - len(rest)
    return Found(value, start, start + len(value))


def _number(text: str, conventions: Conventions, _: bool) -> Found | None:
    digits = NUMBER.search(plain(text))
    number = parse_number(text, conventions)
    if digits is None or number is None or digits.start() > MAX_LEAD_LENGTH:
        return None
    return Found(_json_number(number), *digits.span())


def _json_number(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() else float(number)


def _integer(text: str, conventions: Conventions, expected: bool) -> Found | None:
    found = _number(text, conventions, expected)
    if found is None or isinstance(found.value, int):
        return found
    # Things are not counted in fractions, so the mark in "1.250" groups thousands.
    count = parse_count(text) or 0
    return found._replace(value=count) if count > abs(found.value) else None


def _money(text: str, conventions: Conventions, expected: bool) -> Found | None:
    money = next(iter(find_money(text, conventions)), None)
    if money is None and expected:
        money = parse_money(text, conventions)
        # A number with no currency is a sum only when it stands alone.
        if money and WORD_CHARACTER.search(text[: money.start] + text[money.end :]):
            return None
    return Found(format_amount(money.amount), money.start, money.end) if money else None


def _boolean(text: str, *_: object) -> Found | None:
    for concept, value in (("yes", True), ("no", False)):
        if phrases("described", concept).is_all_of(fold(text.partition(",")[0])):
            return Found(value, 0, len(text))
    return None


def _person(text: str, _: Conventions, expected: bool) -> Found | None:
    return find_name(text) or (_text(text) if expected else None)


def _address(text: str, _: Conventions, expected: bool) -> Found | None:
    return _text(text) if expected else find_street(text)


def _choice(term: Term, text: str) -> Found | None:
    found = term.known_values.search(fold(text))
    if found is None:
        # The states of stock have a vocabulary of their own, negations included.
        stock = read_stock(fold(text)) if IN_STOCK in term.choices else None
        return (
            Found(stock.availability, 0, len(text))
            if stock and stock.availability in term.choices
            else None
        )
    spellings = ((value, one) for value, others in term.choices.items() for one in (value, *others))
    return Found(next(value for value, one in spellings if fold(one) == found.text), *found.span)


READERS: dict[str, Callable[[str, Conventions, bool], Found | None]] = {
    "number": _number,
    "integer": _integer,
    "money": _money,
    "date": find_date,
    "url": lambda text, _, expected: find_website(text, expected),
    "email": lambda text, _, expected: find_email(text, expected),
    "phone": lambda text, _, expected: find_phone(text, expected),
    "boolean": _boolean,
    "person": _person,
    "address": _address,
}
