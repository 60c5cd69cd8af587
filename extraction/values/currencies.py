"""Currency signs, words and codes, and which currency each means on a given page."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from extraction.values import locales
from extraction.values.context import Basis, Conventions
from extraction.vocabulary import fold, topic
from extraction.vocabulary.matching import FIRST_UNSPACED

# Words of this length are found in any case; shorter ones, such as `Ft` and `R`, only as listed.
CASELESS_LENGTH = 3
CODE = re.compile(r"(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])")
WORD = re.compile(r"[^\W\d_]+")
# Endings change with case and number, so a name's words are known by this many letters.
STEM_LENGTH = 4
# The country that templates name when nobody has set one.
DEFAULT_TERRITORY = "US"


@dataclass(frozen=True, slots=True)
class Sign:
    """A way to write a currency."""

    text: str
    # All that it may mean, the likeliest first.
    currencies: tuple[str, ...]
    # Whether it is also a common word, unit or maker's name, like `Ft` and `AMD`.
    is_doubtful: bool

    def meaning(self, conventions: Conventions) -> tuple[str | None, Basis]:
        """The page's own currency if the sign can mean it, then its country's, then the usual."""
        if len(self.currencies) == 1:
            return self.currencies[0], Basis.OWN_SIGN
        if conventions.currency in self.currencies:
            return conventions.currency, conventions.basis
        if (local := conventions.local_currency) in self.currencies:
            is_default = local == locales.territory_currency(DEFAULT_TERRITORY)
            is_named = conventions.territory not in (None, DEFAULT_TERRITORY)
            return local, Basis.COUNTRY if is_named or not is_default else Basis.SHARED_SIGN
        undecided = topic("currencies")["undecided"]
        if self.text.lower() in (*undecided["any"], *undecided.get(conventions.language or "", ())):
            return None, Basis.SHARED_SIGN
        return self.currencies[0], Basis.SHARED_SIGN


@cache
def all_signs() -> dict[str, Sign]:
    """Every sign by its spelling."""
    table = topic("currencies")
    meanings: dict[str, list[str]] = defaultdict(list)
    for code, by_language in table.items():
        for written in (one for listed in by_language.values() for one in listed if code.isupper()):
            meanings[written].append(code)
    for code, name in locales.currency_names("en").items():
        for written in table["kinds"].get(name.rpartition(" ")[2].lower(), ()):
            meanings[written].append(code)
    for code in locales.currency_codes():
        meanings[code] = [code]
    # Metals, accounting units and the currencies of the past are seldom what three capitals mean.
    doubtful = {*table["doubtful"]["any"], *(locales.currency_codes() - locales.current_codes())}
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
            return sign.meaning(conventions)[0]
    return None


def named_currency(sentence: str, language: str | None) -> str | None:
    """The one currency that a sentence names in full or by its code: "in Canadian dollars"."""
    codes = set(CODE.findall(sentence)) & locales.current_codes()
    if sentence.isupper():
        codes = {code for code in codes if not all_signs()[code].is_doubtful}
    if not codes:
        codes = _named_in_full(fold(sentence).replace(".", ""), language)
    return codes.pop() if len(codes) == 1 else None


def _named_in_full(folded: str, language: str | None) -> set[str]:
    stems = {word[:STEM_LENGTH] for word in WORD.findall(folded)}
    found: dict[int, set[str]] = defaultdict(set)
    for names in map(locales.currency_names, {language or "en", "en"}):
        for code, name in names.items():
            words = WORD.findall(fold(name))
            is_unspaced = name[-1] >= FIRST_UNSPACED and "".join(words) in "".join(
                WORD.findall(folded)
            )
            if is_unspaced or stems.issuperset(word[:STEM_LENGTH] for word in words):
                found[len(name) if is_unspaced else len(words)].add(code)
    # "Belarusian roubles" says more than "roubles".
    return found[max(found)] if found else set()
