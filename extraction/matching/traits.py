"""What a name says of a product's measures, pack, colour and size."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from extraction.vocabulary import Phrases, topic

LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
LETTER = "a-zа-яё"
NUMBER = r"\d{1,7}(?:\.\d{1,3})?"
# A number that begins a word: the `200` of `kx-200w` is none.
ALONE = rf"(?<![{LETTER}\d.])(?<![{LETTER}\d]-)"
THOUSANDS_COMMA = re.compile(r"(?<=[1-9]),(?=\d{3}(?!\d))(?!\d{3} ?(?:l|kg)\b)|(?<=\d0),(?=000)")
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
LETTER_SIZE = re.compile(r"(?<=[^\d][ (/])([sml])\)?$|^([sml])$")
# Rounding between units, as of 1024 MB to 1 GB or 6 ft to 1.8 m.
SAME_MEASURE = 0.03


class Measure(NamedTuple):
    quantity: str
    # In the quantity's first unit.
    value: float
    # The worth of the unit in which it was written.
    unit: float

    @property
    def written(self) -> str:
        return f"{self.value / self.unit:g}"

    def equals(self, other: "Measure") -> bool:
        slack = 1e-9 if self.unit == other.unit else SAME_MEASURE
        is_close = abs(self.value - other.value) <= slack * self.value
        return self.quantity == other.quantity and is_close


class Traits(NamedTuple):
    measures: tuple[Measure, ...]
    pack: int | None
    colours: tuple[str, ...]
    sizes: tuple[str, ...]
    wearers: tuple[str, ...]


def plain(text: str) -> str:
    """Lower case, with no Latin accents and with decimal points."""
    if not text.isascii():
        text = text.replace("″", '"').replace("”", '"').replace("×", "x").replace("™", "")
        text = LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
        text = unicodedata.normalize("NFC", text).replace("’", "'")
    text = " ".join(text.lower().replace("'s", "s").split())
    if "," in text:
        text = DECIMAL_COMMA.sub(".", THOUSANDS_COMMA.sub("", text))
    return text


def read_traits(text: str) -> tuple[Traits, str]:
    """The traits in a plain text, and that text with its measures and pack spelt in one way."""
    measures: list[Measure] = []
    packs: list[int] = []

    def note_pack(found: re.Match[str]) -> str:
        said = found[found.lastindex or 0]
        packs.append(int(said if said.isdigit() else _kinds("pack_words")[said]))
        return f" {packs[-1]} "

    def note_measure(found: re.Match[str]) -> str:
        quantity, worth = _units()[found["unit"]]
        numbers = re.findall(NUMBER, found["numbers"])
        measures.extend(Measure(quantity, float(number) * worth, worth) for number in numbers)
        return " ".join(["", *(f"{float(number):g}" for number in numbers), ""])

    rest = _measure_pattern().sub(note_measure, _pack_pattern().sub(note_pack, text))
    spaced = text.replace("-", " ")
    traits = Traits(
        measures=tuple(measures),
        pack=packs[0] if packs else None,
        colours=kinds_in(spaced, "colours"),
        sizes=_sizes(spaced),
        wearers=kinds_in(spaced, "wearers"),
    )
    return traits, rest


def kinds_in(text: str, concept: str) -> tuple[str, ...]:
    """The kinds that a plain text names, such as `("black",)` for "schwarz"."""
    kinds, start = [], 0
    while found := _phrases(concept).search(text, start):
        kinds.append(_kinds(concept)[found.text])
        start = found.end
    return tuple(dict.fromkeys(kinds))


@cache
def words_of(concept: str) -> frozenset[str]:
    return frozenset(_kinds(concept))


def _sizes(text: str) -> tuple[str, ...]:
    if found := _size_pattern().search(text) or LETTER_SIZE.search(text):
        return (found[found.lastindex or 0],)
    return kinds_in(text, "sizes")


@cache
def _kinds(concept: str) -> dict[str, str]:
    listed = topic("traits")[concept]
    return {plain(word): kind for kind, words in listed.items() for word in words}


@cache
def _phrases(concept: str) -> Phrases:
    return Phrases(_kinds(concept))


@cache
def _units() -> dict[str, tuple[str, float]]:
    quantities: dict[str, Any] = topic("traits")["units"]
    units: dict[str, tuple[str, float]] = {}
    for quantity, by_worth in quantities.items():
        for worth, spellings in by_worth.items():
            units |= dict.fromkeys(spellings, (quantity, float(worth)))
    return units


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


@cache
def _measure_pattern() -> re.Pattern[str]:
    # A spaced "in" is a word too: "2 in 1", "3000 in black".
    units = _any_of(_units()).replace("|in|", r"|(?<! )in(?![ -]?\d)|in(?=\.|$)|")
    return re.compile(
        rf"""{ALONE} (?P<numbers> {NUMBER} (?: [ ]?[x-][ ]? {NUMBER} ){{0,2}} )
        [ -]? (?P<unit> {units} ) (?![{LETTER}\d])""",
        re.VERBOSE,
    )


@cache
def _pack_pattern() -> re.Pattern[str]:
    pieces, pack_of, named = (_any_of(words_of(one)) for one in ("pieces", "pack_of", "pack_words"))
    return re.compile(
        rf"""{ALONE} (\d{{1,4}}) [ /-]? (?:{pieces}) (?! [{LETTER}\d] | [ ]of[ ]\d )    # 6-pack
        | \b (?:{pack_of}) [ ] (\d{{1,4}}) (?![.\d])                                   # set of 6
        | \b ({named}) \b                                                             # twin pack
        | {ALONE} (\d{{1,3}}) [ ]?x[ ]? (?= {NUMBER} [ ]? (?:ml|cl|l|g|kg|oz|gb) \b )  # 6 x 330 ml
        """,
        re.VERBOSE,
    )


@cache
def _size_pattern() -> re.Pattern[str]:
    labels = _any_of(words_of("size_label"))
    return re.compile(rf"\b(?:{labels})[.:]? ?(?<![a-z])([sml]|\d\d?(?:\.5)?)(?![\w.])")
