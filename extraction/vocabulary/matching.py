"""Finding a concept's phrases in text, in every language at once."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import NamedTuple

import tomli
from ahocorasick import Automaton

# Those that have every concept. Others have the concepts that a shop needs.
LANGUAGES = (
    *("en", "zh", "de", "fr", "es", "it", "pt", "nl"),
    *("pl", "cs", "ru", "ja", "ko", "vi", "id"),
)
# Shops in these often leave the accents out.
OFTEN_UNACCENTED = ("ro", "tr", "hr", "sl")
# Without its accents, a shorter word is too likely another language's: "coș", "cos".
MIN_UNACCENTED_LENGTH = 5
# Thai and the scripts from here on are written without spaces, or glue their particles to the word.
FIRST_UNSPACED = "\u2e80"
UNSPACED = re.compile("[^\x00-\u0dff\u0e80-\u2e7f]")
# No phrase is longer, so none that begins further on can hide an earlier one.
MAX_OVERLAP = 200
# A site repeats its short texts on every page.
MAX_REMEMBERED_LENGTH = 100
EDGE_MARKS = " :.,;!?*()[]"
# Letters that are written in more than one way, or that change when set in capitals.
SPELLINGS = {
    "’": "'",
    "ʼ": "'",
    # Turkish has an I with a dot and one without; Romanian has commas or cedillas.
    "ı": "i",
    "\u0307": "",
    "ș": "ş",
    "ț": "ţ",
    # Greek capitals have no accents.
    **dict(zip("άέήίόύώ", "αεηιουω", strict=True)),
    # Hebrew's own quotation marks.
    "\u05f3": "'",
    "\u05f4": '"',
    # Arabic's alefs, Persian's yeh, kaf and half space, and the optional tanwin and stretching.
    **dict.fromkeys("\u0622\u0623\u0625", "\u0627"),
    "\u06cc": "\u064a",
    "\u0649": "\u064a",
    "\u06a9": "\u0643",
    "\u200c": " ",
    **dict.fromkeys("\u064b\u0640", ""),
}
OTHER_SPELLING = re.compile(f"[{''.join(SPELLINGS)}]")
ACCENT = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """The form in which words are compared: lower case, plain widths, single spaces."""
    return _remembered(text) if len(text) <= MAX_REMEMBERED_LENGTH else _fold(text)


def _fold(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).lower()
        text = OTHER_SPELLING.sub(lambda letter: SPELLINGS[letter[0]], text)
    return " ".join(text.lower().split())


_remembered = lru_cache(maxsize=16_384)(_fold)


def without_accents(text: str) -> str:
    return ACCENT.sub("", unicodedata.normalize("NFD", text)).replace("đ", "d")


class Occurrence(NamedTuple):
    """A phrase, and where it stands in a text."""

    text: str
    start: int
    end: int

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


class Phrases:
    """A set of phrases. Every method takes text that has been through `fold`."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.all = frozenset(map(_fold, phrases))

    def is_all_of(self, folded: str) -> bool:
        """Whether the text is one of the phrases and no more, punctuation aside."""
        return folded in self.all or folded.strip(EDGE_MARKS) in self.all

    def search(self, folded: str, start: int = 0) -> Occurrence | None:
        """The first phrase that stands in the text as whole words; the longest at that place."""
        found = None
        for last, phrase in self._automaton.iter(folded, start) if self.all else ():
            begin = last + 1 - len(phrase)
            if found and begin > found.start:
                if begin - found.start > MAX_OVERLAP:
                    break
            elif not (_inside_word(folded, begin) or _inside_word(folded, last + 1)):
                found = Occurrence(phrase, begin, last + 1)
        return found

    def starts(self, folded: str) -> Occurrence | None:
        """The longest phrase with which the text begins."""
        alike = self._by_initial.get(folded[:1], ())
        for phrase in alike if folded.startswith(alike) else ():
            if folded.startswith(phrase) and not _inside_word(folded, len(phrase)):
                return Occurrence(phrase, 0, len(phrase))
        return None

    @cached_property
    def _automaton(self) -> Automaton:
        automaton = Automaton()
        for phrase in self.all:
            automaton.add_word(phrase, phrase)
        automaton.make_automaton()
        return automaton

    @cached_property
    def _by_initial(self) -> dict[str, tuple[str, ...]]:
        """The longest first."""
        found = defaultdict(list)
        for phrase in sorted(self.all, key=len, reverse=True):
            found[phrase[:1]].append(phrase)
        return {initial: tuple(alike) for initial, alike in found.items()}


def _inside_word(text: str, place: int) -> bool:
    pair = text[place - 1 : place + 1]
    if len(pair) < 2 or not pair.isalpha():
        return False
    return pair.isascii() or not UNSPACED.search(pair)


@cache
def topic(name: str) -> dict[str, dict[str, list[str]]]:
    """A topic's file: its concepts, each with its phrases by language."""
    return tomli.loads(files("extraction.vocabulary").joinpath(f"{name}.toml").read_text("utf-8"))


@cache
def phrases(name: str, concept: str) -> Phrases:
    """A concept's phrases in all languages, such as `phrases("stock", "sold_out")`."""
    found = []
    for language, listed in topic(name)[concept].items():
        found += listed
        if language in OFTEN_UNACCENTED:
            found += [without_accents(one) for one in listed if len(one) >= MIN_UNACCENTED_LENGTH]
    return Phrases(found)
