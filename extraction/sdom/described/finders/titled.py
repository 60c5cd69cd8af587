"""Candidates in the page's `<title>`: its subject's name, and texts of a known shape."""

from collections.abc import Iterator

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.shapes import shape_in
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import is_furniture
from extraction.vocabulary import fold


def titled_names(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    for part in sheet.title.parts:
        if not is_furniture(part) and not _ends_in_label(sheet, term, part):
            yield from _read(sheet, term, part, [Signal.TITLE, Signal.ONLY_PAGE_TITLE])


def titled_values(sheet: Sheet) -> Iterator[Candidate]:
    """Such as a job's town, or a teacher's department."""
    for term in sheet.terms.values():
        if term.type != "text" or not term.looks_like or term.title or term.labelled:
            continue
        for part in sheet.title.parts:
            if span := shape_in(sheet, term, part, expected=False):
                yield from _read(sheet, term, part[slice(*span)], [Signal.TITLED])


def _read(sheet: Sheet, term: Term, text: str, signals: list[Signal]) -> Iterator[Candidate]:
    element, found = sheet.document.first("title"), sheet.reader.read(term, text, expected=False)
    if element and found:
        value = [found.value] if term.repeated else found.value
        yield Candidate(
            term=term, value=value, shown=text, element=element, line=None, signals=signals
        )


def _ends_in_label(sheet: Sheet, term: Term, text: str) -> bool:
    """In the shape of a name, "Basketball Players" is still the name of a list."""
    return term.type == "person" and sheet.terminology.exact(fold(text).split()[-1]) is not None
