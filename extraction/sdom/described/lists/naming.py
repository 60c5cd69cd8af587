"""Candidates for the title of a list's entry."""

import re
from collections.abc import Sequence

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.extent import WORDED_TYPES
from extraction.sdom.described.finders.headings import (
    LEADING_LINES,
    LONGEST_TITLE,
    look_of,
    title_in,
)
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.stretch import Stretch
from extraction.visual.areas import Line
from extraction.visual.text import markedness

ENTRY_BREAK = re.compile(r"\s[-–—]\s|[|•·]")


def entry_titles(
    sheet: Sheet, term: Term, lines: Sequence[Line], values: Sequence[Candidate]
) -> list[Candidate]:
    """The texts that could name an entry of a list: the first and the most marked lead."""
    found: list[Candidate] = []
    taken = {
        (one.line, one.text) for one in values if one.label or one.term.type not in WORDED_TYPES
    } | {(one.line, one.shown) for one in values if one.term.type not in WORDED_TYPES}
    for line in lines[:LEADING_LINES]:
        if not line.runs or line.hidden > lines[0].hidden or len(line.text) > LONGEST_TITLE:
            continue
        one = title_in(sheet, term, _leading_part(sheet, line), look_of(sheet, line))
        if one and (one.line, one.value) not in taken:
            one.signals += [Signal.LEADS_ENTRY] * (not found) + [Signal.LINKED] * bool(one.link)
            found.append(one)
    return found


def _leading_part(sheet: Sheet, line: Line) -> Stretch:
    """An entry's name is its first link or marked text, or else what comes before its facts."""
    whole = Stretch.whole(line)
    runs = [run for run in line.runs if Stretch.of(run).has_words] or line.runs
    default = sheet.layout.default
    end = len(line.text)
    for run in runs[1:]:
        is_plainer = markedness(run.style, default) < markedness(runs[0].style, default)
        if is_plainer or run.link is not runs[0].link:
            end = run.offset
            break
    if len(runs) == 1 and not runs[0].link and not runs[0].style.bold:
        whole = next(whole.split(ENTRY_BREAK), whole)
    starts = [one.place.start for one in sheet.labels.get(line.index, []) if one.match]
    return Stretch(line, whole.start, min(end, whole.end, *filter(None, starts)))
