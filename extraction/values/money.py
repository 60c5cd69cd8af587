"""Sums of money in running text."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache

from extraction.values import locales
from extraction.values.context import Basis, Conventions
from extraction.values.currencies import Sign, all_signs, sign_from, sign_until
from extraction.values.numbers import NUMBER, lone_mark, plain, scaled, to_decimal
from extraction.vocabulary import fold, phrases, topic
from extraction.vocabulary.matching import FIRST_UNSPACED, MAX_REMEMBERED_LENGTH

# Readers of several runs put this between them where a space would join two numbers into one.
GAP = "\t"
NO_CENTS = re.compile(r"[.,:] ?[-–—]{1,2}(?![ ]?[0-9])")
CENTS_AFTER_SIGN = re.compile(r"[0-9]{2}(?![0-9%]|[.,][0-9]|[a-zA-Z])")
WRITTEN_AS_MONEY = re.compile(r"[.,][0-9]{2}$|[ ,.'][0-9]{3}")
WORD = re.compile(r" ?([^\W\d]+)\.?")
PREFIX = re.compile(r"\b([A-Z]{2,3}) ?$")
PREFIX_LENGTH = 4
# Capitals on both sides of a number, as in `D2S/D2R`.
MODEL_NAME = re.compile(r"[A-Z][0-9]+[A-Z]$")
DINAR_DECIMALS = 3
UNIT_REACH = 24


@dataclass(frozen=True, slots=True)
class Money:
    """A sum, and where it stands in its text, sign included."""

    amount: Decimal
    currency: str | None
    start: int
    end: int
    basis: Basis
    # All that its sign may mean; nothing for a bare number.
    possible: tuple[str, ...] = ()


def format_amount(amount: Decimal) -> str:
    """The decimal string that a record holds: never an exponent, and the decimals as shown."""
    return f"{amount:f}"


def find_money(text: str, conventions: Conventions) -> list[Money]:
    """Every number in the text that has a currency beside it, or is written like `49,-`."""
    find = _remembered if len(text) <= MAX_REMEMBERED_LENGTH else _find_money
    return list(find(text, conventions))


def _find_money(text: str, conventions: Conventions) -> list[Money]:
    text = plain(text)
    found: list[Money] = []
    taken = 0
    for number in NUMBER.finditer(text):
        if number.start() >= taken and (money := _read_sum(text, number, taken, conventions)):
            found.append(money)
            taken = money.end
    return found


_remembered = lru_cache(maxsize=4096)(_find_money)


def parse_money(text: str, conventions: Conventions) -> Money | None:
    """The sum in a text that is known to be a price, so that a bare number will do."""
    if found := find_money(text, conventions):
        return found[0]
    text = plain(text)
    number = NUMBER.search(text)
    return bare_sum(text, number, conventions) if number else None


def bare_sum(text: str, number: re.Match[str], conventions: Conventions) -> Money:
    """A match of `NUMBER` as a sum in the page's currency."""
    amount = _amount(number[0], conventions.currency, conventions)
    amount, end = scaled(amount, text, number.end())
    return Money(amount, conventions.currency, number.start(), end, conventions.basis)


def _read_sum(
    text: str, number: re.Match[str], taken: int, conventions: Conventions
) -> Money | None:
    """The number as a sum, if it is one. The text up to `taken` belongs to earlier sums."""
    scale, end = _scale(text, number)
    dash = NO_CENTS.match(text, end)
    end = dash.end() if dash else end
    before, start = _sign_before(text, number.start(), taken)
    after, after_end = _sign_after(text, end)
    if not (before or after or dash) or text.startswith("%", end):
        return None
    digits = number[0]
    if before and not _is_credible(before, digits, conventions):
        before, start = None, number.start()
    if after and not _is_credible(after, digits, conventions):
        after, after_end = None, end
    if after and not _is_own(text, digits, before, after, end, after_end):
        after, after_end = None, end
    if not (before or after or (dash and _stands_for_cents(digits, dash[0]))):
        return None
    if after and not before and (cents := _cents_after_sign(text, digits, end)):
        digits, after_end = f"{digits}.{cents[0]}", cents.end()
    elif before and digits.isdigit() and text[start : number.start()] == f"{before.text}.":
        digits = f"0.{digits}"
    clearest = min(
        filter(None, (after, before)), key=lambda sign: len(sign.currencies), default=None
    )
    currency, basis = conventions.currency, conventions.basis
    if clearest:
        currency, basis = clearest.meaning(conventions)
    if scale is not None:
        amount = scale
    elif lone_mark(digits) and _is_by_measure(text, after_end, currency):
        amount = to_decimal(digits, conventions.decimal_mark)
    else:
        likely = clearest.currencies[0] if clearest else None
        amount = _amount(digits, currency or likely, conventions)
    return Money(amount, currency, start, after_end, basis, clearest.currencies if clearest else ())


def _is_by_measure(text: str, end: int, currency: str | None) -> bool:
    """A litre or a kilowatt hour may cost tenths of a cent, in any country's money."""
    rest = fold(text[end : end + UNIT_REACH])
    per = phrases("prices", "per").starts(rest)
    unit = rest[per.end :].lstrip() if per else ""
    has_cents = currency is not None and locales.cash_decimals(currency) > 0
    return has_cents and phrases("prices", "measure").starts(unit) is not None


