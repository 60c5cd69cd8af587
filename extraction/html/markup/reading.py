"""All that a page's markup says, gathered once."""

from collections import deque
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from extraction.html.document import Document
from extraction.html.markup.items import Item
from extraction.html.markup.jsonld import read_json_ld
from extraction.html.markup.microdata import LOOSE, read_microdata
from extraction.html.markup.opengraph import read_open_graph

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
    waiting = deque([*read_json_ld(document), *read_microdata(document)])
    seen = set(waiting)
    while waiting:
        item = waiting.popleft()
        markup.is_article |= bool(item.types & ARTICLE_TYPES)
        if item.types & PRODUCT_TYPES or ("offers" in item.properties and _has_name(item)):
            markup.products.append(item)
            continue
        if item.types & OFFER_TYPES or LOOSE in item.types:
            markup.strays.append(item)
        names = [name for name in item.properties if name not in OTHER_PRODUCTS]
        inner = [one for one in item.items(*names) if one not in seen]
        seen.update(inner)
        waiting.extend(inner)
    return markup


def _has_name(item: Item) -> bool:
    """A book, an application or anything else with a name and an offer is a product too."""
    return "name" in item.properties and LOOSE not in item.types
