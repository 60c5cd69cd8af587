"""Reading a line as a title, be it a page's or an entry's."""

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal, holding
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import (
    is_furniture,
    text_key,
)
from extraction.visual.areas import Line
from extraction.vocabulary import fold

MAX_TITLE_LENGTH = 220
MIN_KEY_LENGTH = 2
# How many lines a title may stand above the first facts of its thing.
LEADING_LINES = 12
TITLE_TAGS = ("h1", "h2", "h3", "h4")


def look_signals(sheet: Sheet, line: Line) -> list[Signal]:
    """What makes the line stand out."""
    element = line.runs[0].element
    tags = {line.area.element.tag, element.tag, (element.parent or element).tag}
    conditions = {
        Signal.MAIN_HEADING: "h1" in tags,
        Signal.HEADING: not tags.isdisjoint(TITLE_TAGS),
        Signal.MARKED: sheet.is_marked(line),
    }
    return holding(conditions)


def title_in(sheet: Sheet, term: Term, place: Excerpt, signals: list[Signal]) -> Candidate | None:
    if _is_label(sheet, place, Signal.HEADING in signals):
        return None
    found = sheet.reader.read(term, place.text, expected=False)
    if (
        found is None
        or len(text_key(str(found.value))) < MIN_KEY_LENGTH
        or is_furniture(place.text)
    ):
        return None
    folded = fold(str(found.value))
    if any(
        other.known_values.is_all_of(folded) for other in sheet.terms.values() if other is not term
    ):
        signals = [*signals, Signal.ILL_SHAPED]
    if term.looks_like and sheet.is_well_shaped(term, place.text):
        signals = [*signals, Signal.WELL_SHAPED]
    value = place.part(found.start, found.end)
    return Candidate(
        term=term,
        value=found.value,
        shown=value.shown,
        element=value.element,
        line=place.line.index,
        signals=[Signal.TITLE, *signals],
        link=value.link,
    )


def own_page(sheet: Sheet, title: Candidate | None) -> str | None:
    """Where a title's link leads, if to another page."""
    href = title.link.attrs.get("href", "#") if title and title.link else "#"
    address = None if href.startswith("#") else sheet.document.resolve(href)
    return address if address != sheet.document.url else None


def _is_label(sheet: Sheet, place: Excerpt, is_heading: bool) -> bool:
    """In a heading, what stands before a colon may be a title with its subtitle after it."""
    end = len(place.line.text) if is_heading else place.end
    labels = sheet.labels.get(place.line.index, [])
    return any(
        one.place.start < place.end and (one.match or one.place.end >= end) for one in labels
    )