def _is_own(
    text: str, digits: str, before: Sign | None, after: Sign, end: int, sign_end: int
) -> bool:
    """Whether the sign after a number belongs to it, and not to the next."""
    if before:
        return _restates(before, after, text, sign_end)
    if text[end].isalpha() and MODEL_NAME.search(text, max(end - len(digits) - 1, 0), end + 1):
        return False
    if _cents_after_sign(text, digits, end):
        return True
    return not _leads_next_number(text, end, sign_end, digits)


def _cents_after_sign(text: str, digits: str, end: int) -> re.Match[str] | None:
    """In `12€50` the sign serves as the decimal mark."""
    return (
        CENTS_AFTER_SIGN.match(text, end + 1) if text[end] in "€$£" and digits.isdigit() else None
    )


def _stands_for_cents(digits: str, dash: str) -> bool:
    """With no sign, `49,-` and `49:-` are sums; `Step 2:-` is not."""
    return not digits.startswith("0") and (len(digits) > 1 or not dash.startswith(":"))


def _scale(text: str, number: re.Match[str]) -> tuple[Decimal | None, int]:
    """The value of a number that a numeral or word scales, as in `1.5万` and `2 juta`."""
    end = number.end()
    if text[end : end + 1] >= FIRST_UNSPACED:
        value, scaled_end = scaled(to_decimal(number[0], None), text, end)
        if scaled_end > end:
            return value, scaled_end
    if (word := WORD.match(text, end)) and (factor := _scale_words().get(word[1].lower())):
        value = to_decimal(number[0], None) * factor
        return Decimal(int(value)), word.end()
    return None, end


@cache
def _scale_words() -> dict[str, int]:
    factors = {"thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7, "billion": 10**9}
    return {
        word: factor for name, factor in factors.items() for word in phrases("prices", name).all
    }


def _sign_before(text: str, place: int, taken: int) -> tuple[Sign | None, int]:
    end = place - 1 if text[place - 1 : place] in (" ", GAP) else place
    sign = sign_until(text, end)
    if not sign and text[end - 1 : end] == "." and end == place:
        end -= 1
        sign = sign_until(text, end)
    if not sign or end - len(sign.text) < taken or sign.text in _trailing_only():
        return None, place
    return _qualified(text, sign, end - len(sign.text), taken)


def _qualified(text: str, sign: Sign, start: int, taken: int) -> tuple[Sign, int]:
    """The sign with the country or code that stands before it, as in `AU $5` and `CAD $5`."""
    if len(sign.currencies) == 1:
        return sign, start
    prefix = PREFIX.search(text, max(start - PREFIX_LENGTH, taken), start)
    clearer = prefix and (all_signs().get(prefix[1] + sign.text) or all_signs().get(prefix[1]))
    if prefix and clearer and clearer.currencies[0] in sign.currencies:
        return clearer, prefix.start()
    return sign, start


def _sign_after(text: str, place: int) -> tuple[Sign | None, int]:
    start = place + 1 if text[place : place + 1] in (" ", GAP) else place
    sign = sign_from(text, start)
    return (sign, start + len(sign.text)) if sign else (None, place)


@cache
def _trailing_only() -> frozenset[str]:
    return frozenset(topic("currencies")["trailing"]["any"])


def _is_credible(sign: Sign, digits: str, conventions: Conventions) -> bool:
    """Whether a sign that is also a word, as in `AMD 5600` and `6 Ft`, means money here."""
    if not sign.is_doubtful or conventions.currency in sign.currencies:
        return True
    looks_right = len(sign.text) > 1 and WRITTEN_AS_MONEY.search(digits)
    return bool(looks_right) or conventions.local_currency in sign.currencies


def _restates(before: Sign, after: Sign, text: str, end: int) -> bool:
    """In `$20 CAD` the second sign is part of the sum; in `$20 $25` it begins the next."""
    shared = not set(before.currencies).isdisjoint(after.currencies)
    if not shared or after.text == before.text:
        return False
    return after.text.isalpha() or not text[end : end + 2].strip()[:1].isdigit()


def _leads_next_number(text: str, end: int, sign_end: int, digits: str) -> bool:
    """Whether the sign between two numbers is the second's, as in `Pack of 6 € 12,50`."""
    is_spaced = text[sign_end : sign_end + 1] in (" ", GAP)
    following = NUMBER.match(text, sign_end + is_spaced)
    if not following or text[end:sign_end].strip() in _trailing_only():
        return False
    if text[following.end() :][:2].lstrip().startswith("%"):
        return False
    beyond, beyond_end = _sign_after(text, following.end())
    if beyond and not text[beyond_end : beyond_end + 1].isdigit():
        return False
    if not is_spaced:
        return text[end] in (" ", GAP) or text[sign_end - 1] in "$£¥"
    return digits.isdigit() and not following[0].isdigit()


def _amount(digits: str, currency: str | None, conventions: Conventions) -> Decimal:
    mark = _decimal_mark(currency, conventions) if lone_mark(digits) else None
    if mark and currency and locales.cash_decimals(currency) == DINAR_DECIMALS:
        # Other figures of the page may have the other mark; a dinar's are its country's.
        local = replace(conventions, shown_mark=None).decimal_mark
        mark = local if local in digits and currency == conventions.local_currency else mark
    return to_decimal(digits, mark)


def _decimal_mark(currency: str | None, conventions: Conventions) -> str | None:
    """The mark that makes `1.250` a fraction. Prices seldom have three decimals, so often none."""
    decimals = locales.cash_decimals(currency) if currency else None
    if decimals == 0:
        return None
    at_home = currency in (None, conventions.local_currency) and conventions.language
    if conventions.shown_mark or decimals == DINAR_DECIMALS or at_home:
        return conventions.decimal_mark
    return None
