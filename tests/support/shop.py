"""The demo shop, and the records that a harvest of it must give.

shop = Shop(12, trade=False)
with serve(shop) as server:
    assert found(crawl(server.url, tmp_path).records) == expected(shop)
    shop.change(shop.products[0], price=Decimal("9.99"), slug="moved", categories=("Gifts",))
    shop.remove(shop.products[1])
    shop.design = "table"
"""

from demo.catalogue import CATEGORIES, make_product
from demo.shop import Shop

__all__ = ["CATEGORIES", "Shop", "expected", "found", "make_product"]


def expected(shop, category=None):
    """The name, code and price of each record, sorted: of the whole shop or of one category."""
    goods = shop.listed_in(category) if category else [*shop.products, *shop.trade_lines]
    return sorted((one.name, one.sku, str(one.price)) for one in goods)


def found(records):
    """The same of harvested records, as feeds and exports give them."""
    terms = ("name", "sku", "price")
    return sorted(tuple(str(one["fields"].get(term, "")) for term in terms) for one in records)
