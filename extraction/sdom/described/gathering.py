"""All of a page's candidates, each with what speaks for it and against it."""

from extraction.blocks.regions import Region
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.announced import announced
from extraction.sdom.described.finders.extent import WORDED_TYPES
from extraction.sdom.described.finders.labelled import labelled
from extraction.sdom.described.finders.recognised import recognised
from extraction.sdom.described.finders.shapes import LONGEST_FACT_LINE
from extraction.sdom.described.finders.stated import named_in_code
from extraction.sdom.described.page.sheet import Sheet, text_key
from extraction.values.money import format_amount
from extraction.vocabulary import fold

BY_REGION = {
    Region.SIDEBAR: Signal.IN_SIDEBAR,
    Region.FEATURED: Signal.IN_SIDEBAR,
    Region.HEADER: Signal.IN_HEADER,
    Region.MENU: Signal.IN_MENU,
}
# These are found by their shape, so it says nothing more for them.
FOUND_BY_SHAPE = frozenset({Signal.RECOGNISED, Signal.MENTIONED})
LONGEST_FACT = 100
MOST_OWN_VALUES = 5


def gather(sheet: Sheet) -> list[Candidate]:
    """In reading order."""
    found = [*labelled(sheet), *named_in_code(sheet)]
    for term in sheet.terms.values():
        if not term.terms and not term.title:
            found += announced(sheet, term)
            found += () if term.labelled else recognised(sheet, term)
    # The choices of a form say nothing of the page's subject.
    found = _with_neighbours_joined([one for one in found if one.element.tag != "option"])
    for one in found:
        one.signals += [*placement(sheet, one), *_shape(sheet, one)]
    found.sort(key=lambda one: one.line or 0)
    for term in sheet.terms.values():
        if term.examples or term.choices:
            _mark_menus([one for one in found if one.term is term and one.label is None])
    return found


def _mark_menus(candidates: list[Candidate]) -> None:
    """Many known values with nothing between them are the site's choice of genres or teams."""
    rows: list[list[Candidate]] = []
    for one in candidates:
        if not rows or (one.line or 0) - (rows[-1][-1].line or 0) > 1:
            rows.append([])
        rows[-1].append(one)
    for row in rows:
        items = {item for one in row for item in (one.value if one.term.repeated else [one.value])}
        if len(items) > MOST_OWN_VALUES and all(one.link for one in row):
            for one in row:
                one.signals.append(Signal.ONE_OF_MANY)


def _with_neighbours_joined(candidates: list[Candidate]) -> list[Candidate]:
    """In "Crime | Drama", a repeated term has one value of two items."""
    firsts: dict[object, Candidate] = {}
    for one in candidates:
        is_item = one.term.repeated and one.label is None
        first = firsts.setdefault((one.term.name, one.source, one.line) if is_item else one, one)
        if first is not one:
            first.value = list(dict.fromkeys([*first.value, *one.value]))
    return list(firsts.values())


def placement(sheet: Sheet, candidate: Candidate) -> list[Signal]:
    """A thing's facts stand in the page's own content, in plain view."""
    region = sheet.view.regions.of(candidate.element)
    signals = [Signal.HIDDEN] if sheet.layout.style(candidate.element).hidden else []
    # A row of icons looks like a menu, but an e-mail address is no way round a site.
    is_contact_link = region is Region.MENU and candidate.term.type == "email"
    if region is not Region.CONTENT and not is_contact_link:
        signals.append(BY_REGION.get(region, Signal.OUTSIDE_CONTENT))
    return signals


def first_text(candidate: Candidate) -> str:
    value = candidate.value
    return str(value[0] if isinstance(value, list) else value)


def value_key(candidate: Candidate) -> str:
    """The value, less what does not tell two values apart."""
    return text_key(first_text(candidate))


def _is_main_price(sheet: Sheet, candidate: Candidate) -> bool:
    main = sheet.view.subject and sheet.view.subject.price
    is_there = main and main.line.index == candidate.line
    return bool(main and is_there and format_amount(main.amount) == first_text(candidate))


def _shape(sheet: Sheet, candidate: Candidate) -> list[Signal]:
    term, text = candidate.term, first_text(candidate)
    signals = []
    if term.type in WORDED_TYPES:
        # A known word that leads the title was found there, which is no second witness.
        is_from_title = candidate.source is Signal.MENTIONED and term.known_values.search(
            fold(text)
        )
        if sheet.echoes_title(text) and not is_from_title:
            signals.append(Signal.ECHOES_TITLE)
        may_be_long = candidate.source is Signal.LABELLED and not (term.examples or term.looks_like)
        if len(text) > LONGEST_FACT and not may_be_long and not term.title:
            signals.append(Signal.PROSE)
    if (
        candidate.source is Signal.MENTIONED
        and len(sheet.lines[candidate.line or 0].text) > LONGEST_FACT_LINE
    ):
        signals.append(Signal.IN_PARAGRAPH)
    if term.type == "money" and _is_main_price(sheet, candidate):
        signals.append(Signal.MAIN_PRICE)
    if candidate.source in FOUND_BY_SHAPE:
        return signals
    if term.looks_like or term.examples:
        fits = sheet.is_well_shaped(term, text if term.type in WORDED_TYPES else candidate.shown)
    elif term.type in ("person", "address"):
        fits = sheet.reader.read_type(term.type, text, expected=False) is not None
    else:
        return signals
    if fits:
        return [*signals, Signal.WELL_SHAPED]
    # A byline is a proper name by how it is found, and names come in every shape.
    return signals if term.byline and term.type == "text" else [*signals, Signal.ILL_SHAPED]
