"""Finding a concept's phrases in text, in every language at once."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib.resources import files
from itertools import filterfalse

# Those that have every concept. Others have the concepts that a shop needs.
LANGUAGES = (
    *("en", "zh", "de", "fr", "es", "it", "pt", "nl"),
    *("pl", "cs", "ru", "ja", "ko", "vi", "id"),
)
# Shops in these often leave the accents out.
OFTEN_UNACCENTED = ("ro", "tr", "hr", "sl")
# Without its accents, a shorter word is too likely another language's: "coș", "cos".
MIN_UNACCENTED_LENGTH = 5
# Scripts from here on are written without spaces, or glue their particles to the word.
FIRST_UNSPACED = "\u2e80"
# Greek, Cyrillic, Hebrew, Arabic and Thai. Their phrases are compiled only when a text needs them.
OTHER_ALPHABET = re.compile("[\u0370-\u0e7f]")
THAI = re.compile("[\u0e00-\u0e7f]")
SPACED_LETTER = "[a-zß-öø-ɏα-ωа-џґ\u05d0-\u05ea\u0621-\u064a\u067e-\u06d3Ḁ-ỿ]"
WORD_END = f"(?!(?<={SPACED_LETTER}){SPACED_LETTER})"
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

Way = Callable[[re.Pattern[str], str, int], re.Match[str] | None]


def fold(text: str) -> str:
    """The form in which words are compared: lower case, plain widths, single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).lower()
        text = OTHER_SPELLING.sub(lambda letter: SPELLINGS[letter[0]], text)
    return " ".join(text.lower().split())


def without_accents(text: str) -> str:
    return ACCENT.sub("", unicodedata.normalize("NFD", text)).replace("đ", "d")


class Phrases:
    """A set of phrases. Every method takes text that has been through `fold`."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.all = frozenset(map(fold, phrases))

    def is_all_of(self, folded: str) -> bool:
        """Whether the text is one of the phrases and no more, punctuation aside."""
        return folded in self.all or folded.strip(EDGE_MARKS) in self.all

    def search(self, folded: str, start: int = 0) -> re.Match[str] | None:
        """The first phrase that stands in the text as whole words; the longest at that place."""
        found = self._find(re.Pattern.search, folded, start)
        while found and _inside_word(folded, found.start()):
            found = self._find(re.Pattern.search, folded, found.start() + 1)
        return found

    def starts(self, folded: str) -> re.Match[str] | None:
        """The longest phrase with which the text begins."""
        return self._find(re.Pattern.match, folded, 0)

    def _find(self, way: Way, folded: str, start: int) -> re.Match[str] | None:
        found = way(self._common, folded, start)
        if folded.isascii() or not OTHER_ALPHABET.search(folded):
            return found
        other = way(self._in_other_alphabets, folded, start)
        if found and other:
            return min(found, other, key=lambda one: (one.start(), -one.end()))
        return found or other

    @cached_property
    def _common(self) -> re.Pattern[str]:
        return _pattern(filterfalse(OTHER_ALPHABET.search, self.all))

    @cached_property
    def _in_other_alphabets(self) -> re.Pattern[str]:
        return _pattern(filter(OTHER_ALPHABET.search, self.all))


def _pattern(folded: Iterable[str]) -> re.Pattern[str]:
    listed = sorted(folded)
    return re.compile(_alternatives(listed) + WORD_END if listed else "(?!)")


def _is_spaced_letter(character: str) -> bool:
    return character.isalpha() and character < FIRST_UNSPACED and not THAI.match(character)


def _inside_word(text: str, place: int) -> bool:
    return place > 0 and _is_spaced_letter(text[place - 1]) and _is_spaced_letter(text[place])


def _alternatives(endings: list[str]) -> str:
    """A pattern that shares the phrases' beginnings: `re` tries a flat list one by one."""
    if len(endings) == 1:
        return re.escape(endings[0])
    by_first: dict[str, list[str]] = {}
    for ending in endings:
        if ending:
            by_first.setdefault(ending[0], []).append(ending[1:])
    choices = [re.escape(first) + _alternatives(rest) for first, rest in by_first.items()]
    if "" in endings:
        choices.append("")
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"


@cache
def topic(name: str) -> dict[str, dict[str, list[str]]]:
    """A topic's file: its concepts, each with its phrases by language."""
    return tomllib.loads(files("extraction.vocabulary").joinpath(f"{name}.toml").read_text("utf-8"))


@cache
def phrases(name: str, concept: str) -> Phrases:
    """A concept's phrases in all languages, such as `phrases("stock", "sold_out")`."""
    found = []
    for language, listed in topic(name)[concept].items():
        found += listed
        if language in OFTEN_UNACCENTED:
            found += [without_accents(one) for one in listed if len(one) >= MIN_UNACCENTED_LENGTH]
    return Phrases(found)
