"""Currency signs, words and codes, and which currency each means on a given page."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from extraction.values.context import Conventions
from extraction.vocabulary import topic
from extraction.vocabulary.matching import FIRST_UNSPACED

# Words of this length are found in any case; shorter ones, such as `Ft` and `R`, only as listed.
CASELESS_LENGTH = 3


@dataclass(frozen=True, slots=True)
class Sign:
    """A way to write a currency."""

    text: str
    # All that it may mean, the likeliest first.
    currencies: tuple[str, ...]
    # Whether it is also a common word, unit or maker's name, like `Ft` and `AMD`.
    is_doubtful: bool

    def meaning(self, conventions: Conventions) -> str:
        """The page's own currency if the sign can mean it, then its country's, then the usual."""
        if len(self.currencies) > 1:
            if conventions.currency in self.currencies:
                return conventions.currency
            if (local := conventions.local_currency) in self.currencies:
                return local
        return self.currencies[0]


@cache
def all_signs() -> dict[str, Sign]:
    """Every sign by its spelling."""
    table = topic("currencies")
    doubtful = set(table["doubtful"]["any"])
    meanings: dict[str, list[str]] = defaultdict(list)
    for code in table["plain_codes"]["any"]:
        meanings[code].append(code)
    for code, by_language in table.items():
        if code.isupper():
            for written in (code, *(one for listed in by_language.values() for one in listed)):
                meanings[written].append(code)
    signs = {}
    for written, codes in meanings.items():
        is_doubtful = written in doubtful
        is_caseless = len(written) >= CASELESS_LENGTH and not is_doubtful
        cases = (written.upper(), written.capitalize()) if is_caseless else ()
        for spelling in (written, *(case for case in cases if case not in meanings)):
            signs[spelling] = Sign(spelling, tuple(dict.fromkeys(codes)), is_doubtful)
    return signs


@cache
def _spellings_by(place: int) -> dict[str, tuple[str, ...]]:
    """The spellings, longest first, by their first (0) or last (-1) character."""
    grouped = defaultdict(list)
    for spelling in sorted(all_signs(), key=len, reverse=True):
        grouped[spelling[place]].append(spelling)
    return {character: tuple(spellings) for character, spellings in grouped.items()}


def sign_from(text: str, start: int) -> Sign | None:
    """The sign that begins at `start`, unless it only begins a longer word."""
    spellings = _spellings_by(0).get(text[start : start + 1], ())
    if text.startswith(spellings, start):
        for spelling in spellings:
            end = start + len(spelling)
            if text.startswith(spelling, start) and not _one_word(text[end - 1 : end + 1]):
                return all_signs()[spelling]
    return None


def sign_until(text: str, end: int) -> Sign | None:
    """The sign that stops at `end`, unless it only ends a longer word."""
    spellings = _spellings_by(-1).get(text[end - 1 : end], ())
    if text.endswith(spellings, 0, end):
        for spelling in spellings:
            start = end - len(spelling)
            if text.endswith(spelling, 0, end) and not _one_word(text[start - 1 : start + 1]):
                return all_signs()[spelling]
    return None


def _one_word(pair: str) -> bool:
    return len(pair) == 2 and pair.isalpha() and max(pair) < FIRST_UNSPACED


def find_currency(text: str, conventions: Conventions) -> str | None:
    """The currency that a short text names without a sum, as a column's `Price (EUR)` does."""
    for start in range(len(text)):
        sign = None if _one_word(text[start - 1 : start + 1]) else sign_from(text, start)
        if sign and (not sign.is_doubtful or conventions.local_currency in sign.currencies):
            return sign.meaning(conventions)
    return None
