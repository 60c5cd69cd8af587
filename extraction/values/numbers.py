"""Numbers as the world writes them."""

import re
from decimal import Decimal

from extraction.values.context import Conventions

NUMBER = re.compile(
    r"""
    (?=[0-9]) (?<![0-9])
    (?:
        (?: [1-9][0-9]{0,2} (?P<group>[ ,.']) [0-9]{3} (?:(?P=group)[0-9]{3}){0,5}   # 1 234 567
          | [1-9][0-9]? (?:,[0-9]{2}){1,5} ,[0-9]{3}                                 # 12,34,567
        ) (?![0-9])
      | [0-9]{1,18} (?![0-9])
    )
    (?: (?!(?P=group)) [.,] [0-9]{1,6} (?![0-9]) )?
    """,
    re.VERBOSE,
)
MARK = re.compile("[ ,.']")
GROUP_SIZE = 3
# Numerals that scale the digits before them, as in 1.5万.
SCALES = {"千": 10**3, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
SCALES |= {"천": 10**3, "만": 10**4, "억": 10**8}
SPACED_REST = re.compile(r" [\d,]+[만천원]")
MINUS_SIGNS = ("-", "−", "–")

FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
OTHER_DIGITS = {zero + n: ord("0") + n for zero in (0x660, 0x6F0, 0x966, 0xE50) for n in range(10)}
LOOK_ALIKES = str.maketrans("\xa0\u2007\u2009\u202f\u3000’‘´ʼ٬٫￥￡￦〜", "     '''','¥£₩~")
PLAIN = FULL_WIDTH | OTHER_DIGITS | LOOK_ALIKES | {ord("٫"): ord(".")}
NOT_PLAIN = re.compile(f"[{''.join(map(chr, PLAIN))}]")


def plain(text: str) -> str:
    """The text with ASCII digits, marks and spaces. Every character keeps its place."""
    return text.translate(PLAIN) if not text.isascii() and NOT_PLAIN.search(text) else text


def lone_mark(digits: str) -> str | None:
    """The mark of a number like `1.250`, which may group thousands or begin decimals."""
    parts = MARK.split(digits)
    if len(parts) != 2 or len(parts[1]) != GROUP_SIZE or len(parts[0]) > GROUP_SIZE:
        return None
    mark = digits[len(parts[0])]
    return mark if mark in ".," and not digits.startswith("0") else None


def to_decimal(digits: str, decimal_mark: str | None) -> Decimal:
    """The value of a match of `NUMBER`. The decimal mark only settles the likes of `1.250`."""
    marks = MARK.findall(digits)
    if not marks:
        return Decimal(digits)
    *wholes, last = MARK.split(digits)
    if doubtful := lone_mark(digits):
        has_decimals = doubtful == decimal_mark
    else:
        has_decimals = marks[-1] in ".," and marks.count(marks[-1]) == 1
    return Decimal("".join(wholes) + ("." if has_decimals else "") + last)


def scaled(value: Decimal, text: str, end: int) -> tuple[Decimal, int]:
    """The value and end of a number that may go on at `end`, as in `1.5万` or `3万5,000`."""
    total, previous = Decimal(0), None
    while (scale := SCALES.get(text[end : end + 1])) and (previous is None or scale < previous):
        total, value, previous, end = total + value * scale, Decimal(0), scale, end + 1
        if rest := NUMBER.match(text, end + bool(SPACED_REST.match(text, end))):
            value, end = to_decimal(rest[0], None), rest.end()
    if previous is None:
        return value, end
    total += value
    return (Decimal(int(total)) if total == int(total) else total), end


def parse_number(text: str, conventions: Conventions) -> Decimal | None:
    """The first number in the text, with its minus sign if it has one."""
    text = plain(text)
    found = NUMBER.search(text)
    if not found:
        return None
    value = to_decimal(found[0], conventions.decimal_mark if lone_mark(found[0]) else None)
    value, _ = scaled(value, text, found.end())
    before = text[: found.start()]
    is_negative = before.endswith(MINUS_SIGNS) and not before[-2:-1].isalnum()
    return -value if is_negative and value else value


def parse_count(text: str) -> int | None:
    """The first whole number in the text. Things are not counted in fractions, so marks group."""
    found = NUMBER.search(plain(text))
    return int(to_decimal(found[0], None)) if found else None
