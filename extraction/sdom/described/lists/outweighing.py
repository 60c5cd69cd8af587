"""Whether a page is about its entries, or about one thing with entries beside it."""

from collections import Counter

from extraction.schemas import Schema
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.lists.entries import Entry
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import Choice
from extraction.sdom.described.ranking.support import is_enough, is_telling, value_support

# A page with entries is still about one thing when it says this much of that thing.
OWN_SUPPORT = 1.75
# So few entries, with no pages of their own, may be the parts of one thing, such as its offices.
MAX_PARTS = 3
# The least share of a page's own text that its list makes up.
LIST_SHARE = 0.15


def outweighs(
    sheet: Sheet, schema: Schema, page: Choice, entries: list[Entry], about_words: int
) -> bool:
    """Whether what the page says outside its entries makes it a page about one thing."""
    own = value_support(page)
    is_record = own > 0 and is_enough(schema, page, about_words)
    if _may_be_parts(entries):
        if heading_line(page) is not None and not all(map(_is_a_thing, entries)):
            return True
        return is_record or (
            is_telling(page) and not any(is_telling(one.choice) for one in entries)
        )
    if own >= OWN_SUPPORT or _are_asides(sheet, entries, heading_line(page)):
        return is_record
    typical = sum(value_support(entry.choice) for entry in entries) / len(entries)
    if sheet.view.kind in ("list", "table") and not is_telling(page):
        # A stray sum or date stands on any listing.
        return is_record and own > typical and len(page.values) > 1
    return is_record and own >= typical


def heading_line(page: Choice) -> int | None:
    """The line of the title, where it is plainly the whole page's and no entry's."""
    signals = set(page.title.signals if page.title else ())
    is_plain = Signal.PAGE_TITLE in signals or {Signal.IN_PAGE_TITLE, Signal.LARGEST} <= signals
    return page.title.line if page.title and is_plain and Signal.LINKS_AWAY not in signals else None


def _are_asides(sheet: Sheet, entries: list[Entry], heading: int | None) -> bool:
    """The list that a page is about follows its heading, and is a good part of its text."""
    listed = [line for entry in entries for line in entry.scope.lines]
    length, whole = (
        sum(len(line.text) for line in lines) for lines in (listed, sheet.view.content_lines)
    )
    if heading is None:
        return False
    return sheet.view.kind == "detail" or listed[-1].index < heading or length < LIST_SHARE * whole


def outside(candidates: list[Candidate], entries: list[Entry]) -> list[Candidate]:
    listed = {line.index for entry in entries for line in entry.scope.lines}
    return [one for one in candidates if one.line not in listed]


def own_candidates(candidates: list[Candidate], entries: list[Entry]) -> list[Candidate]:
    """The candidates that may be the page's own facts, when it is about one thing with entries."""
    if _may_be_parts(entries):
        return candidates
    kept = set(outside(candidates, list(filter(_is_a_thing, entries))))
    if not any(is_telling(entry.choice) for entry in entries):
        # Entries repeat their labels. One that stands once is a row of the subject's own table.
        labelled = [one for one in candidates if one.source is Signal.LABELLED]
        counts = Counter(one.label for one in labelled)
        kept.update(one for one in labelled if counts[one.label] == 1)
    return [one for one in candidates if one in kept]


def _is_a_thing(entry: Entry) -> bool:
    """A lone fact with no page of its own, such as a second price, may be the page's."""
    return bool(entry.link) or is_telling(entry.choice) or len(entry.choice.values) > 1


def _may_be_parts(entries: list[Entry]) -> bool:
    """People and other things with telling names are never mere parts."""
    are_things = any(one.link for one in entries) or all(is_telling(one.choice) for one in entries)
    return len(entries) <= MAX_PARTS and not are_things
