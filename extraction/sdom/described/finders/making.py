"""Making a candidate of an excerpt of text: where its value ends, and what its items are."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Any

from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.links import linked_value
from extraction.sdom.described.finders.postal import address_lines
from extraction.sdom.described.page.excerpt import BAR, Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import is_furniture
from extraction.values.characters import has_digit
from extraction.values.dates import find_date
from extraction.values.emails import find_email
from extraction.values.phones import find_phone
from extraction.visual.areas import Line
from extraction.vocabulary import phrases

WORDED_TYPES = frozenset({"text", "person", "address"})
MAX_ITEM_LINES = 30
# "(Author)" and "(see all)" after an item.
ASIDE = re.compile(r"\([^()]*\)?")
# What joins a date to the name before it: " on Monday, ".
DATE_LEAD = re.compile(r" [a-z]{1,3}(?: \w+,)? $")
# The commas of "1,200" and "May 3, 2010" part nothing.
TYPED_ITEM_BREAK = re.compile(r"[;|•、，]|(?<!\d),|, (?!\d{4}\b)| / ")


def candidate(
    sheet: Sheet, term: Term, excerpt: Excerpt, source: Signal, expected: bool = True
) -> Candidate | None:
    """The term's value in the excerpt: its opening words, or the first value of the term's type."""
    places = list(_places(sheet, term, excerpt))
    read = [found for place in places if (found := _read(sheet, term, place, expected))]
    if not read:
        return None
    values = list(dict.fromkeys(value for value, _ in read))
    first = read[0][1]
    whole = ", ".join(values) if term.type == "address" else values[0]
    return Candidate(
        term=term,
        value=values if term.repeated else whole,
        shown=first.shown,
        element=first.element,
        line=first.line.index,
        signals=[source],
        currency=sheet.currency_of(term, first.text),
        link=first.link,
    )


def _read(sheet: Sheet, term: Term, place: Excerpt, expected: bool) -> tuple[Any, Excerpt] | None:
    if term.type == "date" and (exact := _machine_date(sheet, place)):
        return exact, place
    if found := sheet.reader.read(term, place.text, expected):
        if term.type in WORDED_TYPES and is_furniture(found.value):
            return None
        return found.value, place.part(found.start, found.end)
    if expected and (link := place.link) and (value := linked_value(sheet, term, link)):
        return value, place
    return None


def _machine_date(sheet: Sheet, place: Excerpt) -> str | None:
    """The day that a `<time>` element states, where it shows only "3 days ago" or "May 3"."""
    holder = place.runs[-1].element.closest("time")
    found = holder and sheet.reader.read_type("date", holder.attrs.get("datetime", ""), False)
    return found.value if found and not sheet.reader.read_type("date", place.text, False) else None


def _places(sheet: Sheet, term: Term, excerpt: Excerpt) -> Iterator[Excerpt]:
    """Where each of the value's items stands."""
    if term.type == "address":
        yield from address_lines(sheet, excerpt)
    elif term.repeated:
        lines = [excerpt, *map(Excerpt.whole, _like_lines(sheet, excerpt))]
        # Where each item has a line, as in "2 leeks, sliced", a comma parts nothing.
        are_items = term.type == "text" and len(lines) > 1 and not term.examples
        for line in lines:
            yield from [line] if are_items else _items(term, line)
    elif term.type in WORDED_TYPES:
        first = _until_next_fact(sheet, term, next(excerpt.split(BAR), excerpt).until_other_link())
        # A pattern may pick its value from further on.
        yield excerpt if term.pattern and not sheet.reader.read(term, first.text, True) else first
    elif term.type == "money":
        # What is struck out is a former price; the present one follows it.
        struck = list(takewhile(lambda run: run.style.struck, excerpt.runs))
        is_replaced = 0 < len(struck) < len(excerpt.runs)
        yield excerpt._replace(start=Excerpt.of(struck[-1]).end) if is_replaced else excerpt
    else:
        yield excerpt


def _until_next_fact(sheet: Sheet, term: Term, excerpt: Excerpt) -> Excerpt:
    """A name ends before the address in "Geology ann@example.org", and in "Acme on 3 May 2010"."""
    text = excerpt.text
    contact = find_email(text) or find_phone(text)
    end = contact.start if contact and not excerpt.part(contact.end, len(text)).has_words else None
    if term.byline and (date := find_date(text, sheet.reader.conventions)):
        end = len(DATE_LEAD.sub("", text[: date.start]))
    head = excerpt.part(0, end or len(text))
    return head if head.has_words else excerpt


def _items(term: Term, excerpt: Excerpt) -> list[Excerpt]:
    """The items of a list: "A, B and C"."""
    if term.type not in WORDED_TYPES:
        return list(excerpt.split(TYPED_ITEM_BREAK))
    wholes = (whole for part in excerpt.without_raised() for whole in part.split(ASIDE))
    parts = [part for whole in wholes for part in whole.split(_item_break(term.type))]
    # "Le Guin, Ursula" is one person.
    is_inverted = len(parts) == len(("family", "given")) and excerpt.text.count(",") == 1
    if term.type == "person" and is_inverted and any(" " not in one.text.strip() for one in parts):
        return [Excerpt(excerpt.line, parts[0].start, parts[1].end)]
    if term.type == "person":
        # In "by Ann Lee, 3 comments", the names end where the figures begin.
        parts = list(takewhile(lambda part: not has_digit(part.text), parts))
    return [item for part in parts for item in _by_link(part)]


def _by_link(excerpt: Excerpt) -> list[Excerpt]:
    """Links side by side are an item each."""
    runs = [run for run in excerpt.runs if Excerpt.of(run).has_words]
    links = {run.link for run in runs}
    if None not in links and len(links) == len(runs) > 1:
        return [Excerpt.of(run) for run in runs]
    return [excerpt.until_other_link()]


@cache
def _item_break(type: str) -> re.Pattern[str]:
    # "Rock and Roll" is one genre, but "Ann Lee and Bo Kim" are two people.
    # A lone vowel is a conjunction in some languages, and in a name an initial.
    words = (word for word in sorted(phrases("described", "and").all) if word not in "aeiy")
    conjunction = rf"| (?:{'|'.join(words)}) " if type == "person" else ""
    return re.compile(rf"[;|•·、，]|,(?! ?(?:Jr|Sr|Inc|Ltd|PhD)\b)| / {conjunction}")


def _like_lines(sheet: Sheet, excerpt: Excerpt) -> Iterator[Line]:
    """Further items, one a line: those of the same list, or of the same block and look."""
    line = excerpt.line
    if excerpt != Excerpt.whole(line):
        return
    first = excerpt.runs[-1]
    for other in sheet.lines_after(line, MAX_ITEM_LINES):
        element, own = other.area.element, line.area.element
        in_list = (
            own.tag in ("li", "dd") and element.tag == own.tag and element.parent is own.parent
        )
        run = other.runs[0]
        is_like = run.style == first.style and run.element.tag == first.element.tag
        if not (in_list or (other.area is line.area and is_like)) or other.index in sheet.labels:
            return
        yield other
