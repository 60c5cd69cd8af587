"""Matching a label as shown to the closest term of a terminology."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

from extraction.vocabulary import Phrases, fold
from extraction.vocabulary.matching import FIRST_UNSPACED

T = TypeVar("T")

# How close a label is to a synonym, by the way in which it differs.
EXACT = 1.0
QUALIFIED = 0.95  # "Price (EUR/t)"
ONE_PART = 0.9  # "Mill / Origin"
MISSPELT = 0.85  # "Manufactuer"
CONTAINED = 0.6  # "Today's price"
# What callers may ask for: the same label in effect, or one that holds a synonym.
CLOSE = MISSPELT
LOOSE = CONTAINED

MAX_LABEL_LENGTH = 60
# In shorter words one letter makes another word: "weight", "height".
MIN_MISSPELT_LENGTH = 8
MAX_EXTRA_WORDS = 3
# A shorter part of a label is a synonym by chance.
MIN_PART_LENGTH, MIN_UNSPACED_PART_LENGTH = 3, 2
MAX_REMEMBERED = 20_000

# A colon that ends a label, and not one in a time, a ratio or a web address.
COLON = re.compile(r"(?::(?!//)|：)(?!(?<=\d.)\d)")
BRACKETS = re.compile(r"[(\[【][^)\]】]*[)\]】]")
PART_BREAK = re.compile(r"[/|,、&]")
NOT_A_LETTER = re.compile(r"[^\w#%±]|_")
LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


@dataclass(frozen=True, slots=True)
class LabelMatch(Generic[T]):
    meaning: T
    closeness: float
    # The synonym's place in its term's list; the first is the author's first choice.
    rank: int


class _Synonym(NamedTuple, Generic[T]):
    meaning: T
    rank: int
    false_friends: Phrases


@lru_cache(maxsize=8192)
def label_key(folded: str) -> str:
    """A label less its spaces and punctuation, so that "Art.-Nr.:" and "ArtNr" are one."""
    return NOT_A_LETTER.sub("", folded)


def unaccented(key: str) -> str:
    return key if key.isascii() else LATIN_ACCENTS.sub("", unicodedata.normalize("NFD", key))


class Terminology(Generic[T]):
    """Meanings, each with its synonyms and the words that rule it out. The first claim wins."""

    def __init__(self, entries: Iterable[tuple[T, Iterable[str], Phrases]]) -> None:
        self._known: dict[str, _Synonym[T]] = {}
        self._remembered: dict[str, LabelMatch[T] | None] = {}
        for meaning, synonyms, false_friends in entries:
            for rank, synonym in enumerate(synonyms):
                if key := label_key(fold(synonym)):
                    self._known.setdefault(key, _Synonym(meaning, rank, false_friends))

    def exact(self, folded: str) -> LabelMatch[T] | None:
        """The match when the folded text is a synonym, punctuation and plural aside."""
        key = label_key(folded)
        known = self._known.get(key) or self._known.get(key.removesuffix("s"))
        return LabelMatch(known.meaning, EXACT, known.rank) if known else None

    def closest(self, label: str) -> LabelMatch[T] | None:
        if len(label) > MAX_LABEL_LENGTH:
            return None
        if label not in self._remembered:
            if len(self._remembered) >= MAX_REMEMBERED:
                self._remembered.clear()
            self._remembered[label] = self._search(fold(label))
        return self._remembered[label]

    def _search(self, folded: str) -> LabelMatch[T] | None:
        if found := self.exact(folded):
            return found
        for key, closeness in self._readings(folded):
            known = self._known.get(key)
            if known and not known.false_friends.search(folded):
                return LabelMatch(known.meaning, closeness, known.rank)
        return None

    def _readings(self, folded: str) -> Iterable[tuple[str, float]]:
        """Keys that the label may stand for, the closest first."""
        plain = BRACKETS.sub(" ", folded)
        key = label_key(plain)
        yield key, QUALIFIED
        for part in PART_BREAK.split(plain):
            yield label_key(part), ONE_PART
        if len(key) >= MIN_MISSPELT_LENGTH:
            yield self._nearest_spelling(key), MISSPELT
        elif key.isascii():
            yield self._by_plain_spelling.get(key, ""), MISSPELT
        for part in _stretches(plain):
            yield part, CONTAINED

    def _nearest_spelling(self, key: str) -> str:
        from rapidfuzz import distance, process

        found = process.extractOne(
            unaccented(key),
            self._by_initial.get(unaccented(key)[0], ()),
            scorer=distance.OSA.distance,
            score_cutoff=1,
        )
        return self._by_plain_spelling[found[0]] if found else ""

    @cached_property
    def _by_plain_spelling(self) -> dict[str, str]:
        return {unaccented(key): key for key in reversed(self._known)}

    @cached_property
    def _by_initial(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for key in self._by_plain_spelling:
            # "ISBN-10" is no misspelling of "ISBN-13".
            if key.isalpha():
                grouped.setdefault(key[0], []).append(key)
        return grouped


def _stretches(label: str) -> Iterable[str]:
    """The label's runs of words, the longest first, and of those the last: it is the head noun."""
    words = re.findall(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+", label)
    unspaced = any(word >= FIRST_UNSPACED for word in words)
    # Without spaces each character counts as a word, and most words take two.
    extra = 2 * MAX_EXTRA_WORDS if unspaced else MAX_EXTRA_WORDS
    shortest = max(len(words) - extra, 1)
    for length in range(len(words) - 1, shortest - 1, -1):
        for start in range(len(words) - length, -1, -1):
            stretch = "".join(words[start : start + length])
            if len(stretch) >= (MIN_UNSPACED_PART_LENGTH if unspaced else MIN_PART_LENGTH):
                yield stretch
