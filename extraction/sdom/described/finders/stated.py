"""Candidates that the page's schema.org markup states."""

from collections.abc import Iterator

from extraction.html.markup import Item, Value
from extraction.html.markup.jsonld import read_json_ld
from extraction.html.markup.microdata import read_microdata
from extraction.schemas.labels import label_key
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.page.sheet import Sheet

# Under these stand the things that a page is about, rather than those that it mentions.
WRAPPERS = ("@graph", "graph", "mainentity", "about", "itemreviewed")
ADDRESS_PARTS = ("streetaddress", "addresslocality", "addressregion", "postalcode")


def stated(sheet: Sheet, types: tuple[str, ...]) -> Iterator[Candidate]:
    """What the markup says of the page's one thing of these schema.org types."""
    if (item := _described_item(sheet, types)) is None:
        return
    for term in sheet.terms.values():
        names = [label_key(name.lower()) for name in (*term.markup, term.name)]
        if term.title:
            names.append("name")
        texts = [] if term.terms else _stated_values(item, names)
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


def _described_item(sheet: Sheet, types: tuple[str, ...]) -> Item | None:
    """The one thing of the schema's types that the markup describes."""
    wanted = {name.lower() for name in types}
    items = [*read_json_ld(sheet.document), *read_microdata(sheet.document)] if wanted else []
    items += [inner for item in items for inner in item.items(*WRAPPERS)]
    found = [item for item in items if item.types & wanted]
    names = {name.text for item in found if (name := item.value("name", "title"))}
    return max(found, key=lambda item: len(item.properties)) if len(names) == 1 else None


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
