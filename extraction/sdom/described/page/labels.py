"""Finding the labels in a line, whether or not they belong to a term."""

import re
from dataclasses import replace
from typing import NamedTuple

from extraction.schemas import CLOSE, LOOSE, Term
from extraction.schemas.labels import COLON, LabelMatch, Terminology
from extraction.sdom.described.page.excerpt import SEPARATOR, Excerpt
from extraction.values.characters import SPACED_WORD, has_digit, without_colon
from extraction.visual.areas import Line, Run
from extraction.visual.text import COLONS

CLAUSE_END = re.compile(rf"{SEPARATOR.pattern}|[,;，；。]|\s[-–—]\s|(?<=[a-z\d]{{4}})\.\s")
MAX_LABEL_LENGTH = 45
MAX_LABEL_WORDS = 4


class Label(NamedTuple):
    """A label with its colon, and the term that it stands for, if any."""

    place: Excerpt
    match: LabelMatch[Term] | None
    has_colon: bool

    @property
    def ends_line(self) -> bool:
        """Whether nothing follows it on its line, so that its value must be beneath."""
        return self.place.end == len(self.place.line.text)

    @property
    def text(self) -> str:
        return self.place.text.strip(" :：-–—•·|(")


def find_labels(line: Line, terminology: Terminology[Term]) -> list[Label]:
    """The line's labels in order: all with a colon, and the synonyms that stand apart."""
    labels, floor = [], 0
    for colon in COLON.finditer(line.text):
        floor_of_label = max(floor, colon.start() - MAX_LABEL_LENGTH - 1)
        if label := _before_colon(Excerpt(line, floor_of_label, colon.end()), terminology):
            labels.append(label)
        floor = colon.end()
    with_colon = {run for label in labels for run in label.place.runs}
    if not labels and len(line.text) <= MAX_LABEL_LENGTH:
        match = terminology.exact(line.folded) or _qualified(line, terminology)
        if match:
            return [Label(Excerpt.whole(line), match, has_colon=False)]
    if len(line.runs) > 1:
        labels += _standing_apart(line, with_colon, terminology)
    return sorted(labels, key=lambda label: label.place.start)


def _qualified(line: Line, terminology: Terminology[Term]) -> LabelMatch[Term] | None:
    """A synonym and a bracket after it, as in "Height (cm)"."""
    name, bracket, rest = line.folded.partition("(")
    is_qualifier = bracket and rest.endswith(")") and not has_digit(rest)
    return terminology.exact(name) if is_qualifier else None


def _before_colon(reach: Excerpt, terminology: Terminology[Term]) -> Label | None:
    line = reach.line
    start, is_bounded = _clause_start(reach)
    words = [word.start() for word in SPACED_WORD.finditer(line.text, start, reach.end - 1)]
    if not words:
        return None
    if is_bounded and len(words) <= MAX_LABEL_WORDS:
        place = Excerpt(line, words[0], reach.end)
        return Label(place, terminology.closest(without_colon(place.text)), has_colon=True)
    # The label runs on from the value before it, so only a synonym or a capital shows its start.
    words = words[-MAX_LABEL_WORDS:]
    capitals = [start for start in words[-2:] if line.text[start].isupper()]
    for start in words:
        match = terminology.closest(line.text[start : reach.end - 1])
        if match and match.closeness >= CLOSE:
            earlier = max((one for one in words if one < start), default=start)
            if match.meaning.false_friends.search(line.text[earlier:start].lower()):
                return Label(Excerpt(line, earlier, reach.end), None, has_colon=True)
            # "Book your hotel by phone:" is a sentence, which merely ends in a synonym.
            runs_on = earlier < start and line.text[earlier : start + 1].islower()
            if runs_on and not COLON.search(line.text, 0, start):
                match = replace(match, closeness=LOOSE)
            return Label(Excerpt(line, start, reach.end), match, has_colon=True)
    return Label(Excerpt(line, (capitals or words)[-1], reach.end), None, has_colon=True)


def _clause_start(reach: Excerpt) -> tuple[int, bool]:
    """Where the words before a colon begin, and whether something shows that they begin there."""
    before = Excerpt(reach.line, reach.start, reach.end - 1)
    starts = [
        found.end() for found in CLAUSE_END.finditer(reach.line.text, before.start, before.end)
    ]
    worded = [run for run in before.runs if Excerpt.of(run).has_words]
    if worded and worded[-1].offset >= reach.start:
        starts.append(worded[-1].offset)
    return max(starts, default=reach.start), bool(starts)


def _standing_apart(line: Line, taken: set[Run], terminology: Terminology[Term]) -> list[Label]:
    """Runs that are a synonym and no more. One inside a sentence is merely a stressed word."""
    labels = []
    for previous, run in zip((None, *line.runs), line.runs, strict=False):
        if run in taken or len(run.text) > MAX_LABEL_LENGTH:
            continue
        follows_label = previous in taken and line.text[: run.offset].rstrip().endswith(COLONS)
        in_sentence = previous and run.text[0].islower() and previous.text[-1].isalpha()
        if not follows_label and not in_sentence and (match := terminology.exact(run.text.lower())):
            labels.append(Label(Excerpt.of(run), match, has_colon=False))
    return labels
