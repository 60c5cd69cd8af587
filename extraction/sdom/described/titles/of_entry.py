"""Candidates for the title of a list's entry."""

import re
from collections.abc import Iterator, Sequence

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal, holding
from extraction.sdom.described.finders.making import WORDED_TYPES
from extraction.sdom.described.lists.scopes import Scope
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.titles.headings import (
    LEADING_LINES,
    MAX_TITLE_LENGTH,
    look_signals,
    title_in,
)
from extraction.visual.areas import Line
from extraction.visual.text import markedness

ENTRY_BREAK = re.compile(r"\s[-–—]\s|[|•·]")


def entry_titles(
    sheet: Sheet, term: Term, scope: Scope, values: Sequence[Candidate]
) -> list[Candidate]:
    """The texts that could name an entry of a list: the first and the most marked lead."""
    typed = [one for one in values if one.term.type not in WORDED_TYPES]
    taken = {(one.line, one.text) for one in values if one.label}
    taken |= {(one.line, text) for one in typed for text in (one.text, one.shown)}
    found: list[Candidate] = []
    for place, is_name in _places(sheet, scope):
        one = title_in(sheet, term, place, look_signals(sheet, place.line))
        if one and (one.line, one.text) not in taken:
            conditions = {
                Signal.LEADS_ENTRY: not found,
                Signal.LINKED: one.link,
                Signal.NAMES_ENTRY: is_name,
            }
            one.signals += holding(conditions)
            found.append(one)
    return found


def _places(sheet: Sheet, scope: Scope) -> Iterator[tuple[Excerpt, bool]]:
    """Each line's opening, and whether it is what the layout takes for the entry's name."""
    for number, line in enumerate(scope.lines):
        if (
            not line.runs
            or line.hidden > scope.lines[0].hidden
            or len(line.text) > MAX_TITLE_LENGTH
        ):
            continue
        start = line.text.find(scope.name) if scope.name else -1
        if scope.name and start >= 0:
            name = Excerpt(line, start, start + len(scope.name))
            yield (name if name.link or start else _leading_part(sheet, line)), True
        elif number < LEADING_LINES:
            yield _leading_part(sheet, line), False


def _leading_part(sheet: Sheet, line: Line) -> Excerpt:
    """An entry's name is its first link or marked text, or else what comes before its facts."""
    whole = Excerpt.whole(line)
    runs = [run for run in line.runs if Excerpt.of(run).has_words] or line.runs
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
    return Excerpt(line, whole.start, min(end, whole.end, *filter(None, starts)))
