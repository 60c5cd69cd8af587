"""Telephone numbers. They are kept as shown: a page seldom says which country they are in."""

import re

from extraction.values.found import Found
from extraction.values.numbers import plain

DIGIT_GROUPS = re.compile(
    r"""
    (?<![\w/+$€£#-]) (?<!\d[.,])
    (?: \(?\+\ ? )? (?: \(?\d{1,5}\) | \d )
    (?: (?: \ ?[-–./]\ ? | \ )? (?: \(\d{1,5}\) | \d ) ){2,16}
    (?P<extension> ,?\ ?(?:x|ext\.?|extension)\ ?\d{1,5} )?
    (?![\w%]|[-/]\w)
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Shapes that nothing but a telephone number has.
UNMISTAKABLE = re.compile(
    r"""
      \(?\+ .*                                                 # a country code
    | (?:1[-.\ ]?)? (?: \(\d{3}\)[-\ ]? | \d{3}\ ?[-./\ ]\ ? ) \d{3}\ ?[-.\ ]\ ?\d{4}  # America
    | \(0\d{1,4}\) [\d\ .-]{6,}                                # an area code in brackets
    | 0[1-9]\d{0,3} \ ?[-./\ ]\ ? (?: \d{2,8} [-.\ ]? ){1,4}   # a trunk prefix
    """,
    re.VERBOSE,
)
DATE_OR_YEARS = re.compile(r"\d{1,2}([./-])\d{1,2}\1\d{4}|(?:19|20)\d\d([./-])\d\d?\2\d\d?")
FEWEST_EXPECTED_DIGITS = 3
FEWEST_DIGITS = 9
MOST_DIGITS = 15


def find_phone(text: str, expected: bool = False) -> Found | None:
    """The first number. Where one is `expected`, any digits will do, even an extension alone."""
    simple = plain(text)
    for found in DIGIT_GROUPS.finditer(simple):
        number = _first_number(found[0].removesuffix(found["extension"] or ""))
        digits = sum(map(str.isdigit, number))
        if digits > MOST_DIGITS or DATE_OR_YEARS.fullmatch(number):
            continue
        is_clear = digits >= FEWEST_DIGITS and UNMISTAKABLE.fullmatch(number)
        if is_clear or (expected and digits >= FEWEST_EXPECTED_DIGITS):
            is_whole = found[0] == number + (found["extension"] or "")
            end = found.end() if is_whole else found.start() + len(number)
            return Found(simple[found.start() : end], found.start(), end)
    return None


def _first_number(digits: str) -> str:
    """The first of two numbers that a slash or a space alone keeps apart."""
    if sum(map(str.isdigit, digits)) <= MOST_DIGITS:
        return digits
    ends = (gap.start() for gap in re.finditer("[ /]", digits))
    whole = (digits[:end] for end in ends if sum(map(str.isdigit, digits[:end])) > FEWEST_DIGITS)
    return next(whole, digits)
