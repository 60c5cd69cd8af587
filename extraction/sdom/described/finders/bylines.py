"""Candidates that stand alone just after a title, as an author or an employer does."""

import re
from collections.abc import Iterator

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.making import candidate
from extraction.sdom.described.finders.shapes import (
    CLAUSE,
    proper_name,
)
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import names_section
from extraction.visual.areas import Line

MAX_BYLINE_LENGTH = 60
BYLINE_LINES = 2
DASH = re.compile("[-–—] ")


def bylines(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    """They count only if the line that they follow turns out to be the record's title."""
    for title in filter(sheet.may_be_title, sheet.telling_lines):
        for place in _places(sheet, title):
            name = _name_in(term, place)
            found = name and candidate(sheet, term, name, Signal.BYLINE, expected=False)
            if found and not names_section(found.text):
                found.label_line = title.index
                yield found


def _places(sheet: Sheet, title: Line) -> Iterator[Excerpt]:
    """After a dash in the title's own line, and in the lines beneath it."""
    for run in title.runs[1:2]:
        if dash := DASH.match(run.text):
            yield Excerpt.of(run).part(dash.end(), len(run.text))
    for line in sheet.lines_after(title, BYLINE_LINES):
        yield sheet.until_label(line, 0)


def _name_in(term: Term, place: Excerpt) -> Excerpt | None:
    """The place's first fact, if that is a proper name and no more."""
    first = next(place.split(CLAUSE), None)
    if first is None or len(first.text) > MAX_BYLINE_LENGTH:
        return None
    if len(first.runs) > 1 and not term.repeated:
        first = Excerpt.of(first.runs[0])
    opening = next(first.without_raised()).text.strip(" ,.")
    name = proper_name(term, first).text.strip()
    return first if opening[:1].isalpha() and name.startswith(opening) else None
