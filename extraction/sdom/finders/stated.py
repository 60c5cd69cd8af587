"""What the page's markup states of its subject."""

import re
from collections.abc import Iterator

from extraction.html.markup import Item, Product, Stated, Value, read_markup, read_product
from extraction.html.markup.offers import offers_of, stated_prices
from extraction.html.markup.state import read_state
from extraction.html.urls import same_page
from extraction.schemas import Term
from extraction.schemas.labels import label_key
from extraction.sdom.candidate import Candidate, key_of
from extraction.sdom.finders.values import in_text
from extraction.sdom.names import SAME_NAME, likeness
from extraction.sdom.scope import Scope

MIN_LIKENESS = 0.5
MAX_STRAYS = 3
PLAIN_TERMS = ("sku", "gtin", "mpn", "price_tiers")
# Under these stand the things that a page is about, rather than those that it mentions.
WRAPPERS = ("@graph", "graph", "mainentity", "about", "itemreviewed")
ADDRESS_PARTS = ("streetaddress", "addresslocality", "addressregion", "postalcode")
CATEGORY_BREAK = re.compile(r"\s*[>»]\s*|\s/\s|/(?=.*/)|(?<=\w)/(?=[A-Z][a-z])")


def find_own_markup(scope: Scope) -> list[Product]:
    """The products that go by its name, then offers that stand in none, then Open Graph."""
    page, document = scope.page, scope.page.document
    markup = read_markup(document)
    items = _named_products(scope)
    if scope.name and (items or scope.button or scope.sums or scope.title_line is None):
        items += read_state(document, scope.name, {price.amount for price in scope.sums})
    if not items and len(markup.products) == 1:
        # The only product may go by an internal name; its price gives it away.
        after = page.view.prices.between(page.lines[scope.title_line or 0].runs[0].index, 2**31)
        shown = [price.amount for price in after if price.is_asked][:1] if page.lines else []
        items += [one for one in markup.products if _amounts(one).intersection(shown)]
    for stray in markup.strays[:MAX_STRAYS]:
        price = next(stated_prices([stray]), None)
        if not scope.is_foreign(price.value.element if price else stray.element):
            items.append(stray)
    return [read_product(item, document) for item in (*items, markup.open_graph)]


def _amounts(item: Item) -> set[object]:
    return {price.amount for price in stated_prices([item])}


def _named_products(scope: Scope) -> list[Item]:
    """Markup is about the subject when it holds its title or bears its name.

    The page's only product may also be nameless, or go by the page's name or address.
    """
    document, wanted = scope.page.document, key_of(scope.name)
    products = read_markup(document).products
    names = {item: name.text if (name := item.value("name")) else "" for item in products}
    is_alone = len(set(names.values())) == 1 and (len(names) == 1 or all(names.values()))

    def fit(item: Item) -> float:
        name, key = names[item], key_of(names[item])
        is_akin = key in wanted or wanted in key or likeness(name, document.title) >= SAME_NAME
        urls = filter(None, (holder.value("url") for holder in offers_of(item)[:2]))
        is_here = any(same_page(document.resolve(url.text), document.url) for url in urls)
        return max(likeness(name, scope.name), MIN_LIKENESS * (is_alone and (is_akin or is_here)))

    fits = {item: fit(item) for item in names if scope.title_element not in item.element}
    # Of several like names, only the likest is this product; the others are its relatives.
    least = max([MIN_LIKENESS, *fits.values()])
    return [item for item in names if fits.get(item, least) >= least]


def is_open_graph(scope: Scope, product: Product) -> bool:
    return product is scope.stated[-1]


def as_candidate(scope: Scope, term: str, stated: Stated, product: Product) -> Candidate:
    features = {"stated": 1.0, "in_open_graph": is_open_graph(scope, product)}
    features["in_later_markup"] = product is not scope.stated[0]
    return Candidate(term, stated.value, stated.text, stated.element, features, method="markup")


def find_stated(scope: Scope) -> Iterator[Candidate]:
    """Prices, stock, pictures and descriptions are stated too, and weighed by their own finders."""
    if scope.schema.base != "product":
        item = _described_item(scope)
        for term in scope.schema.terms.values() if item else ():
            yield from _of_term(scope, term, item)
        return
    for product in scope.stated:
        for name in PLAIN_TERMS:
            if name in product.terms:
                yield as_candidate(scope, name, product.terms[name], product)
        for term in scope.schema.terms.values():
            if term.markup or not scope.schema.is_built_in(term):
                for found in _of_term(scope, term, product.item):
                    found.features["in_open_graph"] = is_open_graph(scope, product)
                    yield found


def _of_term(scope: Scope, term: Term, item: Item | None) -> Iterator[Candidate]:
    names = [label_key(name.lower()) for name in (*term.markup, term.name)]
    if term.title:
        names.append("name")
    read = []
    for stated in _values(item, names) if item and not term.terms else ():
        text = stated.text
        if scope.schema.is_built_in(term):
            steps = CATEGORY_BREAK.split(text) if term.name == "category" else [text]
            text = "" if "://" in text else steps[-1].rpartition(": ")[2]
        if found := in_text(scope, term, text, stated.element):
            found.text, found.method, found.features = stated.text, "markup", {"stated": 1}
            read.append(found)
    if not read or item is None:
        return
    if term.repeated:
        read[0].value = list(dict.fromkeys(one.value[0] for one in read))
    if "currency" in scope.schema.terms and term.type == "money":
        for currency in _values(item, ["pricecurrency"])[:1]:
            read[0].extras = {"currency": currency.text}
    yield read[0]


def _described_item(scope: Scope) -> Item | None:
    """The one thing of the schema's types that the markup describes."""
    wanted = {name.lower() for name in scope.schema.markup}
    items = list(read_markup(scope.page.document).items) if wanted else []
    items += [inner for item in items for inner in item.items(*WRAPPERS)]
    found = [item for item in items if item.types & wanted]
    names = {name.text for item in found if (name := item.value("name", "title"))}
    return max(found, key=lambda item: len(item.properties)) if len(names) == 1 else None


def _values(item: Item, names: list[str]) -> list[Value]:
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
