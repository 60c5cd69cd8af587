"""Dates as ISO 8601, no more exact than they are shown: `2010-06`, `2008`, or `--06-14`."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from extraction.values.ages import find_age
from extraction.values.characters import DIGIT
from extraction.values.context import Conventions
from extraction.values.found import Found
from extraction.values.numbers import plain
from extraction.vocabulary import LANGUAGES

YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d)(?!\d)"
ANY_YEAR = r"(?P<year>(?:1[5-9]|2[01])\d\d|\d\d)(?![\d:])"
DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|º)?"
NAME = r"(?<![^\W\d])(?P<name>[^\W\d]{3,12})\b\.?"
START = r"(?<![\d./-])"
# The fullest forms come first.
FULL_FORMS = (
    rf"{START}{YEAR} ?[-/.年년] ?(?P<month>[01]?\d) ?[-/.月월] ?{DAY}(?!\d)(?: ?[日일])?",
    rf"{START}(?P<first>[0-3]?\d)(?P<mark>[-/]|\. ?)(?P<second>[0-3]?\d)(?P=mark){ANY_YEAR}",
    rf"{START}{DAY}\.?(?: de| of)? ?{NAME},?(?: del?)? {YEAR}",
    rf"{START}{DAY}[-/]{NAME}[-/]{ANY_YEAR}",
    rf"{START}{DAY} {NAME} ['’]?(?P<year>\d\d)(?![\d:.]| ?[ap]m|, \d{{4}})",
    rf"{NAME} {DAY},? ['’](?P<year>\d\d)(?!\d)",
    rf"{START}{YEAR}-{NAME}-{DAY}(?!\d)",
    rf"{NAME}[ -]?{DAY}(?: ?, ?|[ -]){YEAR}",
    rf"{NAME} {DAY} \d\d:\d\d(?::\d\d)?(?: [a-z]{{3,4}})? {YEAR}",
    rf"{START}{DAY} tháng (?P<month>[01]?\d),? (?:năm )?{YEAR}",
)
PARTIAL_FORMS = (
    rf"{NAME},?(?: del?)?[ -]{YEAR}",
    rf"{START}{YEAR} ?[-/.年년] ?(?P<month>[01]?\d)(?![\d./-])(?: ?[月월])?",
    rf"{START}(?P<month>[01]?\d)[-/.]{YEAR}",
    rf"{NAME}[ -]{DAY}(?![\d:])",
    rf"{START}{DAY}\.?(?: de| of)?[ -]{NAME}",
    rf"(?<!\d)(?<!\d[./-]){YEAR}(?![-/.]\d)",
)
MONTH_FIRST_TERRITORIES = ("US", "PH")
MONTHS = 12
# As POSIX has it, two-digit years from here on are of the last century.
FIRST_OLD_YEAR = 69
LEAP_YEAR = 2000


def find_date(text: str, conventions: Conventions, expected: bool = False) -> Found | None:
    """The first date. A partial date, or an age, counts only where a date is `expected`."""
    if not (expected or DIGIT.search(text)):
        return None
    text = plain(text)
    full = min(_dates(FULL_FORMS, text, conventions), key=lambda one: one.start, default=None)
    if full or not expected:
        return full
    partial = next(_dates(PARTIAL_FORMS, text, conventions), None)
    return partial or find_age(text, conventions.language)


def _dates(forms: tuple[str, ...], text: str, conventions: Conventions) -> Iterator[Found]:
    for form in forms:
        for found in re.finditer(form, text, re.IGNORECASE):
            if written := _iso(found.groupdict(), conventions):
                yield Found(written, *found.span())
                break


def _iso(parts: dict[str, str], conventions: Conventions) -> str | None:
    year, month, day = (
        int(parts[key]) if key in parts else None for key in ("year", "month", "day")
    )
    if "first" in parts:
        if parts["mark"] == "." and len(parts["year"] + parts["second"]) < len("yymm"):
            return None  # a version, such as 3.1.10
        day, month = _day_and_month(parts, conventions)
    elif "name" in parts and not (month := _month(parts["name"].lower(), conventions.language)):
        return None
    if year is not None and len(parts["year"]) == len("yy"):
        year += 1900 if year >= FIRST_OLD_YEAR else 2000
    try:
        whole = date(year or LEAP_YEAR, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    if year is None:
        return f"--{whole:%m-%d}"
    return whole.isoformat()[: len("yyyy-mm-dd" if day else "yyyy-mm" if month else "yyyy")]


def _day_and_month(parts: dict[str, str], conventions: Conventions) -> tuple[int, int]:
    """Where either number could be the month, the page's country settles it."""
    first, second = int(parts["first"]), int(parts["second"])
    assumed = "US" if conventions.language in (None, "en") else None
    is_american = (conventions.territory or assumed) in MONTH_FIRST_TERRITORIES
    if second > MONTHS or (first <= MONTHS and is_american and "." not in parts["mark"]):
        return second, first
    return first, second


def _month(name: str, language: str | None) -> int | None:
    languages = (language, "en") if language in LANGUAGES[1:] else LANGUAGES
    return next((month for one in languages if (month := _month_names(one).get(name))), None)


@cache
def _month_names(language: str) -> dict[str, int]:
    from babel import Locale

    months = Locale(language).months
    names = {
        name.lower().rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in months[context][width].items()
    }
    if language == "en":
        # Any clear beginning is used as an abbreviation, such as "Sept".
        names |= {name[:4]: number for name, number in names.items()}
    return names
