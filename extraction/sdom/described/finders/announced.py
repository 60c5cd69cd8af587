"""Candidates that words announce without a colon: "by Ann Lee", "320 pages"."""

import re
from collections.abc import Iterator

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.making import WORDED_TYPES, candidate
from extraction.sdom.described.finders.shapes import (
    CLAUSE,
    MAX_FACT_LINE_LENGTH,
    is_ruled_out,
    proper_name,
    shape_in,
)
from extraction.sdom.described.page.excerpt import Excerpt, lowered
from extraction.sdom.described.page.sheet import Sheet
from extraction.visual.areas import Line

# How many characters may stand between a label with no colon and its value.
LABEL_GAP = len(" on: ")
MAX_WORDS_BEFORE_LEAD_IN = 1
NUMBER_AT_END = re.compile(r"\d[\d.,]{0,12} ?$")


def announced(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    for line in sheet.telling_lines:
        if term.after:
            yield from _led_in(sheet, term, line)
        if not term.title and term.type != "person" and len(line.text) <= MAX_FACT_LINE_LENGTH:
            yield from _beside_synonym(sheet, term, line)


def _led_in(sheet: Sheet, term: Term, line: Line) -> Iterator[Candidate]:
    """What follows words such as "by" or "posted on"."""
    lead = term.lead_ins.search(lowered(line))
    if lead is None or is_ruled_out(term, Excerpt(line, *lead.span())):
        return
    rest = sheet.until_label(line, lead.end())
    if not rest.has_words and lead.start() == 0 and rest.end == len(line.text):
        rest = next(map(Excerpt.whole, sheet.lines_after(line, 1)), rest)
    if term.type in WORDED_TYPES:
        rest = proper_name(term, rest)
    elif not _begins_at_once(sheet, term, rest):
        return
    if rest.has_words and (found := candidate(sheet, term, rest, Signal.LED_IN)):
        is_set_apart = len(line.text) <= MAX_FACT_LINE_LENGTH and found.link
        if _is_in_sentence(line, lead.start()) and not is_set_apart and not term.title:
            found.signals[0] = Signal.MENTIONED
        found.label = line.text[lead.start() : lead.end()]
        yield found


def _is_in_sentence(line: Line, start: int) -> bool:
    """Whether the words at a place run on from others, as in "Book your hotel by phone"."""
    words_before = CLAUSE.split(line.text[:start])[-1].split()
    is_fact_line = len(line.text) <= MAX_FACT_LINE_LENGTH
    begins_run = is_fact_line and any(one.offset == start for one in line.runs)
    return len(words_before) > MAX_WORDS_BEFORE_LEAD_IN and not begins_run


def _beside_synonym(sheet: Sheet, term: Term, line: Line) -> Iterator[Candidate]:
    """A label with no colon in the value's own text: "Tel 555 0100", "320 pages"."""
    found = term.labels.search(lowered(line))
    label = Excerpt(line, *found.span()) if found else None
    if label is None or is_ruled_out(term, label) or _is_part_of_value(sheet, term, label):
        return
    rest = sheet.until_label(line, label.end)
    number = NUMBER_AT_END.search(line.text, 0, label.start)
    is_taken = any(
        one.place.start < label.end <= one.place.end for one in sheet.labels.get(line.index, ())
    )
    if number and term.type in ("integer", "number") and not rest.text.lstrip().startswith(":"):
        value = candidate(sheet, term, Excerpt(line, *number.span()), Signal.LED_IN)
    elif not _begins_at_once(sheet, term, rest):
        # A date is unmistakable further on too: "Posted by Ann Lee on 3 May 2010".
        is_date = term.type == "date"
        value = candidate(sheet, term, rest, Signal.LOOSELY_LABELLED, False) if is_date else None
    elif is_taken or (term.type in ("phone", "text") and _is_in_sentence(line, label.start)):
        return
    else:
        if _is_shapeless(term):
            rest = rest._replace(end=min(rest.end, Excerpt.of(rest.runs[0]).end))
        value = candidate(sheet, term, rest, Signal.LED_IN)
    if value:
        value.label = label.text
        yield value


def _is_part_of_value(sheet: Sheet, term: Term, label: Excerpt) -> bool:
    """As in "27 mpg", or at the end of a longer word in a script without spaces."""
    text = label.line.text
    if term.type == "text" and text[: label.start][-1:].isalpha():
        return True
    shape = shape_in(sheet, term, text, expected=False) if term.looks_like else None
    return shape is not None and shape[0] <= label.start < shape[1]


def _is_shapeless(term: Term) -> bool:
    return term.type == "text" and not (term.looks_like or term.examples)


def _begins_at_once(sheet: Sheet, term: Term, rest: Excerpt) -> bool:
    if _is_shapeless(term):
        # Only a figure shows that the word before it is a label: "Ready in 20 minutes".
        return rest.text[:1] == " " and rest.text[1:2].isdigit()
    span = shape_in(sheet, term, rest.text, expected=True)
    return span is not None and span[0] <= LABEL_GAP
