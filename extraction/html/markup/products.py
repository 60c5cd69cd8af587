"""A product of the markup in the record's terms, with its variants."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup.items import Item, Value, short_name
from extraction.html.markup.offers import (
    StatedPrice,
    former_price,
    least_quantity,
    offers_of,
    prices_of,
    stated_amount,
    stated_prices,
)
from extraction.values.codes import parse_code, parse_gtin, parse_isbn
from extraction.values.locales import currency_codes
from extraction.values.money import format_amount
from extraction.values.numbers import parse_count
from extraction.values.stock import IN_STOCK, stock_from_markup

MAX_VARIANTS = 500
GTIN_NAMES = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "upc")
VARYING = ("color", "size", "material", "pattern")
UNNAMED_OPTION = "Option"
VARIANT_TERMS = ("sku", "gtin", "price", "regular_price", "availability", "url")
# A UPC that was written as a number has lost its first zero.
UPC_LENGTH = 12
TRUTH = {"true": True, "false": False}


class Stated(NamedTuple):
    """A value as a record holds it, the text that it was read from, and where that stands."""

    value: Any
    text: str
    element: Element


Terms = dict[str, Stated]


@dataclass(slots=True, eq=False)
class Variant:
    """One of the things that a product is sold as. `options` holds names with their values."""

    item: Item
    options: list[tuple[str, str]]
    terms: Terms

    def to_dict(self) -> dict[str, Any]:
        """The variant as a record lists it."""
        options = [{"name": name, "value": value} for name, value in self.options]
        values = {term: self.terms[term].value for term in VARIANT_TERMS if term in self.terms}
        return {"options": options, **values}


@dataclass(slots=True, eq=False)
class Product:
    """`terms` are those of the variant that the address chooses, or else of the first offer."""

    item: Item
    terms: Terms
    variants: list[Variant] = field(default_factory=list)


def read_product(item: Item, document: Document) -> Product:
    """The price, stock and codes of a product, a stray offer or Open Graph's item."""
    variants = _variants(item, document)
    terms = _terms(item)
    chosen = next((variant for variant in variants if variant.item.is_chosen), None)
    if chosen:
        own = {term: one for term, one in chosen.terms.items() if term != "url"}
        # What goes with another offer's price must not stay beside this one's.
        kept = terms.keys() - _price_terms(item).keys() if "price" in own else terms.keys()
        terms = {term: terms[term] for term in terms if term in kept} | own
    elif variants:
        terms.pop("stock_quantity", None)
    return Product(item, terms, variants)


def mark_chosen(product: Item, url: str | None) -> None:
    """Mark the variant or offer that the page's address names, if it names just one."""
    members = _members(product)
    if url and len(members) > 1:
        named = [member for member in members if _is_named_by(member, url)]
        if len(named) == 1:
            named[0].is_chosen = True


def _is_named_by(member: Item, url: str) -> bool:
    path, asked = _path_and_query(url)
    values = {value for _, value in asked}
    for holder in offers_of(member):
        codes = filter(None, (holder.value("sku"), holder.value("identifier")))
        if any(code.text in values for code in codes):
            return True
        if stated := holder.value("chosenby", "url"):
            own_path, needed = _path_and_query(stated.text)
            if needed <= asked and (needed or own_path == path):
                return True
    return False


def _path_and_query(url: str) -> tuple[str, set[tuple[str, str]]]:
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", set()
    return parts.path.rstrip("/"), set(parse_qsl(parts.query))


def _members(product: Item) -> list[Item]:
    """The variants; where there are none, the single offers, which may each be of one."""
    if variants := product.items("hasvariant"):
        return variants[:MAX_VARIANTS]
    members = []
    for offer in product.items("offers"):
        members += offer.items("offers") or [offer]
    return members[:MAX_VARIANTS]


def _terms(item: Item) -> Terms:
    offers = offers_of(item)
    terms = _price_terms(item)
    # Codes of later offers are those of other variants.
    nearest = [item, *(one for one in offers[1:] if "offers" not in one.properties)][:2]
    nearest[1:1] = [one for one in offers if one.is_chosen and one not in nearest]
    for holder in nearest:
        for term, stated in _codes(holder):
            terms.setdefault(term, stated)
        level = next(iter(holder.items("inventorylevel")), holder).value("inventorylevel", "value")
        if level and not level.text.startswith("-"):
            _put(terms, "stock_quantity", level, parse_count)
    states = [_typed(offer.value("availability"), stock_from_markup) for offer in offers]
    if known := list(filter(None, states)):
        terms["availability"] = next((one for one in known if one.value == IN_STOCK), known[0])
    return terms


