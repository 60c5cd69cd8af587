"""Candidates for what a page or an entry is called: the one place that looks for titles."""

from extraction.sdom.candidate import Candidate
from extraction.sdom.finders.titles.entries import find_entry_titles
from extraction.sdom.finders.titles.pages import PageTitles
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope


def find_titles(scope: Scope) -> list[Candidate]:
    term = scope.schema.title
    if term is None:
        return []
    if scope.kind == PAGE:
        return list(PageTitles(scope, term).find())
    return list(find_entry_titles(scope, term))
