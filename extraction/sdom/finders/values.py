"""Making a candidate of some text: where its value ends, what its items are, and its type."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, takewhile
from typing import Any

from extraction.html.element import Element
from extraction.query.terms import WORDED_TYPES
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate
from extraction.sdom.finders.product_values import type_term
from extraction.sdom.names import is_furniture
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt
from extraction.values.addresses import find_street, names_town
from extraction.values.characters import has_digit
from extraction.values.dates import find_date
from extraction.values.emails import email_in_link, find_email, unscramble_email
from extraction.values.phones import find_phone
from extraction.vocabulary import phrases

# What sites put between the facts that share a line. No value holds a bar.
BAR = re.compile(r"[|•｜»]| · ")
CLAUSE = re.compile(r"[|•·｜»›;]|\s(?:/|>>?|[–—-])\s")
# "(Author)" and "(see all)" after an item.
ASIDE = re.compile(r"\([^()]*\)?")
# What joins a date to the name before it: " on Monday, ".
DATE_LEAD = re.compile(r" [a-z]{1,3}(?: \w+,)? $")
# The commas of "1,200" and "May 3, 2010" part nothing.
TYPED_ITEM_BREAK = re.compile(r"[;|•、，]|(?<!\d),|, (?!\d{4}\b)| / ")
# "(between 1st and 2nd Avenues)" tells the way, and is no part of the address.
DIRECTIONS = re.compile(r" ?\(\D.*\)$")
MAX_ADDRESS_LINES, MAX_ADDRESS_LINE_LENGTH = 4, 60
# Evidence shows the whole text that a value was read in, unless that is a paragraph.
MAX_EVIDENCE_LENGTH = 120


def in_text(
    scope: Scope, term: Term, text: str, element: Element, label: str = ""
) -> Candidate | None:
    """The term's value in a text that is known to hold it."""
    reader = scope.page.reader
    if scope.schema.is_built_in(term):
        fields = type_term(term.name, text, label, reader.conventions)
        value = fields.pop(term.name, None)
        extras = fields if term.name == "price" else {}
    else:
        found = reader.read(term, text, expected=True)
        value = found and ([found.value] if term.repeated else found.value)
        extras = _currency(scope, term, text, label)
    return None if value is None else Candidate(term.name, value, text, element, extras=extras)


def in_excerpts(
    scope: Scope, term: Term, excerpts: Sequence[Excerpt], expected: bool = True, label: str = ""
) -> Candidate | None:
    """The term's value in some lines: their opening words, or the first value of its type."""
    if scope.schema.is_built_in(term):
        return _of_product(scope, term, excerpts, label)
    read = []
    for place in _places(scope, term, excerpts):
        if found := _read(scope, term, place, expected):
            read.append(found)
    if not read:
        return None
    values = list(dict.fromkeys(value for value, _ in read))
    first = read[0][1]
    whole = ", ".join(values) if term.type == "address" else values[0]
    runs = first.runs
    shown = first.text if runs[1:] or len(runs[0].text) > MAX_EVIDENCE_LENGTH else runs[0].text
    found_here = Candidate(term.name, values if term.repeated else whole, shown, first.element)
    found_here.line, found_here.source = first.line.index, [first]
    found_here.extras = _currency(scope, term, first.text, label)
    return found_here


def _of_product(
    scope: Scope, term: Term, excerpts: Sequence[Excerpt], label: str
) -> Candidate | None:
    first = excerpts[0]
    if term.name == "category" and (link := first.link):
        own = [run for run in first.runs if run.link is link]
        excerpts = [Excerpt.of(own[0], own[-1])]
    elif term.type == "money":
        excerpts = [_after_struck(first)]
    text = " ".join(excerpt.text for excerpt in excerpts)
    element = excerpts[0].element.common_ancestor(excerpts[-1].element)
    found = in_text(scope, term, text, element, label)
    if found:
        found.line, found.source = first.line.index, list(excerpts)
    return found


