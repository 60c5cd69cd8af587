"""The labels within one line, whether or not an element shows where they begin.

Name: Copper tube 22*1 material: TP2 Tax-inclusive price 61500 RMB
^^^^^                  ^^^^^^^^^     ^^^^^^^^^^^^^^^^^^^
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction.html.element import HEADINGS
from extraction.schemas import Term
from extraction.schemas.labels import COLON, Terminology
from extraction.structure.excerpt import lowered
from extraction.values.characters import DIGIT, SPACED_WORD, has_digit, has_letter
from extraction.visual.areas import Line
from extraction.vocabulary import fold
from extraction.vocabulary.matching import FIRST_UNSPACED

# Longer text is prose, whatever colons it has. Without a colon it takes less to be so.
MAX_LINE_LENGTH, MAX_PLAIN_LINE_LENGTH = 600, 80
MAX_LABEL_LENGTH, MAX_KNOWN_LENGTH, MAX_UNSPACED_LENGTH = 70, 30, 8
MAX_LABEL_WORDS, MAX_KNOWN_WORDS, MIN_CLAUSE_WORDS = 6, 4, 3
# Shorter words before a sum are just words: "was 5", "now 3".
MIN_PRICE_LABEL_LENGTH = 5
BAR = re.compile(r"[|｜•·;；。] ?")
BREAK = re.compile(rf"{BAR.pattern}|[，、] ?|, |(?<=\w{{4}})\. | [/–—-] ")
SENTENCE = re.compile(r"[!?。，]|[a-z]{5}\. |, .*, ")
QUALIFIER = re.compile(r" ?[(（][^()]{1,20}[)）] ?$")
# A number, a sum or a code: a word with a digit in it.
FIGURE = re.compile(
    r"(?:(?<=[ .#№])|(?<=[\u2e80-\ud7ff]))(?![^\W\d]{2,4}\.\d)(?:[^\w\s] ?)?[a-zа-я./-]{0,8}\d"
)
MAX_FIGURES = 4
WORD_START = re.compile(r"(?<![^\W\d_])[^\W\d_]|[\u2e80-\ud7ff]")


class Label(NamedTuple):
    """`line.text[start:end]`, with its colon if it has one."""

    start: int
    end: int
    has_colon: bool


def find_labels(line: Line, terminology: Terminology[Term]) -> list[Label]:
    """A colon ends a label. A known one needs none before a figure, or in its own element."""
    text = line.text
    if len(text) > MAX_LINE_LENGTH:
        return []
    labels = list(_with_colons(line, terminology)) if ":" in line.folded else []
    if labels or (len(text) <= MAX_PLAIN_LINE_LENGTH and not text.endswith(".")):
        for label in (*_set_apart(line, terminology), *_before_figures(line, terminology, labels)):
            if _is_free(label, labels, text):
                labels.append(label)
    return sorted(labels)


def _is_free(label: Label, labels: list[Label], text: str) -> bool:
    """A value may open with a known word: "Remark: price 10 lower for members"."""
    for other in labels:
        if label.start < other.end and other.start < label.end:
            return False
        if other.end <= label.start and not text[other.end : label.start].strip():
            return False
    return True


def _with_colons(line: Line, terminology: Terminology[Term]) -> Iterator[Label]:
    colons = list(COLON.finditer(line.text))
    floor = 0
    for colon in colons:
        start = _label_start(line, floor, colon.start(), len(colons), terminology)
        if start is None or not has_letter(words := line.text[start : colon.start()]):
            continue
        if _is_prose(line, start, colon.end()) and not terminology.exact(fold(words)):
            continue
        # In a title or a link, what stands before a colon is the first half of a name.
        run = line.runs_between(start, colon.end())[0]
        is_name = run.link is not None or line.area.element.tag in HEADINGS
        if not is_name or colon.end() == len(line.text) or terminology.exact(fold(words)):
            yield Label(start, colon.end(), True)
            floor = colon.end()


def _is_prose(line: Line, start: int, end: int) -> bool:
    """A colon in code labels nothing, nor one after which a paragraph's sentence goes on."""
    run = line.runs_between(end - 1, end)[0]
    if run.element.closest("code"):
        return True
    rest = line.text[end:].lstrip()
    is_clause = line.text.count(" ", start, end) >= MIN_CLAUSE_WORDS - 1 and not run.style.bold
    return is_clause and len(rest) > MAX_PLAIN_LINE_LENGTH and rest[0].islower()


def _label_start(
    line: Line, floor: int, end: int, colons: int, terminology: Terminology[Term]
) -> int | None:
    """Where the label that ends at `end` begins. `floor` is where the last value began."""
    text = line.text
    qualifier = QUALIFIER.search(text, floor, end)
    stem = qualifier.start() if qualifier else end
    known = _known_start(line, floor, stem, terminology)
    border = _border(line, floor, stem, known, is_crowded=colons > 1)
    if border is None:
        return _run_on_start(text, floor, stem, known, colons)
    words = text[border:stem].split()
    if known is not None and known > border:
        lead = text[border:known].split()
        is_name = len(lead) > 1 and (colons > 1 or has_digit(lead[-1]))
        if is_name or len(words) > MAX_LABEL_WORDS or (lead and text[known] >= FIRST_UNSPACED):
            return _whole_word(text, border, known, stem)
    is_short = len(words) <= MAX_LABEL_WORDS and end - border <= MAX_LABEL_LENGTH
    return border if is_short and not SENTENCE.search(text, border, stem) else None


