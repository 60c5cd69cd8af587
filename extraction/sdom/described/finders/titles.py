"""Candidates for the title term, which seldom has a label."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.schemas import Term
from extraction.sdom.described.candidates import LEAST_SCORE, Candidate, Signal
from extraction.sdom.described.finders.extent import WORDED_TYPES
from extraction.sdom.described.gathering import first_text, placement
from extraction.sdom.described.page.sheet import Sheet, is_furniture, text_key
from extraction.sdom.described.page.stretch import Stretch
from extraction.sdom.described.page.title import PageTitle, is_site_page
from extraction.visual.areas import Line
from extraction.visual.text import markedness
from extraction.vocabulary import fold, phrases

LONGEST_TITLE = 220
ENTRY_BREAK = re.compile(r"\s[-–—]\s|[|•·]")
SHORTEST_KEY = 2
LEADING_LINES = 12
HEADINGS = ("h1", "h2", "h3", "h4")


def page_titles(sheet: Sheet, term: Term, values: Sequence[Candidate]) -> list[Candidate]:
    """The texts that could name what the page is about. `values` are the other candidates."""
    title = PageTitle(sheet)
    lines = [line for line in sheet.lines if line.runs and len(line.text) <= LONGEST_TITLE]
    alone = {line.folded for line in lines}
    above_values = {
        one.line - distance
        for one in values
        if one.line is not None and not one.term.title and one.score() >= LEAST_SCORE
        for distance in range(LEADING_LINES)
    }
    found = []
    for line in lines:
        signals = _look(sheet, line)
        # A name tells what it is by its shape, even in plain text.
        may_be_plain = term.type != "text" and line.index in above_values
        if not (signals or may_be_plain or title.agreement(text_key(line.runs[0].text))):
            continue
        if one := _title(sheet, term, _without_subtitle(sheet, line, alone), signals):
            one.signals += title.agreement(text_key(str(one.value))) or title.agreement(
                text_key(line.text)
            )
            if line.index in above_values:
                one.signals.append(Signal.LEADS_VALUES)
            if term.looks_like and Signal.WELL_SHAPED not in one.signals:
                one.signals.append(Signal.ILL_SHAPED)
            if _links_elsewhere(sheet, one):
                one.signals.append(Signal.LINKS_AWAY)
            one.signals += placement(sheet, one)
            found.append(one)
    _mark_largest(sheet, [one for one in found if one.score() > 0])
    found += _from_page_title(sheet, term, title)
    for one in values:
        if one.term is term and one.source is Signal.LABELLED and not one.is_in_column:
            more = [Signal.NAMED_AS_TITLE, *title.agreement(text_key(str(one.value)))]
            found.append(replace(one, signals=[*one.signals, *more]))
    # A home page whose title begins with a name is that person's, whatever its headings.
    opens_so = title.opening and sheet.reader.read(term, title.opening, expected=False)
    if term.type != "text" and not opens_so:
        _mark_outsiders(sheet, title, found)
    return found


def _mark_outsiders(sheet: Sheet, title: PageTitle, candidates: list[Candidate]) -> None:
    """Above the heading "Open day", "Acme Tools" is the site, however like a name it looks."""
    names = [fold(str(one.value)) for one in candidates if one.score() >= Signal.PAGE_TITLE.weight]
    headings = (
        line
        for line in sheet.own_lines
        if Signal.HEADING in _look(sheet, line)
        and not phrases("described", "own_pages").is_all_of(line.folded)
        and (
            Signal.PAGE_TITLE in title.agreement(text_key(line.text))
            or _is_site_heading(sheet, line)
        )
    )
    heading = next((one for one in headings if not any(name in one.folded for name in names)), None)
    for one in candidates if heading else ():
        is_beneath = heading and one.line is not None and one.line > heading.index
        is_own = sheet.view.regions.is_content(one.element)
        if not (is_own and (is_beneath or Signal.HEADING in one.signals)):
            one.signals.append(Signal.NOT_THE_HEADING)


def _is_site_heading(sheet: Sheet, line: Line) -> bool:
    return is_site_page(line.text) and Signal.MAIN_HEADING in _look(sheet, line)


def entry_titles(
    sheet: Sheet, term: Term, lines: Sequence[Line], values: Sequence[Candidate]
) -> list[Candidate]:
    """The texts that could name an entry of a list: the first and the most marked lead."""
    found: list[Candidate] = []
    taken = {
        (one.line, first_text(one))
        for one in values
        if one.label or one.term.type not in WORDED_TYPES
    } | {(one.line, one.shown) for one in values if one.term.type not in WORDED_TYPES}
    for line in lines[:LEADING_LINES]:
        if not line.runs or line.hidden > lines[0].hidden or len(line.text) > LONGEST_TITLE:
            continue
        one = _title(sheet, term, _leading_part(sheet, line), _look(sheet, line))
        if one and (one.line, one.value) not in taken:
            one.signals += [Signal.LEADS_ENTRY] * (not found) + [Signal.LINKED] * bool(one.link)
            found.append(one)
    return found


def _look(sheet: Sheet, line: Line) -> list[Signal]:
    run = line.runs[0]
    heading = line.area.element if line.area.element.tag in HEADINGS else None
    tags = [one.tag for one in (heading, run.element, run.element.parent) if one]
    signals = [Signal.MAIN_HEADING] if "h1" in tags else []
    signals += [Signal.HEADING] * any(tag in HEADINGS for tag in tags)
    default = sheet.layout.default
    return signals + [Signal.MARKED] * (run.style.bold or run.style.size > default.size)


def _title(sheet: Sheet, term: Term, place: Stretch, signals: list[Signal]) -> Candidate | None:
    if _is_label(sheet, place, Signal.HEADING in signals):
        return None
    found = sheet.reader.read(term, place.text, expected=False)
    if found is None or len(text_key(str(found.value))) < SHORTEST_KEY or is_furniture(place.text):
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


def _is_label(sheet: Sheet, place: Stretch, is_heading: bool) -> bool:
    """In a heading, what stands before a colon may be a title with its subtitle after it."""
    end = len(place.line.text) if is_heading else place.end
    labels = sheet.labels.get(place.line.index, [])
    return any(
        one.place.start < place.end and (one.match or one.place.end >= end) for one in labels
    )


def _without_subtitle(sheet: Sheet, line: Line, alone: set[str]) -> Stretch:
    """A heading less what is plainly an addition: smaller, bracketed, or after a known name."""
    first = line.runs[0]
    for run in line.runs[1:]:
        head = Stretch(line, 0, run.offset)
        is_lesser = run.style.size < first.style.size or (first.style.bold and not run.style.bold)
        is_known = " " in head.text.strip() and fold(head.text) in alone
        leads_in = any(term.lead_ins.starts(run.text.lower()) for term in sheet.terms.values())
        is_addition = (
            is_lesser or leads_in or is_known or run.text.startswith(("(", "[", "|", ":", "- "))
        )
        if head.has_words and is_addition and not run.style.raised:
            return head
    return Stretch.whole(line)


def _leading_part(sheet: Sheet, line: Line) -> Stretch:
    """An entry's name is its first link or marked text, or else what comes before its facts."""
    whole = Stretch.whole(line)
    runs = [run for run in line.runs if Stretch.of(run).has_words] or line.runs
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
    return Stretch(line, whole.start, min(end, whole.end, *filter(None, starts)))


