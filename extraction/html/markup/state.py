"""The state that shops embed for their scripts, put into schema.org's terms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from html import unescape
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup.items import Item
from extraction.html.markup.jsonld import stated
from extraction.html.markup.literals import decode_json, decode_literal
from extraction.html.markup.offers import stated_prices
from extraction.html.markup.products import MAX_VARIANTS, UNNAMED_OPTION, mark_chosen
from extraction.html.markup.reading import read_markup
from extraction.vocabulary import fold

Json = dict[str, Any]
# The keys that shops use for each property, in lower case and without underscores.
KEYS = {
    "name": ("name", "title", "productname", "producttitle", "displayname"),
    "sku": ("sku", "skucode", "productcode", "productsku", "articlenumber", "itemnumber"),
    "gtin": ("gtin", "gtin13", "ean", "ean13", "barcode", "upc"),
    "mpn": ("mpn",),
    "identifier": ("productid", "itemid", "id", "variationid"),
    "brand": ("brand", "brandname", "manufacturer", "vendor"),
    "pricecurrency": ("currency", "currencycode", "pricecurrency"),
    "availability": (
        *("availability", "available", "instock", "isinstock", "isavailable", "availableforsale"),
    ),
    "color": ("color", "colour"),
    "size": ("size",),
}
PRICE_KEYS = ("saleprice", "finalprice", "currentprice", "displayprice", "price")
FORMER_KEYS = (
    *("compareatprice", "displayregularprice", "regularprice", "oldprice", "listprice"),
    *("originalprice", "wasprice"),
)
INNER_KEYS = ("amount", "value", "current", "name")
CENT_ENDINGS = ("cents", "incents")
CENT_KEYS = ("centAmount", "cents")
# Storefronts whose objects have these keys count in cents.
CENT_FORM_KEYS = ("option1", "price_min", "public_title")
OFFER_NAMES = ("price", "priceincents", "sku", "hasvariant")
# What such a storefront calls the only variant of a product that has no options.
NO_OPTION = "Default Title"
NAME_KEY = re.compile(
    r"""(?:[nN]ame|[tT]itle)["']?\s*:\s*(?P<quote>["'])(?P<name>(?:\\.|(?!(?P=quote)).){1,1500}+)"""
)
PLAIN_WORD = re.compile(r"[A-Za-z0-9]+")
# State is also handed over as a text that holds JSON.
QUOTED_JSON = re.compile(r'JSON\.parse\((?=")')
OPTION_MATRIX = re.compile(r'"attributes"\s*:\s*\{\s*"\d+"\s*:')
BRACE = re.compile(r"[{}]")
AMOUNT = re.compile(r"-?\d{1,12}(?:\.\d{1,6})?", re.ASCII)
WHOLE = re.compile(r"\d{1,14}(?:\.0)?", re.ASCII)
# How far before its name an object may begin, in characters.
MAX_OBJECT_LEAD = 20_000
# And how far a name, with its key, may reach from a word in it.
MAX_NAME_REACH = 4000
MAX_OBJECTS = 3
MAX_OPTIONS = 3
CENTS = 100


def read_state(document: Document, title: str, shown: set[Decimal]) -> list[Item]:
    """The products that bear the title as their name, and the variants that the order form has.

    The shown sums tell whether theirs are cents.
    """
    markup = read_markup(document)
    known = shown | {one.amount for one in stated_prices([*markup.products, markup.open_graph])}
    items = [_product(data, script, known) for data, script in _named_objects(document, title)]
    items += [*islice(_form_variants(document), 1), *islice(_matrix_variants(document), 1)]
    items = [item for item in items if not item.properties.keys().isdisjoint(OFFER_NAMES)]
    for item in items:
        mark_chosen(item, document.url)
    return items