def _price_terms(item: Item) -> Terms:
    price = next(stated_prices([item]), None)
    if price is None:
        return {}
    terms = {"price": _as_money(price)}
    if former := former_price(price):
        terms["regular_price"] = _as_money(former)
    holder = price.specification
    high = holder.value("highprice", "maxprice")
    if high and (amount := stated_amount(high, price.currency)) and amount > price.amount:
        terms["price_max"] = Stated(format_amount(amount), *high)
    if price.currency and (code := price.currency.text.upper()) in currency_codes():
        terms["currency"] = Stated(code, *price.currency)
    tiers = []
    for other in prices_of(price.offer):
        if other.amount == price.amount:
            taxed = other.specification.value("valueaddedtaxincluded")
            _put(terms, "tax_included", taxed, lambda text: TRUTH.get(short_name(text)))
        elif (least := least_quantity(other.specification)) > 1:
            tiers.append({"min_quantity": least, "price": format_amount(other.amount)})
    if tiers:
        terms["price_tiers"] = Stated(tiers, *price.value)
    return terms


def _as_money(price: StatedPrice) -> Stated:
    return Stated(format_amount(price.amount), *price.value)


def _codes(holder: Item) -> Iterator[tuple[str, Stated]]:
    terms: Terms = {}
    for name in GTIN_NAMES:
        _put(terms, "gtin", holder.value(name), _parse_stated_gtin)
    _put(terms, "gtin", holder.value("isbn"), parse_isbn)
    _put(terms, "sku", holder.value("sku"), parse_code)
    _put(terms, "mpn", holder.value("mpn"), parse_code)
    if stated := holder.value("productid"):
        kind, _, code = stated.text.rpartition(":")
        if kind.lower() == "isbn":
            _put(terms, "gtin", stated, parse_isbn)
        elif kind.lower() in GTIN_NAMES:
            _put(terms, "gtin", stated, parse_gtin)
        else:
            _put(
                terms, "mpn" if kind.lower() == "mpn" else "sku", stated, lambda _: parse_code(code)
            )
    yield from terms.items()
    for offered in holder.items("itemoffered"):
        if offered.properties.keys().isdisjoint(("offers", "itemoffered")):
            yield from _codes(offered)


def _parse_stated_gtin(text: str) -> str | None:
    return parse_gtin(text.zfill(UPC_LENGTH) if len(text) == UPC_LENGTH - 1 else text)


def _typed(stated: Value | None, parse: Callable[[str], Any]) -> Stated | None:
    value = parse(stated.text) if stated else None
    return Stated(value, *stated) if stated and value is not None else None


def _put(terms: Terms, term: str, stated: Value | None, parse: Callable[[str], Any]) -> None:
    if term not in terms and (found := _typed(stated, parse)):
        terms[term] = found


def _variants(product: Item, document: Document) -> list[Variant]:
    """Offers that differ in neither options nor code are other sellers', or the same again."""
    name = product.value("name")
    variants: dict[tuple[Any, ...], Variant] = {}
    for member in _members(product):
        terms = _terms(member)
        for holder in offers_of(member):
            _put(terms, "url", holder.value("url"), document.resolve)
        options = _options(member, name.text if name else "")
        if options or "sku" in terms:
            key = (*options, terms["sku"].value if "sku" in terms else None)
            variants.setdefault(key, Variant(member, options, terms))
    found = list(variants.values())
    # The last colour that is left is a variant still.
    if len(found) < 2 and not (found and found[0].options and product.items("hasvariant")):
        return []
    if len({one.terms["url"].value for one in found if "url" in one.terms}) == 1:
        for variant in found:
            variant.terms.pop("url", None)
    return found


def _options(member: Item, product_name: str) -> list[tuple[str, str]]:
    """The properties that set a variant apart; failing those, what its name adds."""
    holders = [member, *member.items("itemoffered")]
    options = []
    for holder in holders:
        for name in VARYING:
            if stated := holder.value(name):
                options.append((name.capitalize(), stated.text))
        for extra in holder.items("additionalproperty"):
            label, stated = extra.value("name"), extra.value("value")
            if stated:
                options.append((label.text if label else UNNAMED_OPTION, stated.text))
    if options:
        return list(dict.fromkeys(options))
    for holder in holders:
        stated = holder.value("name")
        if stated and (added := stated.text.removeprefix(product_name).strip(" -–—,:/|")):
            return [(UNNAMED_OPTION, added)]
    return []
