"""Candidates for the title of what a whole page is about."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from extraction.schemas import Term
from extraction.sdom.described.candidates import MIN_SCORE, Candidate, Signal, holding
from extraction.sdom.described.finders.coded import lines_named_as_title
from extraction.sdom.described.finders.titled import titled_names
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import (
    is_furniture,
    names_section,
    text_key,
)
from extraction.sdom.described.ranking.weighing import placement
from extraction.sdom.described.titles.headings import (
    LEADING_LINES,
    MAX_TITLE_LENGTH,
    look_signals,
    own_page,
    title_in,
)
from extraction.sdom.described.titles.outsiders import mark_outsiders
from extraction.visual.areas import Line, Run
from extraction.vocabulary import fold

# Headings of one size that say more different things than this head the page's sections.
MAX_LARGEST_HEADINGS = 2
IN_TITLE = frozenset({Signal.PAGE_TITLE, Signal.IN_PAGE_TITLE})
HEADS_FACTS = frozenset({Signal.MARKED, Signal.LEADS_VALUES})
NO_SUBJECT = frozenset({Signal.LINKS_AWAY, Signal.OTHER_VALUE, Signal.SECTION_NAME})
ADDITION_MARKS = ("(", "[", "|", ":", "- ")
HOME_PATH = re.compile(r"/?(?:(?:index|default)\.\w+)?")


def page_titles(sheet: Sheet, term: Term, values: Sequence[Candidate]) -> list[Candidate]:
    """The texts that could name what the page is about. `values` are the other candidates."""
    others = (one for one in values if not one.term.title and one.source is not Signal.BYLINE)
    facts = [one for one in others if one.score() >= MIN_SCORE]
    found, titled = list(_shown(sheet, term, facts)), list(titled_names(sheet, term))
    if term.type == "person":
        _mark_full_names(found, titled)
    _mark_largest(sheet, [one for one in found if one.score() > 0])
    _mark_outer_headings(sheet, found)
    found += titled
    for one in values:
        if one.term is term and one.source is Signal.LABELLED and not one.is_in_column:
            more = [Signal.NAMED_AS_TITLE, *sheet.title.agreement(one.text)]
            found.append(replace(one, signals=[*one.signals, *more]))
    if term.type != "text":
        mark_outsiders(sheet, term, found)
    return found


def _shown(sheet: Sheet, term: Term, facts: Sequence[Candidate]) -> Iterator[Candidate]:
    lines = [line for line in sheet.telling_lines if len(line.text) <= MAX_TITLE_LENGTH]
    alone = {line.folded for line in lines}
    claimed = {one.key for one in facts}
    beneath, coded = _terms_beneath(facts), lines_named_as_title(sheet, term)
    for line in lines:
        signals = look_signals(sheet, line)
        if line in coded:
            signals.append(Signal.CODED_AS_TITLE)
        # A name tells what it is by its shape, even in plain text.
        may_be_plain = term.type != "text" and line.index in beneath
        if not (signals or may_be_plain or sheet.title.agreement(line.runs[0].text)):
            continue
        if one := title_in(sheet, term, _without_additions(sheet, line, alone), signals):
            terms_led = len(beneath.get(line.index, ()))
            conditions = {
                Signal.LEADS_VALUES: terms_led > 0,
                Signal.LEADS_SEVERAL: terms_led > 1,
                Signal.ILL_SHAPED: term.looks_like and Signal.WELL_SHAPED not in one.signals,
                Signal.OTHER_VALUE: one.key in claimed,
                Signal.LINKS_AWAY: own_page(sheet, one),
            }
            one.signals += holding(conditions)
            one.signals += [*_witnessed(sheet, one, line), *placement(sheet, one)]
            yield one


def _terms_beneath(facts: Sequence[Candidate]) -> dict[int, set[str]]:
    """For each line, the terms that have a value in it or soon after it."""
    beneath: defaultdict[int, set[str]] = defaultdict(set)
    for one in facts:
        for distance in range(LEADING_LINES):
            beneath[(one.line or 0) - distance].add(one.term.name)
    return dict(beneath)


def _witnessed(sheet: Sheet, candidate: Candidate, line: Line) -> list[Signal]:
    """Whether the text names the page, a part of the site, or the site."""
    address = urlsplit(own_page(sheet, candidate) or "")
    leads_home = address.netloc and HOME_PATH.fullmatch(address.path) and not address.query
    # A person's own site has their name for its logo.
    if leads_home and sheet.is_own_site(address.geturl()) and candidate.term.type == "text":
        return [Signal.SITE_NAME]
    agreement = sheet.title.agreement(candidate.text) or sheet.title.agreement(line.text)
    is_section = names_section(line.text) and Signal.PAGE_TITLE not in agreement
    return [Signal.SECTION_NAME] if is_section else agreement


def _without_additions(sheet: Sheet, line: Line, alone: set[str]) -> Excerpt:
    """A heading less what is plainly added to the name, such as a year or "Overview"."""
    for run in line.runs[1:]:
        head = Excerpt(line, 0, run.offset)
        if head.has_words and not run.style.raised and _is_addition(sheet, head, run, alone):
            return head
    name, _, last = line.text.rpartition(" ")
    is_added = is_furniture(last) and sheet.title.echoes(name) and not sheet.title.echoes(line.text)
    return Excerpt(line, 0, len(name) if is_added else len(line.text))


def _is_addition(sheet: Sheet, head: Excerpt, run: Run, alone: set[str]) -> bool:
    """Whether the run is lesser, set off, or follows a name that the page also gives alone."""
    first = head.line.runs[0]
    is_lesser = run.style.size < first.style.size or (first.style.bold and not run.style.bold)
    is_known = " " in head.text.strip() and fold(head.text) in alone
    title_keys = map(text_key, sheet.title.parts)
    is_button = run.link is not first.link and text_key(head.text) in title_keys
    leads_in = any(term.lead_ins.starts(run.text.lower()) for term in sheet.terms.values())
    return is_lesser or is_known or is_button or leads_in or run.text.startswith(ADDITION_MARKS)


def _mark_full_names(shown: list[Candidate], titled: list[Candidate]) -> None:
    """The page called "Lee's Home Page" is Ann Lee's."""
    for one in shown:
        if IN_TITLE.isdisjoint(one.signals) and any(other.key in one.key for other in titled):
            one.signals.append(Signal.IN_PAGE_TITLE)


def _mark_largest(sheet: Sheet, candidates: list[Candidate]) -> None:
    sizes = {one: sheet.lines[one.line or 0].runs[0].style.size for one in candidates}
    size = max(sizes.values(), default=0.0)
    largest = [one for one in candidates if sizes[one] == size > sheet.layout.default.size]
    are_sections = len({one.key for one in largest}) > MAX_LARGEST_HEADINGS
    for one in largest:
        if not are_sections or not IN_TITLE.isdisjoint(one.signals):
            one.signals.append(Signal.LARGEST)


def _mark_outer_headings(sheet: Sheet, candidates: list[Candidate]) -> None:
    """Mark down headings above the one that opens `<title>`: they name a site or a section."""
    for place, inner in enumerate(candidates):
        signals = set(inner.signals)
        may_be_subject = signals >= HEADS_FACTS and signals.isdisjoint(NO_SUBJECT)
        if may_be_subject and sheet.title.opens_with(inner.text):
            for one in candidates[:place]:
                if inner.key not in one.key and not sheet.title.opens_with(one.text):
                    one.signals.append(Signal.OUTER_HEADING)
            return
