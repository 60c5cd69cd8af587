"""A user's own item pipelines and spider middlewares, beside ours."""

from decimal import Decimal

import pytest
from scrapy import Request
from scrapy.exceptions import DropItem
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware

from crawler.store import open_store
from tests.support.crawling import run_spider
from tests.support.nights import Nights
from tests.support.server import Reply, serve
from tests.support.shop import Shop, expected, found


def stored(path):
    with open_store(path) as store:
        return list(store.records.of_site("127.0.0.1"))


def test_an_early_pipeline_decides_what_is_stored_and_a_later_one_does_not(tmp_path):
    shop, before, after = Shop(4, trade=False), [], []
    dropped, *kept = shop.products

    class Doubling:
        def process_item(self, item):
            before.append(item)
            if item["fields"]["name"] == dropped.name:
                raise DropItem("not ours")
            return item | {
                "fields": item["fields"] | {"price": 2 * Decimal(item["fields"]["price"])}
            }

    class Blanking:
        def process_item(self, item):
            after.append(item)
            return item | {"fields": {}}

    pipelines = {Doubling: 0, Blanking: 100}
    with serve(shop) as server:
        spider = run_spider(tmp_path / "db", {"ITEM_PIPELINES": pipelines}, start=server.url)
    assert spider.ending.status == 0
    assert found(before) == expected(shop)
    doubled = sorted((one.name, one.sku, str(2 * one.price)) for one in kept)
    assert found(stored(tmp_path / "db")) == found(after) == doubled
    assert all(record["_id"] and record["status"] == "active" for record in after)
    assert spider.crawler.stats.get_value("item_dropped_count") == 1


class Trading:
    """It adds a margin, keeps the brands to itself, and sells no lamps."""

    def process_item(self, item):
        fields = item["fields"]
        if fields["category"] == "Lighting":
            raise DropItem("not ours")
        fields["price"] = 2 * Decimal(fields["price"])
        fields["categories"].append("Trade")
        fields.pop("brand", None)
        item["attributes"] = []
        return item


def test_reading_anew_leaves_what_a_pipeline_did(location, tmp_path):
    shop, settings = Shop(12, trade=False), {"ITEM_PIPELINES": {Trading: 50}}
    on_sale = next(one for one in shop.products if one.regular_price and "LT" not in one.sku)
    with serve(shop) as server:
        nights = Nights(server, location, tmp_path)
        nights.harvest(settings=settings)
        server.answer(shop.products[0].path, Reply(status=500))
        nights.harvest(settings=settings)
        before = nights.read("export")
        assert (len(before), nights.run("reextract").status) == (9, 3)
        assert (nights.read("export"), nights.last()["doubts"]) == (before, [])

        key = nights.ids()[on_sale.sku]
        taught = nights.run("teach", key, f"price={on_sale.regular_price}", "description=")
        assert "wait for the next one" in taught.stderr
        record = nights.records()[on_sale.sku]
        assert record["fields"]["price"] == str(2 * on_sale.price)
        assert ({"description", "brand"} & record["fields"].keys(), len(nights.ids())) == (set(), 9)
        assert list(record["stale"]) == ["price"]

        server.recover()
        nights.harvest(settings=settings)
        assert nights.prices()[on_sale.sku] == str(2 * on_sale.regular_price)
        assert nights.read("prices") == []


def test_a_pipelines_work_is_no_news_of_the_site_even_on_the_night_of_a_new_reading(tmp_path):
    shop, settings = Shop(2, trade=False), {"ITEM_PIPELINES": {Trading: 50}}
    first = shop.products[0]
    with serve(shop) as server:
        nights = Nights(server, tmp_path / "db", tmp_path)
        nights.harvest()
        assert nights.harvest(settings=settings).status == 0
        assert {one["cause"] for one in nights.changes().values()} == {"reading"}
        shop.change(first, price=first.price + 1)
        nights.harvest(settings=settings, locale="en-GB")
    moves = [(one["old_price"], one["price"]) for one in nights.read("prices")]
    assert moves == [(str(2 * first.price), str(2 * first.price + 2))]


@pytest.mark.parametrize(
    ("process", "cause"),
    [(lambda item: None, "must return a record"), (lambda item: item["colour"], "KeyError")],
)
def test_an_early_pipeline_that_fails_publishes_nothing(tmp_path, process, cause):
    class Faulty:
        def process_item(self, item):
            return process(item)

    with serve(Shop(2, trade=False)) as server:
        spider = run_spider(tmp_path / "db", {"ITEM_PIPELINES": {Faulty: 50}}, start=server.url)
    assert (spider.ending.status, stored(tmp_path / "db")) == (1, [])
    assert "item pipeline" in str(spider.ending)
    assert cause in str(spider.ending)


def test_a_spider_middleware_drops_changes_and_adds_requests(tmp_path):
    class Meddling(BaseSpiderMiddleware):
        def get_processed_request(self, request, response):
            if request.url.endswith("/yams"):
                return None
            request.headers["X-Seen"] = "yes"
            return request.replace(url=request.url.replace("/oats", "/oats?print=1"))

        async def process_start(self, start):
            async for request in super().process_start(start):
                yield request
                yield Request(request.url + "extra")

    names = ("figs", "yams", "oats")
    links = "".join(f'<li><a href="/{name}">On {name}</a></li>' for name in names)
    pages = {f"/{name}": f"<h1>On {name}</h1>" for name in (*names, "extra")}
    with serve({"/": f"<h1>Notes</h1><ul>{links}</ul>", **pages}) as server:
        settings = {"SPIDER_MIDDLEWARES": {Meddling: 500}}
        spider = run_spider(tmp_path / "db", settings, start=server.url)
    assert spider.ending.status == 0
    seen = {request.target: request.headers["X-Seen"] for request in server.page_requests}
    assert seen == {"/": "yes", "/figs": "yes", "/oats?print=1": "yes", "/extra": None}
    with open_store(tmp_path / "db") as store:
        (harvest,) = store.harvests.find()
        assert not list(store.pages.missing(harvest))
        assert "dropped" in store.pages.get(harvest, server.url_of("/yams")).cause