def _named_objects(document: Document, title: str) -> Iterator[tuple[Json, Element]]:
    """Only the object round the name is decoded: a page's whole state may be megabytes."""
    wanted, tried = fold(title), 0
    # JSON may escape anything else, but spells ASCII letters as they are.
    clue = max(PLAIN_WORD.findall(title), key=len, default="")
    bare_lists = []
    for source, script in _sources(document, clue):
        may_be_list = True
        start, end = source.find(clue) - MAX_NAME_REACH, source.rfind(clue) + MAX_NAME_REACH
        for key in NAME_KEY.finditer(source, max(start, 0), end):
            name = _spelling(key) if clue in key["name"] else ""
            if name == wanted and tried < MAX_OBJECTS:
                tried += 1
                data = decode_literal(source, _object_start(source, key.start()))
                if isinstance(data, dict) and _look_up(data, KEYS["name"]):
                    may_be_list = False
                    yield data, script
            elif may_be_list and name.startswith(f"{wanted} - "):
                # A list of variants that stands alone names each by the title and its options.
                may_be_list = False
                start = len(source[: _object_start(source, key.start())].rstrip()) - 1
                if variants := _objects(decode_literal(source, max(start, 0))):
                    bare_lists.append(({"name": title, "variants": variants}, script))
        if tried == MAX_OBJECTS and bare_lists:
            break
    yield from sorted(bare_lists, key=lambda found: -len(found[0]["variants"][0]))[:1]


def _sources(document: Document, clue: str) -> Iterator[tuple[str, Element]]:
    for script in document.all("script"):
        source = script.own_text
        if clue in source and "ld+json" not in script.attrs.get("type", ""):
            yield source, script
            for call in islice(QUOTED_JSON.finditer(source), MAX_OBJECTS):
                yield decode_json(source, call.end()) or "", script


def _spelling(key: re.Match[str]) -> str:
    name = key["name"]
    if "\\" in name:
        name = (decode_literal(f"[{key['quote']}{name}{key['quote']}]") or [""])[0]
    return fold(unescape(name)) if isinstance(name, str) else ""


def _object_start(source: str, place: int) -> int:
    depth = 0
    for brace in reversed(list(BRACE.finditer(source, max(place - MAX_OBJECT_LEAD, 0), place))):
        depth += 1 if brace[0] == "}" else -1
        if depth < 0:
            return brace.start()
    return place


def _product(data: Json, script: Element, known: set[Decimal]) -> Item:
    variants = _objects(data.get("variants"))
    in_cents = _counts_in_cents([data, *variants], known)
    item = _item(data, script, in_cents)
    names = []
    for option in _listed(data.get("options")):
        names.append(option.get("name") if isinstance(option, dict) else option)
    for variant in variants:
        item.add("hasvariant", member := _item(variant, script, in_cents))
        _add_options(member, _options(variant, names))
    if len(variants) == 1:
        item.properties = item.items("hasvariant")[0].properties | item.properties
    return item


def _options(variant: Json, names: list[Any]) -> Iterator[tuple[Any, Any]]:
    """A variant lists its options with their names, or in the order of the product's."""
    listed = _listed(variant.get("selectedOptions") or variant.get("options"))
    numbered = [variant.get(f"option{number + 1}") for number in range(MAX_OPTIONS)]
    for place, option in enumerate(listed or numbered):
        if isinstance(option, dict):
            yield option.get("name"), option.get("value")
        elif option != NO_OPTION:
            yield names[place] if place < len(names) else UNNAMED_OPTION, option


def _counts_in_cents(objects: list[Json], known: set[Decimal]) -> bool:
    """Whole numbers are cents when the page's other sums say so, or else by the objects' form."""
    written = [price for one in objects if (price := _look_up(one, PRICE_KEYS))]
    if not written or not all(map(WHOLE.fullmatch, written)):
        return False
    amounts = set(map(Decimal, written)) - {0}
    as_units = len(amounts & known)
    as_cents = len({amount / CENTS for amount in amounts} & known)
    if as_units != as_cents:
        return as_cents > as_units
    return any(key in one for one in objects for key in CENT_FORM_KEYS)


def _form_variants(document: Document) -> Iterator[Item]:
    """An order form may carry its variants in an attribute, each with the fields that pick it."""
    for form in document.all("form"):
        source = next((text for key, text in form.attrs.items() if key.endswith("variations")), "")
        if variants := _objects(decode_json(source)):
            item = Item(frozenset({"product"}), form)
            fields = {one.attrs.get("name"): one for one in document.all("select", form)}
            for variant in variants:
                item.add("hasvariant", member := _item(variant, form, in_cents=False))
                picked = _mapping(variant.get("attributes"))
                shown = (_as_shown(document, fields.get(key), key, picked[key]) for key in picked)
                _add_options(member, shown)
                if query := urlencode({key: value for key, value in picked.items() if value}):
                    member.add("chosenby", stated(f"?{query}", form))
            yield item


