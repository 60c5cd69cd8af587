"""Telephone numbers. They are kept as shown: a page seldom says which country they are in."""

import re

from extraction.values.found import Found
from extraction.values.numbers import plain

DIGIT_GROUPS = re.compile(
    r"""
    (?<![\w/+$€£#-]) (?<!\d[.,])
    (?P<number>
        (?: \(?\+\ ? )? (?: \(?\d{1,5}\) | \d )
        (?: (?: \ ?[-–./]\ ? | \ )? (?: \(\d{1,5}\) | \d ) ){2,30}
    )
    (?: ,?\ ?(?:x|ext\.?|extension)\ ?\d{1,5} )?
    (?![\w%]|[-/]\w)
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Shapes that nothing but a telephone number has.
UNMISTAKABLE = re.compile(
    r"""
      \(?\+ .*                                                 # a country code
    | (?:1[-.\ ]?)? \d{3}\ ?[-–./\ ]\ ? \d{3}\ ?[-–.\ ]\ ?\d{4}  # America
    | (?:1[-.\ ]?)? \(\d{3}\)[-\ ]? \d{3}\ ?[-–.]?\ ?\d{4}
    | \(0\d{1,4}\) [\d\ .-]{6,}                                # an area code in brackets
    | 0[1-9]\d{0,3} \ ?[-./\ ]\ ? (?: \d{2,8} [-.\ ]? ){1,4}   # a trunk prefix
    """,
    re.VERBOSE,
)
POSTCODE_FIRST = re.compile(r"\d{5}(?:-\d{4})? (?:- )?(?=\(?\d{3}\)?[-. ]?\d{3}[-. ]\d{4})")
SLASH = re.compile(" ?/")
ANY_GAP = re.compile("[ /]")
DATE = re.compile(r"\d{1,2}([./-])\d{1,2}\1\d{4}|(?:19|20)\d\d([./-])\d\d?\2\d\d?")
MIN_EXPECTED_DIGITS = 3
MIN_DIGITS = 9
MAX_DIGITS = 15


def find_phone(text: str, expected: bool = False) -> Found | None:
    """The first number. Where one is `expected`, any digits will do, even an extension alone."""
    simple = plain(text)
    for found in DIGIT_GROUPS.finditer(simple):
        start, end = _first_number(simple, *found.span("number"))
        number = simple[start:end]
        digits = _count_digits(number)
        if digits > MAX_DIGITS or DATE.fullmatch(number):
            continue
        is_clear = digits >= MIN_DIGITS and UNMISTAKABLE.fullmatch(number)
        if is_clear or (expected and digits >= MIN_EXPECTED_DIGITS):
            end = found.end() if end == found.end("number") else end
            return Found(simple[start:end], start, end)
    return None


def is_long_number(text: str) -> bool:
    """Whether the text is a number with as many digits as a telephone's, and no more than that."""
    return bool(DIGIT_GROUPS.fullmatch(text)) and MIN_DIGITS <= _count_digits(text) <= MAX_DIGITS


def _first_number(text: str, start: int, end: int) -> tuple[int, int]:
    """A number less the postcode before it, or the second number after it."""
    if postcode := POSTCODE_FIRST.match(text, start, end):
        start = postcode.end()
    is_too_long = _count_digits(text[start:end]) > MAX_DIGITS
    for gap in (ANY_GAP if is_too_long else SLASH).finditer(text, start, end):
        if _count_digits(text[start : gap.start()]) > MIN_DIGITS:
            return start, gap.start()
    return start, end


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))
