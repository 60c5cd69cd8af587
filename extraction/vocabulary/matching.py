"""Finding a concept's phrases in text, in every language at once."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files

LANGUAGES = (
    *("en", "zh", "de", "fr", "es", "it", "pt", "nl"),
    *("pl", "cs", "ru", "ja", "ko", "vi", "id"),
)
# Scripts from here on are written without spaces, or glue their particles to the word.
FIRST_UNSPACED = "\u2e80"
SPACED_LETTER = "[a-zß-öø-ɏа-џḀ-ỿ]"
WORD_END = f"(?!(?<={SPACED_LETTER}){SPACED_LETTER})"
EDGE_MARKS = " :.,;!?*()[]"


def fold(text: str) -> str:
    """The form in which words are compared: lower case, plain widths, single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return " ".join(text.lower().split())


class Phrases:
    """A set of phrases. Every method takes text that has been through `fold`."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.all = frozenset(map(fold, phrases))

    def is_all_of(self, folded: str) -> bool:
        """Whether the text is one of the phrases and no more, punctuation aside."""
        return folded in self.all or folded.strip(EDGE_MARKS) in self.all

    def search(self, folded: str, start: int = 0) -> re.Match[str] | None:
        """The first phrase that stands in the text as whole words; the longest at that place."""
        found = self._pattern.search(folded, start)
        while found and _inside_word(folded, found.start()):
            found = self._pattern.search(folded, found.start() + 1)
        return found

    def starts(self, folded: str) -> re.Match[str] | None:
        """The longest phrase with which the text begins."""
        return self._pattern.match(folded)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(_alternatives(sorted(self.all)) + WORD_END if self.all else "(?!)")


def _is_spaced_letter(character: str) -> bool:
    return character.isalpha() and character < FIRST_UNSPACED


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
    return Phrases(phrase for listed in topic(name)[concept].values() for phrase in listed)
