"""The state that shops embed for their scripts, put into schema.org's terms."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from html import unescape
from itertools import count, islice
from typing import Any

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup.items import Item
from extraction.html.markup.jsonld import stated
from extraction.html.markup.literals import decode_json, decode_literal
from extraction.vocabulary import fold

Json = dict[str, Any]
# The keys that shops use for each property, in lower case and without underscores.
KEYS = {
    "name": ("name", "title", "productname", "producttitle", "displayname"),
    "sku": ("sku", "skucode", "productcode", "productsku", "articlenumber", "itemnumber"),
    "gtin": ("gtin", "gtin13", "ean", "ean13", "barcode", "upc"),
    "mpn": ("mpn",),
    "identifier": ("productid", "itemid", "id"),
    "brand": ("brand", "brandname", "manufacturer", "vendor"),
    "price": ("saleprice", "finalprice", "currentprice", "displayprice", "price"),
    "pricecurrency": ("currency", "currencycode", "pricecurrency"),
    "availability": ("availability", "available", "instock", "isinstock", "isavailable"),
}
OFFER_NAMES = ("price", "priceincents", "sku", "hasvariant")
INNER_KEYS = ("amount", "value", "current", "name")
NAME_KEY = re.compile(
    r"""(?:[nN]ame|[tT]itle)["']?\s*:\s*(?P<quote>["'])(?P<name>(?:\\.|(?!(?P=quote)).){1,1500}+)"""
)
PLAIN_WORD = re.compile(r"[A-Za-z0-9]+")
# State is also handed over as a text that holds JSON.
QUOTED_JSON = re.compile(r'JSON\.parse\((?=")')
BRACE = re.compile(r"[{}]")
AMOUNT = re.compile(r"\d{1,12}(?:\.\d{1,6})?")
# How far before its name an object may begin, in characters.
MAX_OBJECT_LEAD = 20_000
MAX_OBJECTS = 3
MAX_OPTIONS = 3
CENTS = 100


def read_state(document: Document, title: str, shown: set[Decimal]) -> list[Item]:
    """The offers that bear the title as their name. The shown sums tell if theirs are cents."""
    items = []
    for data, element in _named_objects(document, title):
        variants = [one for one in _listed(data.get("variants")) if isinstance(one, dict)]
        scale = _scale([data, *variants], shown)
        item = _item(data, element, scale)
        options = _listed(data.get("options"))[:MAX_OPTIONS]
        names = [one.get("name") if isinstance(one, dict) else one for one in options]
        for variant in variants:
            item.add("hasvariant", member := _item(variant, element, scale))
            values = (variant.get(f"option{number}") for number in count(1))
            _add_options(member, zip(names, values, strict=False))
        if len(variants) == 1:
            item.properties = item.items("hasvariant")[0].properties | item.properties
        if not item.properties.keys().isdisjoint(OFFER_NAMES):
            items.append(item)
    return items + list(_form_variants(document))


def _named_objects(document: Document, title: str) -> Iterator[tuple[Json, Element]]:
    """Only the object round the name is decoded: a page's whole state may be megabytes."""
    wanted, tried = fold(title), 0
    # JSON may escape anything else, but spells ASCII letters as they are.
    clue = max(PLAIN_WORD.findall(title), key=len, default="")
    for source, script in _sources(document, clue):
        for key in NAME_KEY.finditer(source):
            if clue in key["name"] and _spells(key, wanted):
                data = decode_literal(source, _object_start(source, key.start()))
                if isinstance(data, dict) and _look_up(data, "name"):
                    yield data, script
                if (tried := tried + 1) == MAX_OBJECTS:
                    return


def _sources(document: Document, clue: str) -> Iterator[tuple[str, Element]]:
    for script in document.all("script"):
        source = script.own_text
        if clue in source and "ld+json" not in script.attrs.get("type", ""):
            yield source, script
            for call in islice(QUOTED_JSON.finditer(source), MAX_OBJECTS):
                yield decode_json(source, call.end()) or "", script


def _spells(key: re.Match[str], wanted: str) -> bool:
    name = key["name"]
    if "\\" in name:
        name = (decode_literal(f"[{key['quote']}{name}{key['quote']}]") or [""])[0]
    return isinstance(name, str) and fold(unescape(name)) == wanted


def _object_start(source: str, place: int) -> int:
    depth = 0
    for brace in reversed(list(BRACE.finditer(source, max(place - MAX_OBJECT_LEAD, 0), place))):
        depth += 1 if brace[0] == "}" else -1
        if depth < 0:
            return brace.start()
    return place


def _form_variants(document: Document) -> Iterator[Item]:
    """An order form may carry its variants in an attribute, each with the options that pick it."""
    for form in document.all("form"):
        source = next((text for key, text in form.attrs.items() if key.endswith("variations")), "")
        variants = [one for one in _listed(decode_json(source)) if isinstance(one, dict)]
        if variants:
            item = Item(frozenset({"product"}), form)
            for variant in variants:
                item.add("hasvariant", member := _item(variant, form, 1))
                picked = variant.get("attributes")
                options = picked.items() if isinstance(picked, dict) else ()
                _add_options(
                    member, ((key.rpartition("_")[2].capitalize(), one) for key, one in options)
                )
            yield item
            return


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _look_up(data: Json, name: str) -> str | None:
    known = {key.lower().replace("_", ""): value for key, value in data.items()}
    for key in KEYS[name]:
        value = known.get(key)
        while isinstance(value, dict):
            value = next((value[inner] for inner in INNER_KEYS if inner in value), None)
        if isinstance(value, bool):
            return str(value).lower() if name == "availability" else None
        if isinstance(value, str) and value.strip():
            return value.strip()
    if name == "pricecurrency" and isinstance(inner := known.get("price"), dict):
        return _look_up({key: one for key, one in inner.items() if key != "price"}, name)
    return None


def _scale(objects: list[Json], shown: set[Decimal]) -> int:
    """Whole numbers are cents when the shown price says so, or in the usual form of variants."""
    prices = [price for one in objects if (price := _look_up(one, "price"))]
    if not prices or not all(AMOUNT.fullmatch(price) and price.isdigit() for price in prices):
        return 1
    if any(Decimal(price) in shown for price in prices):
        return 1
    is_cents = any(Decimal(price) / CENTS in shown for price in prices)
    return CENTS if is_cents or any("option1" in one for one in objects) else 1


def _item(data: Json, element: Element, scale: int) -> Item:
    item = Item(frozenset({"product"}), element)
    for name in KEYS:
        if text := _look_up(data, name):
            item.add(
                "priceincents" if name == "price" and scale == CENTS else name,
                stated(text, element),
            )
    return item


def _add_options(member: Item, options: Iterable[tuple[Any, Any]]) -> None:
    for name, value in options:
        if isinstance(name, str) and isinstance(value, str) and value:
            option = Item(frozenset({"propertyvalue"}), member.element)
            option.add("name", stated(name, member.element))
            option.add("value", stated(value, member.element))
            member.add("additionalproperty", option)