def _currency(scope: Scope, term: Term, text: str, header: str) -> dict[str, Any]:
    if term.type != "money" or "currency" not in scope.schema.terms:
        return {}
    currency = scope.page.reader.currency(text, header)
    return {"currency": currency} if currency else {}


def _read(scope: Scope, term: Term, place: Excerpt, expected: bool) -> tuple[Any, Excerpt] | None:
    reader = scope.page.reader
    if term.type == "date" and (time := place.runs[-1].element.closest("time")):
        # The day that it states, where it shows only "3 days ago" or "May 3".
        exact = reader.read_type("date", time.attrs.get("datetime", ""), False)
        if exact and not reader.read_type("date", place.text, False):
            return exact.value, place
    if found := reader.read(term, place.text, expected):
        if term.type in WORDED_TYPES and is_furniture(found.value):
            return None
        return found.value, place.part(found.start, found.end)
    if expected and (link := place.link) and (value := linked_value(scope, term, link)):
        return value, place
    return None


def linked_value(scope: Scope, term: Term, link: Element) -> str | None:
    """What a link's address says, where that is a value of the term's type."""
    href = link.attrs.get("href", "")
    if term.type == "email":
        scrambled = (one.attrs.get("data-cfemail") for one in (link, *link.children))
        return email_in_link(href) or unscramble_email(next(filter(None, scrambled), ""))
    if term.type == "phone" and href.lower().startswith("tel:"):
        found = scope.page.reader.read(term, href.partition(":")[2], expected=True)
        return found.value if found else None
    return scope.page.document.resolve(href) if term.type == "url" else None


def _places(scope: Scope, term: Term, excerpts: Sequence[Excerpt]) -> Iterator[Excerpt]:
    """Where each of the value's items stands."""
    first = excerpts[0]
    if term.type == "address":
        yield from _address_lines(scope, first)
    elif term.repeated:
        # Where each item has a line, as in "2 leeks, sliced", a comma parts nothing.
        are_items = term.type == "text" and len(excerpts) > 1 and not term.examples
        for excerpt in excerpts:
            yield from [excerpt] if are_items else _items(term, excerpt)
    elif term.type in WORDED_TYPES:
        head = _until_next_fact(scope, term, _until_other_link(next(first.split(BAR), first)))
        # A pattern may pick its value from further on.
        yield first if term.pattern and not scope.page.reader.read(term, head.text, True) else head
    else:
        yield _after_struck(first) if term.type == "money" else first


def _after_struck(excerpt: Excerpt) -> Excerpt:
    """What is struck out is a former price; the present one follows it."""
    struck = list(takewhile(lambda run: run.style.struck, excerpt.runs))
    is_replaced = 0 < len(struck) < len(excerpt.runs)
    return excerpt._replace(start=Excerpt.of(struck[-1]).end) if is_replaced else excerpt


def _until_other_link(excerpt: Excerpt) -> Excerpt:
    """The excerpt up to where something else begins: a button, a new link, or "(14 jobs)"."""
    for previous, run in pairwise(excerpt.runs):
        before = excerpt._replace(end=run.offset)
        begins_link = run.link is not None and run.link is not previous.link
        last_word = before.text.split()[-1] if before.has_words else ","
        is_joined = last_word[-1] in ",/&-" or last_word.islower() or run.text.isdigit()
        is_remark = previous.link is not None and run.text.startswith("(")
        if is_furniture(run.text) or is_remark or (begins_link and not is_joined):
            return before if before.has_words else excerpt
    return excerpt


def _until_next_fact(scope: Scope, term: Term, excerpt: Excerpt) -> Excerpt:
    """A name ends before the address in "Geology ann@example.org", and in "Acme on 3 May 2010"."""
    text = excerpt.text
    contact = find_email(text) or find_phone(text)
    end = contact.start if contact and not excerpt.part(contact.end, len(text)).has_words else None
    if term.byline and (date := find_date(text, scope.page.reader.conventions)):
        end = len(DATE_LEAD.sub("", text[: date.start]))
    head = excerpt.part(0, end or len(text))
    return head if head.has_words else excerpt


