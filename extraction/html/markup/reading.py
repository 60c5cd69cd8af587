"""All that a page's markup says, gathered once."""

from collections import deque
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from extraction.html.document import Document
from extraction.html.markup.items import Item
from extraction.html.markup.jsonld import read_json_ld
from extraction.html.markup.microdata import LOOSE, read_microdata
from extraction.html.markup.opengraph import read_open_graph
from extraction.html.markup.products import mark_chosen

PRODUCT_TYPES = frozenset(
    {"product", "productgroup", "individualproduct", "productmodel", "someproducts", "vehicle"}
    | {"car", "someitems"}
)
OFFER_TYPES = frozenset({"offer", "aggregateoffer", "offering"})
ARTICLE_TYPES = frozenset(
    {"article", "newsarticle", "blogposting", "discussionforumposting", "qapage", "jobposting"}
    | {"recipe", "reportagenewsarticle", "techarticle"}
)
# What stands under these is another product than the page's.
OTHER_PRODUCTS = frozenset(
    {"isrelatedto", "issimilarto", "isaccessoryorsparepartfor", "itemlistelement", "itemreviewed"}
)


@dataclass(eq=False, repr=False)
class Markup:
    """Claims, not facts: markup may be stale, doubled or about something else."""

    # The products that are not listed in, or related to, something else.
    products: list[Item]
    # Offers and properties that stand outside any product, as careless templates leave them.
    strays: list[Item]
    open_graph: Item
    is_article: bool
    # The outermost items, of any type.
    items: list[Item] = field(default_factory=list)

    @property
    def currency(self) -> str | None:
        """The first currency code that is stated."""
        for item in (*self.products[:1], *self.strays[:1], self.open_graph):
            for offer in (item, *item.items("offers")[:1]):
                if stated := offer.value("pricecurrency"):
                    return stated.text.upper()
        return None


# Several stages ask, and none of them owns the document.
_read: WeakKeyDictionary[Document, Markup] = WeakKeyDictionary()


def read_markup(document: Document) -> Markup:
    if document not in _read:
        _read[document] = _gather(document)
    return _read[document]


def _gather(document: Document) -> Markup:
    markup = Markup([], [], read_open_graph(document), is_article=False)
    markup.items = [*read_json_ld(document), *read_microdata(document)]
    waiting = deque(markup.items)
    seen = set(waiting)
    while waiting:
        item = waiting.popleft()
        markup.is_article |= bool(item.types & ARTICLE_TYPES)
        if item.types & PRODUCT_TYPES or ("offers" in item.properties and _has_name(item)):
            markup.products.append(item)
            continue
        if item.types & OFFER_TYPES or LOOSE in item.types:
            markup.strays.append(item)
            for offered in item.items("itemoffered"):
                if "offers" not in offered.properties:
                    offered.add("offers", item)
        names = [name for name in item.properties if name not in OTHER_PRODUCTS]
        inner = [one for one in item.items(*names) if one not in seen]
        seen.update(inner)
        waiting.extend(inner)
    markup.products = _grouped(markup.products)
    for product in markup.products:
        mark_chosen(product, document.url)
    return markup


def _grouped(products: list[Item]) -> list[Item]:
    """Variants may stand beside their group, and only say that they belong to it."""
    groups = {one.text: group for group in products if (one := group.value("productgroupid"))}
    members = {variant for group in products for variant in group.items("hasvariant")}
    for product in products:
        key = product.value("inproductgroupwithid")
        group = next(iter(product.items("isvariantof")), groups.get(key.text) if key else None)
        if group in products and group is not product and product not in members:
            group.add("hasvariant", product)
            members.add(product)
    return [one for one in products if one not in members or "hasvariant" in one.properties]


def _has_name(item: Item) -> bool:
    """A book, an application or anything else with a name and an offer is a product too."""
    return "name" in item.properties and LOOSE not in item.types
