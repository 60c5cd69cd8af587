"""Open Graph's tags, as one item in schema.org's terms."""

from extraction.html.document import Document
from extraction.html.markup.items import Item, Value

PROPERTIES = {
    "title": "name",
    "description": "description",
    "image": "image",
    "image:secure_url": "image",
    "site_name": "sitename",
    "sale_price:amount": "saleprice",
    "price:amount": "price",
    "price:currency": "pricecurrency",
    "availability": "availability",
    "brand": "brand",
    "color": "color",
    "retailer_item_id": "sku",
    "retailer_part_no": "sku",
    "mfr_part_no": "mpn",
    "ean": "gtin",
    "upc": "gtin",
    "isbn": "isbn",
}


def read_open_graph(document: Document) -> Item:
    """The page's own item. Its types are the words of `og:type`."""
    kind = document.meta.get("og:type", "").lower().replace(":", ".")
    item = Item(frozenset(kind.split(".")), document.root)
    for meta in document.all("meta"):
        key = meta.attrs.get("property") or meta.attrs.get("name") or ""
        prefix, _, name = key.lower().partition(":")
        known = PROPERTIES.get(name.removeprefix("product:"))
        text = " ".join(meta.attrs.get("content", "").split())
        if known and text and prefix in ("og", "product"):
            item.add(known, Value(text, meta))
    return item
