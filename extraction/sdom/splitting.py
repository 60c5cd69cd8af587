"""Splitting plain text into labels and values, where no element shows their borders.

Name: Copper tube 22*1 material: TP2 Tax-inclusive price 61500 RMB
^^^^                   ^^^^^^^^      ^^^^^^^^^^^^^^^^^^^
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.schemas.labels import COLON
from extraction.values.characters import SPACED_WORD, has_digit, has_letter
from extraction.vocabulary import Phrases, fold, phrases
from extraction.vocabulary.matching import FIRST_UNSPACED

BREAKS = ";,|。、\n"
QUALIFIER = re.compile(r" ?\([^()]{1,20}\) ?$")
FIGURE_FOLLOWS = re.compile(r" ?(?:[a-z]{0,3}[^\w\s] ?|(?:rmb|usd|eur) ?)?\d")
VALUE_EDGES = " ;；,，|。、\n\t"
PLACEHOLDER_MARKS = "_-–—―－＿/ "
MAX_PLACEHOLDER_LENGTH = 13
MAX_LABEL_LENGTH = 40
MAX_LABEL_WORDS = 4
MAX_UNSPACED_LABEL = 8


@dataclass(frozen=True, slots=True)
class Part:
    """A label, less its colon, and its value, which is `text[start:end]` and may be empty."""

    label: str
    value: str
    start: int
    end: int
    label_start: int


def split_labelled(text: str, labels: Phrases, bare: Phrases | None = None) -> list[Part]:
    """The text's labelled parts, in order.

    A colon ends a label, and `labels` help to tell where it begins. Those in `bare` need no
    colon when a figure follows them.
    """
    plain = _plain(text)
    marks = list(_labels_with_colons(text, plain, labels))
    if bare:
        marks = sorted([*marks, *_bare_labels(plain, bare, marks)])
    ends = [*(start for start, _ in marks[1:]), len(text)]
    return [
        _part(text, start, end, until) for (start, end), until in zip(marks, ends, strict=False)
    ]


def is_placeholder(text: str) -> bool:
    """Whether a cell says that it is empty: `__`, `--`, "n/a"."""
    return not text.strip(PLACEHOLDER_MARKS) or (
        len(text) <= MAX_PLACEHOLDER_LENGTH
        and phrases("listings", "no_value").is_all_of(fold(text))
    )


def _plain(text: str) -> str:
    """The text in lower case and plain widths, with every character still in its place."""
    if text.isascii():
        return text.lower()
    forms = {one: unicodedata.normalize("NFKC", one).lower() for one in set(text)}
    return text.translate({ord(one): form for one, form in forms.items() if len(form) == 1})


def _part(text: str, label_start: int, label_end: int, until: int) -> Part:
    written = text[label_end:until]
    rest = written.lstrip(VALUE_EDGES + ":：")
    value = rest.rstrip(VALUE_EDGES)
    start = until - len(rest)
    value = "" if is_placeholder(value) else value
    return Part(text[label_start:label_end].strip(), value, start, start + len(value), label_start)


def _labels_with_colons(text: str, plain: str, labels: Phrases) -> Iterator[tuple[int, int]]:
    floor = 0
    for colon in COLON.finditer(plain):
        end = colon.start()
        start = _label_start(text, plain, floor, end, labels)
        if start is not None and has_letter(plain[start:end]):
            yield start, end
            floor = colon.end()


def _label_start(text: str, plain: str, floor: int, end: int, labels: Phrases) -> int | None:
    """Where the label that ends at `end` begins. `floor` is where the last value began."""
    reach = max(floor, end - MAX_LABEL_LENGTH)
    qualifier = QUALIFIER.search(plain, reach, end)
    stem = reach + len(plain[reach : qualifier.start() if qualifier else end].rstrip())
    last_break = max(plain.rfind(mark, reach, stem) for mark in BREAKS)
    # A comma before a digit is part of a number.
    is_broken = last_break >= 0 and not plain[last_break + 1 : last_break + 2].isdigit()
    opening = None
    if is_broken:
        opening = last_break + 1
    elif reach == 0:
        opening = 0
    known = _known_start(plain, max(reach, opening or 0), stem, labels)
    has_known_end = known is not None
    if opening is not None and _is_label_alone(plain[opening:stem], has_known_end):
        return opening
    words = list(SPACED_WORD.finditer(plain, reach, stem))
    if known is not None:
        return _whole_word(words, known)
    return _guessed_start(text, words) if floor else None


def _known_start(plain: str, reach: int, end: int, labels: Phrases) -> int | None:
    """Where the longest known label that ends at `end` begins."""
    for start in range(reach, end):
        is_inside_word = start > 0 and _is_spaced(plain[start - 1]) and _is_spaced(plain[start])
        if not is_inside_word and plain[start:end] in labels.all:
            return start
    return None


def _is_label_alone(words: str, has_known_end: bool) -> bool:
    """What opens a text or follows a break is all label, when it is as short as labels are."""
    count = len(words.split())
    if words[-1:] >= FIRST_UNSPACED and not "가" <= words[-1] <= "힣":
        return not has_known_end or (count == 1 and len(words.strip()) <= MAX_UNSPACED_LABEL)
    if has_known_end:
        return count <= 2 and not has_digit(words.split()[0] if count > 1 else "")
    return count <= MAX_LABEL_WORDS


def _whole_word(words: list[re.Match[str]], known: int) -> int:
    """Where spaces part the pairs, an unspaced label runs from the last of them."""
    last = words[-1]
    is_short = len(last[0]) <= MAX_UNSPACED_LABEL and last[0].isalpha()
    return last.start() if len(words) > 1 and is_short and last.start() < known else known


def _guessed_start(text: str, words: list[re.Match[str]]) -> int | None:
    """An unknown label after a value: its last word, or the words from its capital letter."""
    if not words:
        return None
    last = words[-1]
    if last[0][-1] >= FIRST_UNSPACED and not last[0].isalpha():
        tail = re.search(r"[\u2e80-\ud7ff]*$", last[0])
        return last.start() + tail.start() if tail else None
    if len(words) == 1:
        return None
    for word in reversed(words[1:][-MAX_LABEL_WORDS + 1 :]):
        if not word[0].isalpha():
            break
        if text[word.start()].isupper():
            return word.start()
    return last.start()


def _bare_labels(
    plain: str, bare: Phrases, taken: list[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Labels with no colon, in the stretches between those that have one."""
    starts = [0, *(end + 1 for _, end in taken)]
    ends = [*(start for start, _ in taken), len(plain)]
    for start, end in zip(starts, ends, strict=True):
        stretch = plain[start:end]
        # A value may open with such a word: "Remark: price 10 lower for members".
        place = len(stretch) - len(stretch.lstrip()) + 1 if start else 0
        while found := bare.search(stretch, place):
            place = found.end()
            if FIGURE_FOLLOWS.match(stretch, place):
                yield start + found.start(), start + place


def _is_spaced(character: str) -> bool:
    return character.isalnum() and character < FIRST_UNSPACED