def _border(line: Line, floor: int, end: int, known: int | None, is_crowded: bool) -> int | None:
    """The last place before `end` at which the line begins, a mark parts it, or an element does."""
    text = line.text
    borders = [] if floor else [0]
    for found in BREAK.finditer(text, floor + 1, end):
        if floor or is_crowded or found.end() == known or BAR.match(found[0]):
            borders.append(found.end())
    first = line.runs[0]
    follows_a_thing = bool(floor) or first.link is not None or has_digit(first.text)
    for run in line.runs[1:]:
        is_inside = floor + 1 < run.offset < end and has_letter(text[run.offset : end])
        if is_inside and (follows_a_thing or run.offset == known):
            borders.append(end - len(text[run.offset : end].lstrip(" ,;|")))
    return max(borders, default=None)


def _known_start(line: Line, floor: int, end: int, terminology: Terminology[Term]) -> int | None:
    """Where the longest known label that ends at `end` begins."""
    plain = lowered(line)
    for start in WORD_START.finditer(plain, max(floor, end - MAX_KNOWN_LENGTH), end):
        words = plain[start.start() : end]
        if words.count(" ") <= MAX_KNOWN_WORDS and terminology.exact(words):
            return start.start()
    return None


def _whole_word(text: str, floor: int, known: int, end: int) -> int:
    """Where spaces part the pairs, an unspaced label runs from the last of them."""
    start = max(text.rfind(" ", floor, known) + 1, floor)
    is_word = end - start <= MAX_UNSPACED_LENGTH and text[start:end].isalpha()
    return start if is_word and (start > floor or not floor) else known


def _run_on_start(text: str, floor: int, end: int, known: int | None, colons: int) -> int | None:
    """A label that runs on from a value is known, or begins at a capital or after a space."""
    words = list(SPACED_WORD.finditer(text, floor, end))
    if known is not None and text[known] >= FIRST_UNSPACED:
        return _whole_word(text, floor, known, end)
    if known is not None and (text[known].isupper() or not words[1:]):
        return known
    if words[1:] and words[-1][0][-1] >= FIRST_UNSPACED:
        return words[-1].start()
    for place in reversed(range(max(1, len(words) - MAX_KNOWN_WORDS + 1), len(words))):
        word, before = words[place][0], words[place - 1][0]
        if not word.replace("-", "").isalpha() or (
            known is not None and colons > 1 and place < len(words) - 2
        ):
            break
        # "The Salt Road: A Novel" is all one value.
        if word[0].isupper() and (colons > 2 or not before[0].isupper()):
            return words[place].start()
    return known


def _set_apart(line: Line, terminology: Terminology[Term]) -> Iterator[Label]:
    """Known words in an element of their own. Inside a sentence they are merely stressed."""
    previous = None
    for run, following in zip(line.runs, line.runs[1:], strict=False):
        is_own = run.element is not line.area.element and run.link is None
        in_sentence = previous is not None and previous.text[-1].isalpha() and run.text[0].islower()
        goes_on = following.text[0].islower() and not run.style.bold
        if is_own and len(run.text) <= MAX_KNOWN_LENGTH and not (in_sentence or goes_on):
            found = terminology.exact(run.text.lower())
            if found and not found.meaning.title:
                yield Label(run.offset, run.offset + len(run.text), False)
        previous = run


def _before_figures(
    line: Line, terminology: Terminology[Term], labels: list[Label]
) -> Iterator[Label]:
    """As in "Item #4471" and "Tel 555 0100": the known words open a clause."""
    if line.area.element.tag in HEADINGS[:2] or line.runs[0].link or not DIGIT.search(line.folded):
        return
    plain, is_crowded = lowered(line), bool(labels)
    for count, figure in enumerate(FIGURE.finditer(plain)):
        if count == MAX_FIGURES and not is_crowded:
            return
        end = len(plain[: figure.start() + (figure[0][0] in "#№")].rstrip())
        start = _known_start(line, 0, end, terminology) if end else None
        found = terminology.exact(plain[start:end]) if start is not None else None
        if start is None or found is None or found.meaning.title:
            continue
        opens = not plain[:start].rstrip()[-1:].isalnum() or any(
            run.offset == start for run in line.runs
        )
        if found.meaning.type == "money":
            is_long = end - start >= MIN_PRICE_LABEL_LENGTH or not plain[start:end].isascii()
            opens = is_long and (opens or is_crowded)
        if opens and plain[end - 1] not in ":,;":
            yield Label(start, end, False)
