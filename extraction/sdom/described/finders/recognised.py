"""Candidates that tell what they are: a telephone number, a known genre, an address block."""

import re
from collections.abc import Iterator

from extraction.query.typed import DISTINCTIVE
from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.links import in_links
from extraction.sdom.described.finders.making import candidate
from extraction.sdom.described.finders.shapes import (
    CLAUSE,
    MAX_FACT_LINE_LENGTH,
    is_ruled_out,
    shape_in,
    shapes_in,
)
from extraction.sdom.described.finders.sums import sums
from extraction.sdom.described.page.excerpt import BAR, Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.values.addresses import may_be_street, names_town
from extraction.values.characters import has_digit
from extraction.values.phones import is_long_number
from extraction.visual.areas import Line
from extraction.vocabulary import fold

MAX_DAY_LENGTH = 16
MAX_PARAGRAPH_LENGTH = 2000
# A value that makes up this much of its text stands on its own.
OWN_SHARE = 0.6
COMMA_OR_CLAUSE = re.compile(f",|{CLAUSE.pattern}")
LIST_ITEM = re.compile(r"[,/&()]|\band\b")
# These are never a passing mention, in a line of facts.
CONTACT_TYPES = ("email", "phone", "address")


def recognised(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    if term.type == "money":
        yield from sums(sheet, term)
    elif _has_shape(term) or term.examples:
        for line in sheet.telling_lines:
            if len(line.text) <= MAX_PARAGRAPH_LENGTH:
                yield from _in_line(sheet, term, line)
    if term.type in ("email", "phone") and sheet.lines:
        yield from in_links(sheet, term)


def _has_shape(term: Term) -> bool:
    return term.type in DISTINCTIVE or term.looks_like is not None


def _in_line(sheet: Sheet, term: Term, line: Line) -> Iterator[Candidate]:
    if _is_told_by_town(sheet, term, line) or _is_all_a_day(sheet, term, line):
        yield from filter(None, [candidate(sheet, term, Excerpt.whole(line), Signal.RECOGNISED)])
    # A shape may be anchored to a part of the line; anything else shows in the whole.
    elif term.looks_like or shape_in(sheet, term, line.text, expected=False):
        for clause in _clauses(sheet, term, line):
            found = (_at(sheet, term, place, clause) for place in shapes_in(sheet, term, clause))
            yield from filter(None, found)


def _at(sheet: Sheet, term: Term, place: Excerpt, clause: Excerpt) -> Candidate | None:
    if is_ruled_out(term, place):
        return None
    if _stands_alone(term, place, clause):
        is_list = term.repeated and term.type != "address"
        found = candidate(sheet, term, clause if is_list else place, Signal.RECOGNISED)
    elif _is_worth_mention(sheet, term, place, clause):
        found = candidate(sheet, term, place, Signal.MENTIONED)
    else:
        return None
    if found is None or (term.type == "url" and sheet.is_own_site(found.text)):
        return None
    if term.type in ("date", "url") and _has_other_label(sheet, place):
        found.signals.append(Signal.OTHER_LABEL)
    return found


def _has_other_label(sheet: Sheet, place: Excerpt) -> bool:
    """Pages show many dates: the one after "Deadline:" is not the one that we know no label for."""
    index = place.line.index
    labels = [one for one in sheet.labels.get(index, ()) if one.place.end <= place.start]
    above = [one for one in sheet.labels.get(index - 1, ()) if one.ends_line]
    return any(one.match is None for one in (labels or above)[-1:])


def _clauses(sheet: Sheet, term: Term, line: Line) -> Iterator[Excerpt]:
    """The parts of a line that could each be a value: those between its labels and separators."""
    if line.index not in sheet.labels and _has_shape(term) and not BAR.search(line.text):
        yield Excerpt.whole(line)
        return
    start = 0
    for label in (*sheet.labels.get(line.index, ()), None):
        end = label.place.start if label else len(line.text)
        # A shape may hold a lesser separator, as "27 city / 36 highway" does.
        for clause in Excerpt(line, start, end).split(BAR if _has_shape(term) else CLAUSE):
            yield clause.part(clause.text.startswith(" "), len(clause.text.rstrip()))
        start = label.place.end if label else end


def _stands_alone(term: Term, place: Excerpt, clause: Excerpt) -> bool:
    """Whether the value is most of its text or its own element, or one of a list of its like."""
    is_fact_line = len(clause.text) <= MAX_FACT_LINE_LENGTH
    if term.type in CONTACT_TYPES and is_fact_line:
        return True
    length = place.end - place.start
    is_shape = term.looks_like and not term.known_values.is_all_of(fold(place.text))
    parts = clause.split(COMMA_OR_CLAUSE if is_shape and is_fact_line else CLAUSE)
    around = next((one for one in parts if one.end >= place.end), clause)
    if length >= OWN_SHARE * len(around.text.strip()):
        return True
    if is_fact_line and length >= OWN_SHARE * sum(len(run.text) for run in place.runs):
        has_a_run_a_word = len(clause.runs) > len(clause.text.split()) * OWN_SHARE
        return bool(is_shape) or term.type in DISTINCTIVE or has_a_run_a_word
    items = [fold(one.text) for one in clause.split(LIST_ITEM)]
    return sum(map(term.known_values.is_all_of, items)) * 2 >= len(items) > 1


def _is_worth_mention(sheet: Sheet, term: Term, place: Excerpt, clause: Excerpt) -> bool:
    """A known word turns up in any prose. It counts in "Thai food", and leading the title."""
    is_known = term.type == "choice" or term.known_values.is_all_of(fold(place.text))
    if not is_known:
        return True
    if term.looks_like and sheet.reader.searcher.search(term.looks_like, clause.text):
        return True
    following = fold(Excerpt(place.line, place.end, clause.end).text)
    if term.labels.starts(following) or sheet.subject_words.starts(following):
        return True
    return (
        place.start == clause.start
        and sheet.may_be_title(place.line)
        and sheet.title.echoes(clause.text)
    )


def _is_told_by_town(sheet: Sheet, term: Term, line: Line) -> bool:
    """The line above a town's is a street, and the digits beneath it are a telephone number."""
    if term.type == "address" and may_be_street(line.text) and not names_town(line.text):
        return any(names_town(one.text) for one in sheet.lines_after(line, 1))
    if term.type == "phone" and line.index and is_long_number(line.text):
        return names_town(sheet.lines[line.index - 1].text)
    return False


def _is_all_a_day(sheet: Sheet, term: Term, line: Line) -> bool:
    """On a line of their own, "Nov 18" and "3 days ago" are dates."""
    if term.type != "date" or len(line.text) > MAX_DAY_LENGTH or not has_digit(line.text):
        return False
    found = sheet.reader.read(term, line.text, expected=True)
    # A year or a month alone names an archive or a copyright.
    return found is not None and found.value[0] == "-" and found.end - found.start == len(line.text)