def without_raised(excerpt: Excerpt) -> Iterator[Excerpt]:
    """Its parts between footnote marks."""
    start = excerpt.start
    for run in excerpt.runs:
        if run.style.raised:
            yield excerpt._replace(start=start, end=max(run.offset, start))
            start = min(Excerpt.of(run).end, excerpt.end)
    yield excerpt._replace(start=start)


def _items(term: Term, excerpt: Excerpt) -> list[Excerpt]:
    """The items of a list: "A, B and C"."""
    if term.type not in WORDED_TYPES:
        return list(excerpt.split(TYPED_ITEM_BREAK))
    wholes = (whole for part in without_raised(excerpt) for whole in part.split(ASIDE))
    parts = [part for whole in wholes for part in whole.split(_item_break(term.type))]
    if term.type == "person":
        # "Le Guin, Ursula" is one person.
        is_inverted = len(parts) == 2 and excerpt.text.count(",") == 1
        if is_inverted and any(" " not in one.text.strip() for one in parts):
            return [Excerpt(excerpt.line, parts[0].start, parts[1].end)]
        # In "by Ann Lee, 3 comments", the names end where the figures begin.
        parts = list(takewhile(lambda part: not has_digit(part.text), parts))
    return [item for part in parts for item in _by_link(part)]


def _by_link(excerpt: Excerpt) -> list[Excerpt]:
    """Links side by side are an item each."""
    runs = [run for run in excerpt.runs if Excerpt.of(run).has_words]
    links = {run.link for run in runs}
    if None not in links and len(links) == len(runs) > 1:
        return [Excerpt.of(run) for run in runs]
    return [_until_other_link(excerpt)]


@cache
def _item_break(type: str) -> re.Pattern[str]:
    # "Rock and Roll" is one genre, but "Ann Lee and Bo Kim" are two people.
    # A lone vowel is a conjunction in some languages, and in a name an initial.
    words = (word for word in sorted(phrases("described", "and").all) if word not in "aeiy")
    conjunction = rf"| (?:{'|'.join(words)}) " if type == "person" else ""
    return re.compile(rf"[;|•·、，]|,(?! ?(?:Jr|Sr|Inc|Ltd|PhD)\b)| / {conjunction}")


def _address_lines(scope: Scope, excerpt: Excerpt) -> list[Excerpt]:
    """A street in an element of its own is a line of the address, wherever the page breaks it."""
    lines = _until_town(scope, _until_other_link(excerpt))
    worded = [run for run in lines[0].runs if Excerpt.of(run).has_words]
    if len(worded) > 1 and find_street(worded[0].text):
        cut = worded[1].offset
        lines[:1] = [lines[0]._replace(end=cut), lines[0]._replace(start=cut)]
    return [one.part(0, len(DIRECTIONS.sub("", one.text))) for one in lines]


def _until_town(scope: Scope, excerpt: Excerpt) -> list[Excerpt]:
    """An address runs on to the line that names its town."""
    lines = [next(excerpt.split(BAR), excerpt)]
    if names_town(lines[0].text):
        return lines
    same_block = 1
    for line in scope.page.lines_after(excerpt.line, MAX_ADDRESS_LINES - 1):
        text = next(Excerpt.whole(line).split(BAR), None)
        if (
            not text
            or len(text.text) > MAX_ADDRESS_LINE_LENGTH
            or scope.tree.opens_with_label(line)
        ):
            break
        if find_phone(line.text) and not names_town(line.text):
            break
        lines.append(_until_other_link(text))
        if names_town(line.text):
            return lines
        same_block += line.area is excerpt.line.area and not is_furniture(line.text)
    return lines[:same_block]
