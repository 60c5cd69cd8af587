"""Candidates that the page's code points to: its schema.org markup, and its elements' names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from extraction.html.element import Element
from extraction.html.markup import Item, Value
from extraction.html.markup.jsonld import read_json_ld
from extraction.html.markup.microdata import read_microdata
from extraction.schemas import Term
from extraction.schemas.labels import label_key
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.finders.extent import candidate
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.stretch import Stretch

# Under these stand the things that a page is about, rather than those that it mentions.
WRAPPERS = ("@graph", "graph", "mainentity", "about", "itemreviewed")
ADDRESS_PARTS = ("streetaddress", "addresslocality", "addressregion", "postalcode")
NAMING_ATTRIBUTES = ("class", "id", "itemprop", "property", "rel", "data-testid")
CODE_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# The folder or parameter by which a link says what it leads to: /author/ann-lee, ?genre=drama.
LINK_WORD = re.compile(r"(?<=[/?&])[a-zA-Z_-]{4,20}(?=[/=][^/&])")
MOST_NAMED_LINES = 2
MOST_ADDRESS_LINES = 5
LONGEST_NAMED_TEXT = 100


def described_item(sheet: Sheet, types: tuple[str, ...]) -> Item | None:
    """The one thing of the schema's types that the markup describes."""
    wanted = {name.lower() for name in types}
    items = [*read_json_ld(sheet.document), *read_microdata(sheet.document)] if wanted else []
    items += [inner for item in items for inner in item.items(*WRAPPERS)]
    found = [item for item in items if item.types & wanted]
    names = {name.text for item in found if (name := item.value("name", "title"))}
    return max(found, key=lambda item: len(item.properties)) if len(names) == 1 else None


def stated(sheet: Sheet, item: Item) -> Iterator[Candidate]:
    for term in sheet.terms.values():
        names = [label_key(name.lower()) for name in (*term.markup, term.name)]
        texts = [] if term.terms else _stated_values(item, [*names, *["name"] * term.title])
        read = [(found, one) for one in texts if (found := sheet.reader.read(term, one.text, True))]
        if read:
            values = list(dict.fromkeys(found.value for found, _ in read))
            currency = next(iter(_stated_values(item, ["pricecurrency"])), None)
            yield Candidate(
                term=term,
                value=values if term.repeated else values[0],
                shown=read[0][1].text,
                element=read[0][1].element,
                line=None,
                signals=[Signal.STATED],
                currency=currency.text if currency and term.type == "money" else None,
            )


def _stated_values(item: Item, names: list[str]) -> list[Value]:
    for name in names:
        holders = [item] if name == "name" else [item, *item.items("offers")]
        stated = [one for holder in holders for one in holder.properties.get(name, ())]
        if values := list(filter(None, map(_as_value, stated))):
            return values
    return []


def _as_value(stated: Value | Item) -> Value | None:
    """An organisation stands for its name, a place for its address, a quantity for its number."""
    if isinstance(stated, Value):
        return stated
    for holder in (stated, *stated.items("address")):
        if parts := list(filter(None, map(holder.value, ADDRESS_PARTS))):
            is_place = holder is stated or "place" in stated.types or not stated.value("name")
            if is_place:
                return Value(", ".join(part.text for part in parts), parts[0].element)
    return stated.value("name", "value", "address", "url")


def named_in_code(sheet: Sheet) -> Iterator[Candidate]:
    """Short texts whose element's class, id or link is named after a term."""
    by_name = {
        label_key(name.lower()): term
        for term in sheet.terms.values()
        if not (term.terms or term.title or term.labelled)
        for name in (*term.markup, term.name)
    }
    if not by_name:
        return
    for element in sheet.document.elements:
        if element.attrs and sheet.layout.has_text(element):
            term = next((by_name[word] for word in _words(element) if word in by_name), None)
            if term and (found := _named(sheet, term, element)):
                yield found


def _words(element: Element) -> Iterator[str]:
    for attribute in NAMING_ATTRIBUTES:
        if name := element.attrs.get(attribute):
            yield from _code_words(name)
    for word in LINK_WORD.findall(element.attrs.get("href", "")):
        yield label_key(word.lower()).removesuffix("s")


@lru_cache(maxsize=4096)
def _code_words(names: str) -> tuple[str, ...]:
    """`ctl00_companyName` gives "companyname", "name", "company" and so on, the last first."""
    found = []
    for name in names.split():
        words = [word.lower() for word in CODE_WORD.findall(name)][::-1]
        found += [second + first for first, second in pairwise(words)]
        found += [word.removesuffix("s") if len(word) > len("address") else word for word in words]
        found += words
    return tuple(found)


def _named(sheet: Sheet, term: Term, element: Element) -> Candidate | None:
    layout = sheet.layout
    first, end = layout.run_starts[element.index], layout.run_ends[element.index]
    line_count = layout.runs[end - 1].line.index - layout.runs[first].line.index + 1
    if line_count > (MOST_ADDRESS_LINES if term.type == "address" else MOST_NAMED_LINES):
        return None
    runs = [
        run for run in layout.runs[first : min(end, first + LONGEST_NAMED_TEXT)] if run.offset >= 0
    ]
    if not runs or sum(len(run.text) for run in runs) > LONGEST_NAMED_TEXT:
        return None
    line = runs[0].line
    last = [run for run in runs if run.line is line][-1]
    place = Stretch(line, runs[0].offset, Stretch.of(last).end)
    labels = sheet.labels.get(line.index, [])
    # What has a label is the label's business.
    if any(label.place.start < place.end for label in labels):
        return None
    if term.false_friends.search(line.folded):
        return None
    return candidate(sheet, term, place, Signal.NAMED_IN_CODE, expected=term.type != "money")
