"""Calendars, and other pages that differ only in their numbers and lead only to their like."""

import re
from collections import Counter
from collections.abc import Sequence

from crawler.frontier.traps.model import Trap, family_of
from extraction.discovery.model import Link, LinkKind
from extraction.discovery.series import DIGITS
from extraction.summary import PageSummary

# How many new links the pages of one family may offer while they say nothing new.
ALLOWANCES = {Trap.CALENDAR: 40, Trap.ENDLESS_CHAIN: 120}
NEW_WORDS_OF_A_REAL_PAGE = 6
SHOWINGS_TOLERATED = 3
WORDS_REMEMBERED = 50_000

YEAR = r"(?<!\d)(?:1[89]|2[01])\d\d"
DATE_IN_URL = re.compile(rf"{YEAR}[-/_.]?(?:0?[1-9]|1[0-2])(?:[0-3]\d)?(?!\d)|(?:year|y)={YEAR}")
YEAR_IN_TITLE = re.compile(rf"{YEAR}(?!\d)")


class Chains:
    def __init__(self) -> None:
        self._records: set[int] = set()
        self._showings: Counter[int] = Counter()
        self._words: set[int] = set()
        self._titles: set[int] = set()
        self._spent: Counter[str] = Counter()

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        if not fresh:
            return {}
        if self._is_echo(url, summary):
            return {link.url: Trap.ENDLESS_CHAIN for link in fresh}
        family = family_of(url)
        is_dated = _has_date(url) or YEAR_IN_TITLE.search(summary.title) is not None
        alike = [link.url for link in fresh if _is_alike(link, family, is_dated)]
        if not alike or self._says_something_new(family, summary):
            return {}
        if not is_dated and self._has_new_title(family, summary):
            return {}
        if {link.url for link in fresh if link.kind is LinkKind.DOWN}.difference(alike):
            return {}
        trap = Trap.CALENDAR if is_dated else Trap.ENDLESS_CHAIN
        allowed = max(0, ALLOWANCES[trap] - self._spent[family])
        self._spent[family] += len(alike)
        return dict.fromkeys(alike[allowed:], trap)

    def _is_echo(self, url: str, summary: PageSummary) -> bool:
        """The same records at one path yet again: its links are new only in some parameter."""
        path, _, query = url.partition("?")
        if not query or not (records := summary.digest):
            return False
        showing = hash((path, summary.title, records))
        self._showings[showing] += 1
        return self._showings[showing] > SHOWINGS_TOLERATED

    def _has_new_title(self, family: str, summary: PageSummary) -> bool:
        """Late in a large book few words are new, but each section still has its own name."""
        known = len(self._titles)
        self._titles.add(hash((family, DIGITS.sub("", summary.title))))
        return len(self._titles) > known

    def _says_something_new(self, family: str, summary: PageSummary) -> bool:
        if records := summary.digest:
            known = len(self._records)
            self._records.add(hash((family, records)))
            return len(self._records) > known
        new = {hash((family, DIGITS.sub("", word))) for word in summary.navigation.words}
        new -= self._words
        if len(self._words) > WORDS_REMEMBERED:
            self._words.clear()
        self._words |= new
        return len(new) >= NEW_WORDS_OF_A_REAL_PAGE


def _is_alike(link: Link, family: str, from_dated_page: bool) -> bool:
    """More of the same, or from a month to its days and from a day to its week."""
    if family_of(link.url) == family:
        return True
    return from_dated_page and (link.text.isdecimal() or _has_date(link.url))


def _has_date(url: str) -> bool:
    return DATE_IN_URL.search(url.partition("//")[2].partition("/")[2]) is not None
