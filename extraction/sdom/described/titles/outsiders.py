"""Names that a page shows without being about them, such as that of its site."""

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import (
    is_greeting,
    is_site_page,
)
from extraction.sdom.described.titles.headings import (
    look_signals,
)
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

MAX_MAIN_HEADINGS = 1


def mark_outsiders(sheet: Sheet, term: Term, candidates: list[Candidate]) -> None:
    """Mark down the names outside what the page's heading is about.

    Above the heading "Open day", "Acme Tools" is the site, however like a name it looks.
    """
    names = [fold(one.text) for one in candidates if one.score() >= Signal.PAGE_TITLE.weight]
    headings = (line for line in sheet.view.content_lines if _heads_page(sheet, line))
    heading = next((one for one in headings if not any(name in one.folded for name in names)), None)
    if heading is None or _is_home_of_name(sheet, term):
        return
    for one in candidates:
        is_beneath = one.line is not None and one.line > heading.index
        is_own = sheet.view.regions.is_content(one.element)
        if not (is_own and (is_beneath or Signal.HEADING in one.signals)):
            one.signals.append(Signal.NOT_THE_HEADING)


def _is_home_of_name(sheet: Sheet, term: Term) -> bool:
    """A home page whose title begins with a name is that person's, whatever its headings."""
    openings = sheet.title.parts[:1] if sheet.title.is_home else []
    return any(sheet.reader.read(term, part, expected=False) for part in openings)


def _heads_page(sheet: Sheet, line: Line) -> bool:
    """Whether the line says what the page is about, other than its writer."""
    look = look_signals(sheet, line)
    if Signal.HEADING not in look or phrases("described", "own_pages").is_all_of(line.folded):
        return False
    if is_site_page(line.text) and _speaks_of_self(sheet):
        return False
    if is_site_page(line.text) and Signal.MAIN_HEADING in look:
        # Among several main headings, "News" heads a section.
        return len(sheet.document.all("h1")) <= MAX_MAIN_HEADINGS or sheet.title.is_site_page
    return not is_greeting(line.text) and Signal.PAGE_TITLE in sheet.title.agreement(line.text)


def _speaks_of_self(sheet: Sheet) -> bool:
    """The heading "About" opens a person's own page when it goes on with "I am"."""
    return any(
        phrases("described", "first_person").search(one.folded) for one in sheet.view.content_lines
    )
