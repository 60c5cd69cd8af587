"""What speaks for and against a candidate, however it was found: its place and its shape."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from extraction.blocks.regions import Region
from extraction.html.element import HEADINGS
from extraction.sdom.described.candidates import Candidate, Signal, holding
from extraction.sdom.described.finders.making import WORDED_TYPES
from extraction.sdom.described.page.sheet import Sheet
from extraction.values.addresses import names_town
from extraction.values.characters import has_digit, has_letter
from extraction.values.money import format_amount
from extraction.visual.areas import Line
from extraction.visual.text import COLONS
from extraction.vocabulary import fold

BY_REGION = {
    Region.SIDEBAR: Signal.IN_SIDEBAR,
    Region.FEATURED: Signal.IN_SIDEBAR,
    Region.HEADER: Signal.IN_HEADER,
    Region.MENU: Signal.IN_MENU,
}
# These are found by their shape, so it says nothing more for them.
FOUND_BY_SHAPE = frozenset({Signal.RECOGNISED, Signal.MENTIONED})
MAX_FACT_LENGTH = 100
MAX_OWN_VALUES = 5
MAX_LIKE_LABELS = 2
BEST_SYNONYMS = 3
# How far a heading is looked for above a value, and how long one may be.
LINES_UNDER_HEADING = 8
MAX_HEADING_LENGTH = 40
# The link "Leeds (31)" narrows a search.
COUNTED = re.compile(r" \(\d{1,3}(?:,\d{3})*\)$")
SENTENCE_END = re.compile(r"(?<=[a-z\d]{4})\. (?=[A-Z])|[。|]")


def weigh(sheet: Sheet, candidates: list[Candidate]) -> None:
    """Add their signals to the candidates, which are in reading order."""
    for one in candidates:
        one.signals += [*placement(sheet, one), *_context(sheet, one), *_shape(sheet, one)]
    for term in sheet.terms.values():
        if term.examples or term.choices:
            own = (one for one in candidates if one.term is term)
            _mark_menus([one for one in own if one.source is not Signal.LABELLED])


def as_of_whole_page(sheet: Sheet, candidates: list[Candidate]) -> Iterator[Candidate]:
    """The candidates, with those of rows and reviews marked down: they are not the page's facts."""
    labelled = (one for one in candidates if one.source is Signal.LABELLED)
    kinds = {one: _kind(sheet, one) for one in labelled if Signal.MAIN_PRICE not in one.signals}
    counts = Counter(kind for kind, _ in {(kind, one.key) for one, kind in kinds.items()})
    for one in candidates:
        if one.is_in_column:
            yield replace(one, signals=[*one.signals, Signal.ONE_OF_MANY])
        elif one in kinds and counts[kinds[one]] > MAX_LIKE_LABELS:
            yield replace(one, signals=[*one.signals, Signal.LABEL_REPEATS])
        else:
            yield one


def _kind(sheet: Sheet, candidate: Candidate) -> tuple[str | None, ...]:
    block = sheet.lines[candidate.line or 0].area.element
    return candidate.label, block.tag, block.attrs.get("class")


def placement(sheet: Sheet, candidate: Candidate) -> list[Signal]:
    """A thing's facts stand in the page's own content, in plain view."""
    region = sheet.view.regions.of(candidate.element)
    signals = [Signal.HIDDEN] if sheet.layout.style(candidate.element).hidden else []
    if region is Region.FOOTER and sheet.is_personal_site:
        region = Region.SIDEBAR
    # A row of icons looks like a menu, but an e-mail address is no way round a site.
    is_contact_link = region is Region.MENU and candidate.term.type == "email"
    if region is not Region.CONTENT and not is_contact_link:
        signals.append(BY_REGION.get(region, Signal.OUTSIDE_CONTENT))
    return signals


def _context(sheet: Sheet, candidate: Candidate) -> list[Signal]:
    line, source = sheet.lines[candidate.line or 0], candidate.source
    is_worded = candidate.term.type in WORDED_TYPES
    # A known word that leads the title was found there, which is no second witness.
    known = candidate.term.known_values
    is_from_title = source is Signal.MENTIONED and known.search(fold(candidate.text))
    may_name_site = is_worded and source is not Signal.LABELLED
    conditions = {
        Signal.ECHOES_TITLE: is_worded and sheet.title.echoes(candidate.text) and not is_from_title,
        Signal.SITE_NAME: may_name_site and sheet.title.names_site(candidate.text),
        Signal.ONE_OF_MANY: candidate.link and COUNTED.search(line.text),
        Signal.IN_FORM: line.index in sheet.form_lines,
        Signal.OF_ANOTHER: candidate.term.not_under and _is_of_another(sheet, candidate, line),
        Signal.BESIDE_ADDRESS: candidate.term.type == "phone" and _follows_town(sheet, line),
        Signal.MAIN_PRICE: candidate.term.type == "money" and _is_main_price(sheet, candidate),
    }
    return holding(conditions)