def _as_shown(document: Document, field: Element | None, key: str, value: Any) -> tuple[str, Any]:
    """The label of a list box and the text of its option, for the codes that a form sends."""
    name = key.rpartition("_")[2].capitalize()
    if field is None:
        return name, value
    for label in document.all("label", field.closest("form")):
        if "id" in field.attrs and label.attrs.get("for") == field.attrs["id"]:
            name = label.own_text.strip(" :\n\t") or name
    for option in document.all("option", field):
        if value and option.attrs.get("value") == value:
            return name, option.own_text
    return name, value


def _matrix_variants(document: Document) -> Iterator[Item]:
    """State may list for each option the variants that have it, and their prices apart."""
    for script in document.all("script"):
        source = script.own_text
        found = OPTION_MATRIX.search(source) if '"products"' in source else None
        matrix = found and decode_json(source, _object_start(source, found.start()))
        if not isinstance(matrix, dict):
            continue
        item = Item(frozenset({"product"}), script)
        for key, options in islice(_options_by_variant(matrix).items(), MAX_VARIANTS):
            data = {"id": key, "sku": _mapping(matrix.get("sku")).get(key)}
            data |= _mapping(_mapping(matrix.get("optionPrices")).get(key))
            if not any(option.get("products") for _, option in options):
                data = {"available": False}
            sums = [matrix.get("basePrice"), *(option.get("price") for _, option in options)]
            if all(isinstance(one, str) and AMOUNT.fullmatch(one) for one in sums):
                # Here an option's price is what it adds.
                data["price"] = str(sum(Decimal(str(one)) for one in sums))
            item.add("hasvariant", member := _item(data, script, in_cents=False))
            _add_options(member, ((name, option.get("label")) for name, option in options))
        yield item


def _options_by_variant(matrix: Json) -> dict[str, list[tuple[Any, Json]]]:
    found = defaultdict(list)
    for attribute in _objects(list(_mapping(matrix.get("attributes")).values())):
        for option in _objects(attribute.get("options")):
            # An option that no variant has is sold out.
            for key in _listed(option.get("products")) or [f"option {option.get('id')}"]:
                found[str(key)].append((attribute.get("label"), option))
    return found


def _item(data: Json, element: Element, in_cents: bool) -> Item:
    item = Item(frozenset({"product"}), element)
    known = _by_plain_key(data)
    # Sums may stand together in an object of their own.
    sums = _by_plain_key(_mapping(known.get("prices")) | _mapping(known.get("price"))) | known
    for name, keys in KEYS.items():
        if text := _first(sums if name == "pricecurrency" else known, keys, name == "availability"):
            item.add(name, stated(text, element))
    in_cents = in_cents or sums.get("currencyminorunit") == "2"
    _add_price(item, sums, PRICE_KEYS, in_cents)
    former = Item(frozenset({"unitpricespecification"}), element)
    _add_price(former, sums, FORMER_KEYS, in_cents)
    if former.properties:
        former.add("pricetype", stated("ListPrice", element))
        item.add("pricespecification", former)
    return item


def _add_price(item: Item, known: Json, keys: tuple[str, ...], in_cents: bool) -> None:
    for key in keys:
        inner = _mapping(known.get(key))
        cents = _first(known, [key + ending for ending in CENT_ENDINGS]) or _first(inner, CENT_KEYS)
        text = cents or _first(known, [key])
        if text and text.strip("0."):
            item.add("priceincents" if cents or in_cents else "price", stated(text, item.element))
            return


def _add_options(member: Item, options: Iterable[tuple[Any, Any]]) -> None:
    for name, value in options:
        if isinstance(name, str) and isinstance(value, str) and value:
            option = Item(frozenset({"propertyvalue"}), member.element)
            option.add("name", stated(name, member.element))
            option.add("value", stated(value, member.element))
            member.add("additionalproperty", option)


def _look_up(data: Json, keys: Iterable[str]) -> str | None:
    return _first(_by_plain_key(data), keys)


def _by_plain_key(data: Json) -> Json:
    return {key.lower().replace("_", ""): value for key, value in data.items()}


def _first(known: Json, keys: Iterable[str], may_be_flag: bool = False) -> str | None:
    for key in keys:
        value = known.get(key)
        while isinstance(value, dict):
            value = next((value[inner] for inner in INNER_KEYS if inner in value), None)
        if isinstance(value, bool) and may_be_flag:
            return str(value).lower()
        if isinstance(value, str) and value.strip():
            return value.strip()
    return None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _objects(value: Any) -> list[Json]:
    return [one for one in _listed(value) if isinstance(one, dict)][:MAX_VARIANTS]


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
