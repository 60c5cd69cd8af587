"""Candidates that a label or a table's header announces."""

from collections.abc import Iterator
from itertools import zip_longest

from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.html.element import Element
from extraction.schemas import CLOSE, Term
from extraction.schemas.labels import MAX_LABEL_LENGTH, LabelMatch
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.links import linked_value
from extraction.sdom.described.finders.making import WORDED_TYPES, candidate
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.labels import Label
from extraction.sdom.described.page.pairing import value_line
from extraction.sdom.described.page.sheet import Sheet
from extraction.visual.areas import Line
from extraction.visual.tables import Table
from extraction.vocabulary import fold

ELEMENTS_TO_FIELD = 12
FORM_FIELDS = ("input", "select", "textarea")
BUTTONS = ("hidden", "submit", "button", "image")


def labelled(sheet: Sheet) -> Iterator[Candidate]:
    headers = {
        line.index
        for table in sheet.tables
        for stack in table.headers
        for cell in stack
        if len(cell.text) <= MAX_LABEL_LENGTH
        for line in sheet.layout.lines_in(cell.element)
    }
    for index, labels in sheet.labels.items():
        if index in headers:
            continue
        for label, following in zip_longest(labels, labels[1:]):
            end = following.place.start if following else len(label.place.line.text)
            found = (_after_label(sheet, label, match, end) for match in _meanings(sheet, label))
            yield from filter(None, found)
    for table in sheet.tables:
        yield from _in_columns(sheet, table)


def _meanings(sheet: Sheet, label: Label) -> list[LabelMatch[Term]]:
    """A label like "Height / Weight" names two terms, if each can pick out its own value."""
    if label.match is None:
        return []
    parts = map(sheet.terminology.exact, fold(label.text).split("/"))
    picky = [one for one in parts if one and (one.meaning.pattern or one.meaning.type != "text")]
    return picky if len(picky) > 1 else [label.match]


def _after_label(sheet: Sheet, label: Label, match: LabelMatch[Term], end: int) -> Candidate | None:
    term, line = match.meaning, label.place.line
    if term.terms or term.name not in sheet.terms:
        return None
    # A value of the right type shows that the word before it is a label.
    is_sure = label.has_colon or term.type not in WORDED_TYPES
    source = Signal.LABELLED if is_sure else Signal.HEADED
    source = source if match.closeness >= CLOSE else Signal.LOOSELY_LABELLED
    place = Excerpt(line, label.place.end, end)
    if not place.has_words and _is_own_link(sheet, term, label):
        place, source = label.place, Signal.LED_IN
    elif _is_bracketed(label):
        place = Excerpt.whole(line) if term.repeated else Excerpt(line, 0, label.place.start)
    elif not place.has_words:
        beneath = value_line(sheet, line) if end == len(line.text) else None
        if beneath is None:
            return None
        stop = [one.place.start for one in sheet.labels.get(beneath.index, []) if one.has_colon]
        place = Excerpt(beneath, 0, next(filter(None, stop), len(beneath.text)))
    if source is Signal.HEADED and _are_neighbouring_cells(line, place.line):
        source = Signal.LABELLED
    if source is not Signal.LABELLED and term.looks_like:
        # A heading stands above more than its value.
        span = sheet.reader.searcher.search(term.looks_like, place.text)
        place = place.part(*span) if span else place
    # A bare word may be a heading or a tab, so what follows it must look like a name to be one.
    is_expected = source is Signal.LABELLED or term.type != "person"
    found = candidate(sheet, term, place, source, is_expected)
    if found is None or _is_form_field(sheet, label.place.element, found.element):
        return None
    found.label, found.label_line, found.rank = label.text, line.index, match.rank
    is_word = not label.has_colon and term.type in WORDED_TYPES
    if is_word and _is_menu_like(label.place, place):
        found.signals.append(Signal.MENU_LIKE)
    if place.line is not line and _opens_choices(sheet, term, place.line, label.has_colon):
        found.signals.append(Signal.ONE_OF_MANY)
    return found


def _are_neighbouring_cells(label: Line, value: Line) -> bool:
    """The first cell of a row, and a `<dt>`, is a label as surely as a colon makes one."""
    first, second = label.area.element, value.area.element
    if first is second or first.parent is not second.parent or first.parent is None:
        return False
    return first.tag == "dt" or (first.tag in ("td", "th") and first.parent.children[0] is first)


def _is_bracketed(label: Label) -> bool:
    """Whether the label follows its value, as in "Ann Lee (Author)"."""
    place = label.place
    before = Excerpt(place.line, 0, place.start)
    opens = place.text.startswith("(") or before.text.rstrip().endswith("(")
    return opens and before.has_words and not label.has_colon


def _is_own_link(sheet: Sheet, term: Term, label: Label) -> bool:
    """Whether the label is a link to its value, as "Website" and "E-mail" often are."""
    link = None if label.has_colon else label.place.link
    value = linked_value(sheet, term, link) if link else None
    return value is not None and not (term.type == "url" and sheet.is_own_site(value))


def _is_form_field(sheet: Sheet, label: Element, value: Element) -> bool:
    """A label before a box to fill in asks for a value; it gives none."""
    between = sheet.document.elements[label.index : value.index][:ELEMENTS_TO_FIELD]
    return any(one.tag in FORM_FIELDS and one.attrs.get("type") not in BUTTONS for one in between)


def _is_menu_like(label: Excerpt, value: Excerpt) -> bool:
    """A word that leads elsewhere, or is one item among its like, labels nothing."""
    first, second = label.runs[0], value.runs[0]
    if first.link and not first.link.attrs["href"].startswith(SCRIPTED_LINKS):
        return first.link is not second.link and first.style == second.style
    alike = first.style == second.style and first.element.tag == second.element.tag
    same_class = first.element.attrs.get("class") == second.element.attrs.get("class")
    return alike and same_class and (first.link is not None or first.element.tag == "li")


def _opens_choices(sheet: Sheet, term: Term, line: Line, has_colon: bool) -> bool:
    """Links one under another are the choices that narrow a search."""
    link = line.runs[0].link
    if link is None:
        return False
    following = [one.runs[0].link for one in sheet.lines_after(line, 1) if len(one.runs) == 1]
    is_list = line.area.element.tag == "li" and any(
        one and one.parent and link.parent and one.parent.parent is link.parent.parent
        for one in following
    )
    return is_list and not (term.repeated or has_colon)


def _in_columns(sheet: Sheet, table: Table) -> Iterator[Candidate]:
    for column, label in enumerate(table.labels):
        match = sheet.terminology.closest(label)
        if match is None or match.meaning.terms or match.meaning.name not in sheet.terms:
            continue
        source = Signal.LABELLED if match.closeness >= CLOSE else Signal.LOOSELY_LABELLED
        for cell in filter(None, (row.cells[column] for row in table.rows)):
            line = next((one for one in sheet.layout.lines_in(cell.element) if one.runs), None)
            if line and (found := candidate(sheet, match.meaning, Excerpt.whole(line), source)):
                found.label, found.rank = label, match.rank
                found.is_in_column = len(table.rows) > 1
                if match.meaning.type == "money":
                    found.currency = sheet.reader.currency(line.text, header=label)
                yield found
