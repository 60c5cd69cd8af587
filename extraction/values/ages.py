"""How long ago something was, as a negative ISO 8601 duration: "3 days ago" is `-P3D`.

A page does not say when it was written, so the day itself is unknown.
"""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Literal

from extraction.values.found import Found
from extraction.vocabulary import LANGUAGES, phrases

Unit = Literal["minute", "hour", "day", "week", "month", "year"]
UNITS: dict[Unit, tuple[timedelta, str]] = {
    "minute": (timedelta(minutes=1), "-PT{}M"),
    "hour": (timedelta(hours=1), "-PT{}H"),
    "day": (timedelta(days=1), "-P{}D"),
    "week": (timedelta(weeks=1), "-P{}W"),
    "month": (timedelta(days=30), "-P{}M"),
    "year": (timedelta(days=365), "-P{}Y"),
}
# Between them, these counts take every plural form of our languages.
PLURAL_COUNTS = (1, 2, 5)
NAMED_DAYS = {"today": "-P0D", "yesterday": "-P1D"}


@dataclass(frozen=True, slots=True)
class Span:
    count: int
    unit: timedelta


def span_of(value: object) -> Span | None:
    """How long an age is, if the value is one."""
    if isinstance(value, str) and (count := re.fullmatch(r"-PT?(\d{1,3})[A-Z]", value)):
        for unit, duration in UNITS.values():
            if duration.format(count[1]) == value:
                return Span(int(count[1]), unit)
    return None


def find_age(text: str, language: str | None) -> Found | None:
    """The first age that the text gives, in the page's language or in English."""
    lowered = text.lower()
    for one in dict.fromkeys((language if language in LANGUAGES else "en", "en")):
        for wording, duration in _wordings(one).items():
            if found := re.search(wording, lowered):
                return Found(duration.format(int(found[1])), *found.span())
    for concept, duration in NAMED_DAYS.items():
        if day := phrases("described", concept).search(lowered):
            return Found(duration, *day.span)
    return None


@cache
def _wordings(language: str) -> dict[str, str]:
    from babel.dates import format_timedelta

    wordings = {}
    for unit, (length, duration) in UNITS.items():
        for count in PLURAL_COUNTS:
            # The threshold keeps Babel from rounding up to a larger unit.
            shown = format_timedelta(-count * length, unit, 1000, True, locale=language)
            wording = re.escape(shown.lower()).replace(str(count), r" ?(\d{1,3})\+? ?")
            wordings[wording.replace("\\ ", " ?").removeprefix(" ?")] = duration
    return wordings
