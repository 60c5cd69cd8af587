"""Making a candidate of a stretch of text: where its value ends, and what its items are."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, takewhile
from typing import Any

from extraction.html.element import Element
from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.page.sheet import Sheet, is_furniture
from extraction.sdom.described.page.stretch import Stretch
from extraction.values.addresses import find_street, names_town
from extraction.values.emails import email_in_link, find_email, unscramble_email
from extraction.values.phones import find_phone
from extraction.visual.areas import Line
from extraction.vocabulary import phrases

WORDED_TYPES = frozenset({"text", "person", "address"})
MOST_ADDRESS_LINES = 4
LONGEST_ADDRESS_LINE = 60
MOST_ITEM_LINES = 30
# "(Author)" and "(see all)" after an item.
ASIDE = re.compile(r"\([^()]*\)?")
BAR = re.compile(r"[|•｜»]| · ")
# The commas of "1,200" and "May 3, 2010" part nothing.
TYPED_ITEM_BREAK = re.compile(r"[;|•、，]|(?<!\d),|, (?!\d{4}\b)| / ")


def candidate(
    sheet: Sheet, term: Term, stretch: Stretch, source: Signal, expected: bool = True
) -> Candidate | None:
    """The term's value with which the stretch begins, or which it holds if it is of a type."""
    places = list(_places(sheet, term, stretch))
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
        currency=sheet.reader.currency(first.text) if term.type == "money" else None,
        link=first.link,
    )


def linked_value(sheet: Sheet, term: Term, link: Element) -> str | None:
    """What a link's address says, where that is a value of the term's type."""
    href = link.attrs.get("href", "")
    if term.type == "email":
        scrambled = (one.attrs.get("data-cfemail") for one in (link, *link.children))
        return email_in_link(href) or unscramble_email(next(filter(None, scrambled), ""))
    if term.type == "phone" and href.lower().startswith("tel:"):
        found = sheet.reader.read(term, href.partition(":")[2], expected=True)
        return found.value if found else None
    return sheet.document.resolve(href) if term.type == "url" else None


def _read(sheet: Sheet, term: Term, place: Stretch, expected: bool) -> tuple[Any, Stretch] | None:
    if found := sheet.reader.read(term, place.text, expected):
        if term.type in WORDED_TYPES and is_furniture(found.value):
            return None
        return found.value, place.part(found.start, found.end)
    if expected and (link := place.link) and (value := linked_value(sheet, term, link)):
        return value, place
    return None


def _places(sheet: Sheet, term: Term, stretch: Stretch) -> Iterator[Stretch]:
    """Where each of the value's items stands."""
    if term.type == "address":
        first, *others = _address_lines(sheet, _until_other_link(stretch))
        yield from (*_street_apart(first), *others)
    elif term.repeated:
        for part in (stretch, *map(Stretch.whole, _like_lines(sheet, stretch))):
            yield from _items(term, part)
    elif term.type in WORDED_TYPES and not term.pattern:
        first = next(stretch.split(BAR), stretch)
        yield _until_contact(_until_other_link(first))
    elif term.type == "money":
        # What is struck out is a former price; the present one follows it.
        struck = list(takewhile(lambda run: run.style.struck, stretch.runs))
        yield (
            stretch._replace(start=Stretch.of(struck[-1]).end)
            if 0 < len(struck) < len(stretch.runs)
            else stretch
        )
    else:
        yield stretch


def _until_other_link(stretch: Stretch) -> Stretch:
    """In "Acme  See all its jobs", a link that no comma joins to the value is not part of it."""
    for previous, run in pairwise(stretch.runs):
        before = Stretch(stretch.line, stretch.start, run.offset)
        begins_link = run.link is not None and run.link is not previous.link
        last_word = before.text.split()[-1] if before.has_words else ","
        is_joined = last_word[-1] in ",/&-" or last_word.islower()
        if is_furniture(run.text) or (begins_link and not is_joined):
            return before if before.has_words else stretch
    return stretch