def _links_elsewhere(sheet: Sheet, candidate: Candidate) -> bool:
    """A page's title needs no link; a logo and a breadcrumb have one."""
    if candidate.link is None:
        return False
    target = sheet.document.resolve(candidate.link.attrs["href"]) or ""
    return target.partition("#")[0] not in ("", sheet.document.url)


def _mark_largest(sheet: Sheet, candidates: list[Candidate]) -> None:
    sizes = {one: sheet.lines[one.line or 0].runs[0].style.size for one in candidates}
    largest = max(sizes.values(), default=0.0)
    for one, size in sizes.items():
        if size == largest > sheet.layout.default.size:
            one.signals.append(Signal.LARGEST)


def _ends_in_label(sheet: Sheet, term: Term, text: str) -> bool:
    """In the shape of a name, "Basketball Players" is still the name of a list."""
    return term.type == "person" and sheet.terminology.exact(fold(text).split()[-1]) is not None


def _from_page_title(sheet: Sheet, term: Term, title: PageTitle) -> Iterator[Candidate]:
    element = sheet.document.first("title")
    for part in title.parts:
        found = sheet.reader.read(term, part, expected=False)
        if element and found and not is_furniture(part) and not _ends_in_label(sheet, term, part):
            yield Candidate(
                term=term,
                value=found.value,
                shown=part,
                element=element,
                line=None,
                signals=[Signal.TITLE, Signal.ONLY_PAGE_TITLE],
            )