def _is_of_another(sheet: Sheet, candidate: Candidate, line: Line) -> bool:
    """Whether its sentence or its heading has a word such as "Secretary"."""
    places = (line.text.find(text) for text in (candidate.text, candidate.shown))
    before = line.text[: next((place for place in places if place >= 0), 0)]
    texts = (fold(SENTENCE_END.split(before)[-1]), _heading_above(sheet, line))
    return any(map(candidate.term.other_subjects.search, texts))


def _heading_above(sheet: Sheet, line: Line) -> str:
    """The folded text of the nearest one. A term's own label, such as "E-mail:", is none."""
    for above in reversed(sheet.lines[max(line.index - LINES_UNDER_HEADING, 0) : line.index]):
        if len(above.runs) != 1 or above.runs[0].link or len(above.text) > MAX_HEADING_LENGTH:
            continue
        looks_so = sheet.is_marked(above) or above.text.endswith(COLONS)
        is_heading = above.area.element.tag in HEADINGS
        if is_heading or (looks_so and not sheet.terminology.exact(above.folded)):
            return above.folded
    return ""


def _follows_town(sheet: Sheet, line: Line) -> bool:
    return any(names_town(one.text) for one in sheet.lines[max(line.index - 1, 0) : line.index + 1])


def _is_main_price(sheet: Sheet, candidate: Candidate) -> bool:
    main = sheet.view.subject and sheet.view.subject.price
    is_there = main and main.line.index == candidate.line
    return bool(main and is_there and format_amount(main.amount) == candidate.text)


def _shape(sheet: Sheet, candidate: Candidate) -> list[Signal]:
    term, text = candidate.term, candidate.text
    if candidate.source in FOUND_BY_SHAPE:
        return [Signal.SAYS_WHAT_IT_IS] if _says_what_it_is(sheet, candidate) else []
    signals = []
    has_shape = bool(term.examples or term.looks_like)
    may_be_long = term.title or (candidate.source is Signal.LABELLED and not has_shape)
    if term.type in WORDED_TYPES and len(text) > MAX_FACT_LENGTH and not may_be_long:
        signals.append(Signal.PROSE)
    if has_shape:
        fits = sheet.is_well_shaped(term, text if term.type in WORDED_TYPES else candidate.shown)
    elif term.type in ("person", "address"):
        fits = sheet.reader.read_type(term.type, text, expected=False) is not None
    else:
        return signals
    if fits:
        return [*signals, Signal.WELL_SHAPED]
    if _has_wrong_characters(candidate):
        signals.append(Signal.WRONG_CHARACTERS)
    # A byline is a proper name by how it is found, and names come in every shape.
    return signals if term.byline and term.type == "text" else [*signals, Signal.ILL_SHAPED]


def _says_what_it_is(sheet: Sheet, candidate: Candidate) -> bool:
    """Whether it holds one of its term's best labels, as "Department of Music" does."""
    term = candidate.term
    label = term.labels.search(fold(candidate.text)) if term.type == "text" else None
    match = sheet.terminology.exact(label[0]) if label else None
    return match is not None and match.rank < BEST_SYNONYMS


def _has_wrong_characters(candidate: Candidate) -> bool:
    """A bare number is no cuisine, and "Location: Downtown" no address."""
    if candidate.term.type == "address":
        return not has_digit(str(candidate.value))
    return bool(candidate.term.examples) and not has_letter(candidate.text)


def _mark_menus(candidates: list[Candidate]) -> None:
    """Many known values with nothing between them are the site's choice of genres or teams."""
    rows: list[list[Candidate]] = []
    for one in candidates:
        if not rows or (one.line or 0) - (rows[-1][-1].line or 0) > 1:
            rows.append([])
        rows[-1].append(one)
    for row in rows:
        items = {item for one in row for item in one.items}
        if len(items) > MAX_OWN_VALUES and all(one.link for one in row):
            for one in row:
                one.signals.append(Signal.ONE_OF_MANY)