def _until_contact(stretch: Stretch) -> Stretch:
    """In "Geology ann@example.org", the address is the next fact."""
    found = find_email(stretch.text) or find_phone(stretch.text)
    head = stretch.part(0, found.start) if found else stretch
    is_last = found is not None and not stretch.part(found.end, len(stretch.text)).has_words
    return head if is_last and head.has_words else stretch


def _items(term: Term, stretch: Stretch) -> list[Stretch]:
    """The items of a list: "A, B and C"."""
    if term.type not in WORDED_TYPES:
        return list(stretch.split(TYPED_ITEM_BREAK))
    parts = [part for whole in stretch.split(ASIDE) for part in whole.split(_item_break(term.type))]
    # "Le Guin, Ursula" is one person.
    is_inverted = len(parts) == len(("family", "given")) and stretch.text.count(",") == 1
    if term.type == "person" and is_inverted and any(" " not in one.text.strip() for one in parts):
        return [Stretch(stretch.line, parts[0].start, parts[1].end)]
    if term.type == "person":
        # In "by Ann Lee, 3 comments", the names end where the figures begin.
        parts = list(takewhile(lambda part: not any(map(str.isdigit, part.text)), parts))
    return [item for part in parts for item in _by_link(part)]


def _by_link(stretch: Stretch) -> list[Stretch]:
    """Links side by side are an item each."""
    runs = [run for run in stretch.runs if Stretch.of(run).has_words]
    links = {run.link for run in runs}
    if None not in links and len(links) == len(runs) > 1:
        return [Stretch.of(run) for run in runs]
    return [_until_other_link(stretch)]


@cache
def _item_break(type: str) -> re.Pattern[str]:
    # "Rock and Roll" is one genre, but "Ann Lee and Bo Kim" are two people.
    words = (word for word in sorted(phrases("described", "and").all) if word not in "aeiy")
    conjunction = rf"| (?:{'|'.join(words)}) " if type == "person" else ""
    return re.compile(rf"[;|•·、，]|,(?! ?(?:Jr|Sr|Inc|Ltd|PhD)\b)| / {conjunction}")


def _like_lines(sheet: Sheet, stretch: Stretch) -> Iterator[Line]:
    """Further items, one a line: those of the same list, or of the same block and look."""
    line = stretch.line
    if stretch != Stretch.whole(line):
        return
    first = stretch.runs[-1]
    for other in sheet.lines_after(line, MOST_ITEM_LINES):
        element, own = other.area.element, line.area.element
        in_list = (
            own.tag in ("li", "dd") and element.tag == own.tag and element.parent is own.parent
        )
        in_block = other.area is line.area
        is_like = (
            other.runs[0].style == first.style and other.runs[0].element.tag == first.element.tag
        )
        if not (in_list or in_block) or not is_like or other.index in sheet.labels:
            return
        yield other


def _street_apart(stretch: Stretch) -> list[Stretch]:
    """A street in an element of its own is a line of the address, wherever the page breaks it."""
    worded = [run for run in stretch.runs if Stretch.of(run).has_words]
    if len(worded) > 1 and find_street(worded[0].text):
        cut = worded[1].offset
        return [stretch._replace(end=cut), stretch._replace(start=cut)]
    return [stretch]


def _address_lines(sheet: Sheet, stretch: Stretch) -> list[Stretch]:
    """An address runs on to the line that names its town."""
    lines = [next(stretch.split(BAR), stretch)]
    if names_town(lines[0].text):
        return lines
    same_block = 1
    for line in sheet.lines_after(stretch.line, MOST_ADDRESS_LINES - 1):
        text = next(Stretch.whole(line).split(BAR), None)
        if not text or len(text.text) > LONGEST_ADDRESS_LINE or sheet.begins_with_label(line):
            break
        if sheet.reader.read_type("phone", line.text, False) and not names_town(line.text):
            break
        lines.append(_until_other_link(text))
        if names_town(line.text):
            return lines
        same_block += line.area is stretch.line.area and not is_furniture(line.text)
    return lines[:same_block]
