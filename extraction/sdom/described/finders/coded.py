"""Candidates in elements and links that the page's code names after a term."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from extraction.blocks.class_names import words_in
from extraction.html.element import Element
from extraction.schemas import Term
from extraction.schemas.labels import label_key
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.making import candidate
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import text_key
from extraction.visual.areas import Line

NAMING_ATTRIBUTES = ("class", "id", "itemprop", "property", "rel", "data-testid")
# The folder or parameter by which a link says what it leads to: /author/ann-lee, ?genre=drama.
LINK_WORD = re.compile(r"(?<=[/?&])[a-zA-Z_-]{4,20}(?=[/=][^/&])")
MAX_NAMED_LINES = 2
MAX_ADDRESS_LINES = 5
MAX_NAMED_TEXT_LENGTH = 100


def named_in_code(sheet: Sheet) -> Iterator[Candidate]:
    """Short texts whose element's class, id or link is named after a term."""
    by_name = {
        label_key(name.lower()): term
        for term in sheet.terms.values()
        if not (term.terms or term.title or term.labelled)
        for name in (*term.markup, term.name)
    }
    if not by_name:
        return
    for element in sheet.document.elements:
        if element.attrs and sheet.layout.has_text(element):
            term = next(filter(None, map(by_name.get, _words(element))), None)
            if term and (found := _named(sheet, term, element)):
                yield found


def lines_named_as_title(sheet: Sheet, term: Term) -> set[Line]:
    """Those that open an element named like "jobTitle". A bare "title" is any box's."""
    names = {text_key(name) for name in term.synonyms if " " in name}
    return {
        line
        for element in (sheet.document.elements if names else ())
        if element.attrs and not names.isdisjoint(_own_words(element))
        for line in sheet.layout.lines_in(element)[:1]
    }


def _own_words(element: Element) -> tuple[str, ...]:
    return _code_words(" ".join(filter(None, map(element.attrs.get, NAMING_ATTRIBUTES))))


def _words(element: Element) -> tuple[str, ...]:
    """Those of its names, and then of its link."""
    linked = LINK_WORD.findall(element.attrs["href"]) if "href" in element.attrs else ()
    return (*_own_words(element), *[text_key(word).removesuffix("s") for word in linked])


@lru_cache(maxsize=4096)
def _code_words(names: str) -> tuple[str, ...]:
    """`ctl00_companyName` gives "companyname", "name", "company" and so on, the last first."""
    found = []
    for name in names.split():
        words = words_in(name)[::-1]
        found += [second + first for first, second in pairwise(words)]
        found += [word.removesuffix("s") if len(word) > len("address") else word for word in words]
        found += words
    return tuple(found)


def _named(sheet: Sheet, term: Term, element: Element) -> Candidate | None:
    layout = sheet.layout
    first, end = layout.run_starts[element.index], layout.run_ends[element.index]
    line_count = layout.runs[end - 1].line.index - layout.runs[first].line.index + 1
    if line_count > (MAX_ADDRESS_LINES if term.type == "address" else MAX_NAMED_LINES):
        return None
    runs = [
        run
        for run in layout.runs[first : min(end, first + MAX_NAMED_TEXT_LENGTH)]
        if run.offset >= 0
    ]
    if not runs or sum(len(run.text) for run in runs) > MAX_NAMED_TEXT_LENGTH:
        return None
    line = runs[0].line
    last = [run for run in runs if run.line is line][-1]
    place = Excerpt(line, runs[0].offset, Excerpt.of(last).end)
    labels = sheet.labels.get(line.index, [])
    # What has a label is the label's business.
    if any(label.place.start < place.end for label in labels):
        return None
    if term.false_friends.search(line.folded):
        return None
    return candidate(sheet, term, place, Signal.NAMED_IN_CODE, expected=term.type != "money")
