"""All of a page's candidates, each with what speaks for it and against it."""

from extraction.sdom.described.candidates import Candidate
from extraction.sdom.described.finders.announced import announced
from extraction.sdom.described.finders.bylines import bylines
from extraction.sdom.described.finders.coded import named_in_code
from extraction.sdom.described.finders.labelled import labelled
from extraction.sdom.described.finders.recognised import recognised
from extraction.sdom.described.nesting import with_groups
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.weighing import weigh


def gather(sheet: Sheet) -> list[Candidate]:
    found = [*labelled(sheet), *named_in_code(sheet)]
    for term in sheet.terms.values():
        if not term.terms:
            found += announced(sheet, term)
            found += bylines(sheet, term) if term.byline else ()
            found += () if term.labelled or term.title else recognised(sheet, term)
    # A label may stand before the choices of a form.
    found = _with_neighbours_joined([one for one in found if one.element.tag != "option"])
    found.sort(key=lambda one: one.line or 0)
    weigh(sheet, found)
    for term in sheet.terms.values():
        if term.terms:
            found = with_groups(sheet, term, found, gather(sheet.nested(term)))
    return found


def _with_neighbours_joined(candidates: list[Candidate]) -> list[Candidate]:
    """In "Crime | Drama", a repeated term has one value of two items."""
    firsts: dict[object, Candidate] = {}
    for one in candidates:
        is_item = one.term.repeated and one.label is None
        place = one.term.name, one.source, one.line, one.label_line
        first = firsts.setdefault(place if is_item else one, one)
        if first is not one:
            first.value = list(dict.fromkeys([*first.value, *one.value]))
    return list(firsts.values())
