"""Quiet nights, and sites that one night's budget or time cannot hold."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
from scrapy import signals

from crawler.store import open_store
from tests.support.crawling import run_spider
from tests.support.server import Reply, Request, serve
from tests.support.shop import Shop, expected, found, make_product
from tests.support.trials import timeless


class Nights:
    def __init__(self, server, path, **arguments):
        self.server, self.path, self.arguments = server, path, arguments

    def run(self, settings=None, **arguments):
        """The pages that the night asked for."""
        self.server.requests.clear()
        arguments = self.arguments | arguments
        self.ending = run_spider(self.path, settings, start=self.server.url, **arguments).ending
        return [request.target for request in self.server.page_requests]

    def records(self, status="active"):
        with open_store(self.path) as store:
            return list(store.records.of_site("127.0.0.1", status))

    def age(self, days):
        """As if so many days had passed."""
        delta = timedelta(days=days)
        with open_store(self.path) as store:
            for harvest in store.harvests.find():
                pages = list(store.pages.scan(harvest))
                store.pages.put(
                    harvest, [replace(one, fetched=one.fetched - delta) for one in pages]
                )
                store.harvests.save(replace(harvest, started=harvest.started - delta))


def products_in(targets, shop):
    return {product.slug for product in shop.products if product.path in targets}


def test_a_quiet_night_reads_what_is_new_or_changed_and_gives_a_full_nights_records(tmp_path):
    shop = Shop(75)
    with serve(shop) as server:
        nights = Nights(server, tmp_path / "quiet.db", refresh="changed")
        nights.run()
        dearer = next(one for one in shop.products[10:] if one.has_specification_page)
        shop.change(dearer, price=dearer.price + 1)
        shop.add(make_product(75, 0))
        asked = nights.run()
        assert len(server.requests) <= 35, " ".join(server.targets)
        full = Nights(server, tmp_path / "full.db")
        full.run()
    assert nights.ending.status == 0
    assert products_in(asked, shop) == {dearer.slug, shop.products[-1].slug}
    assert dearer.specification_path in asked
    assert found(nights.records()) == expected(shop)
    assert timeless(nights.records()) == timeless(full.records())


def test_pages_that_come_due_together_are_spread_over_the_nights_and_keep_their_age(tmp_path):
    shop, read = Shop(12, trade=False), []
    with serve(shop) as server:
        nights = Nights(server, tmp_path / "db", refresh="changed")
        nights.run()
        for _ in range(7):
            nights.age(0.99)
            read.append(products_in(nights.run({"REFRESH_DAYS": 3}), shop))
    assert [len(night) for night in read] == [0, 0, 0, 4, 4, 4, 0]
    assert set().union(*read) == {product.slug for product in shop.products}


def test_a_product_is_read_when_its_listing_has_no_price_or_its_lastmod_moves(tmp_path):
    dates = dict.fromkeys(("kettle", "toaster", "mixer", "blender"), "2020-01-01")

    def site(request):
        name = request.path.rpartition("/")[2]
        if name == "sitemap.xml":
            urls = (
                f"<url><loc>{server.url}p/{n}</loc><lastmod>{d}</lastmod></url>"
                for n, d in dates.items()
            )
            return Reply(f"<urlset>{''.join(urls)}</urlset>", headers={"Content-Type": "text/xml"})
        if name in dates:
            return f"<h1>Steel {name}</h1><p>£20.00</p><button>Add to basket</button>"
        prices = dict.fromkeys(dates, "£20.00") | {"mixer": "Ask us"}
        cards = (f'<li><h3><a href="/p/{n}">Steel {n}</a></h3><p>{prices[n]}</p>' for n in dates)
        return None if name else f"<h1>Kitchen</h1><ul>{''.join(cards)}</ul>"

    with serve(site) as server:
        nights = Nights(server, tmp_path / "db", refresh="changed")
        nights.run()
        dates["toaster"] = "2020-01-02"
        asked = nights.run()
    assert sorted(one for one in asked if one.startswith("/p/")) == ["/p/mixer", "/p/toaster"]


def test_a_budget_of_three_quarters_reads_the_whole_site_in_turn(tmp_path):
    shop = Shop(30, trade=False)
    budget = 3 * len(list(shop.targets())) // 4
    with serve(shop) as server:
        nights = Nights(server, tmp_path / "db", max_pages=budget)
        first, second = nights.run(), nights.run()
        assert set(shop.targets()) <= {*first, *second}
        assert found(nights.records()) == expected(shop)
        for product in shop.products:
            shop.change(product, sku=f"N{product.sku}")
        later = [nights.run() for _ in range(2)]
    assert found(nights.records()) == expected(shop)
    assert {len(night) for night in (first, second, *later)} == {budget}
    assert nights.ending.status == 3


def test_with_the_budget_spent_each_night_a_withdrawn_product_goes_and_a_hidden_one_stays(tmp_path):
    shop = Shop(30, trade=False)
    with serve(shop) as server:
        nights = Nights(server, tmp_path / "db", max_pages=32)
        for _ in range(3):
            nights.run()
        withdrawn, hidden = shop.products[10:12]
        page = shop(Request(shop.change(hidden, price=Decimal("77.77")).path))
        shop.remove(withdrawn, hidden)
        server.answer(hidden.path, page)
        asked = nights.run()
    assert len(asked) == 32
    assert [record["fields"]["name"] for record in nights.records("gone")] == [withdrawn.name]
    assert (hidden.name, hidden.sku, "77.77") in found(nights.records())


def test_broken_links_do_not_take_the_budget_every_night(tmp_path):
    names = [f"{one}{other}" for one in "bcdf" for other in "aeiou"]
    cards = (f'<li><h3><a href="/p/{name}">Kettle {name}</a></h3><p>£20.00</p>' for name in names)
    pages = {f"/p/{name}": f"<h1>Kettle {name}</h1><p>£20.00</p>" for name in names[12:]}
    with serve({"/": f"<h1>Kettles</h1><ul>{''.join(cards)}</ul>", **pages}) as server:
        nights = Nights(server, tmp_path / "db", max_pages=13)
        assert pages.keys() <= {*nights.run(), *nights.run()}


def test_a_listing_longer_than_the_budget_is_read_to_its_end_and_then_again(tmp_path):
    price = Decimal("10.50")

    def site(request):
        number = int(request.query.get("page", 1))
        rows = "".join(f"<tr><td>Bolt M{number}x{n}<td>£{price + n}" for n in (10, 20, 30))
        more = f'<a href="/?page={number + 1}">Next</a>' if number < 20 else ""
        table = f"<h1>Prices</h1><table><tr><th>Product<th>Price{rows}</table>{more}"
        return table if request.path == "/" else None

    with serve(site) as server:
        nights = Nights(server, tmp_path / "db", max_pages=8)
        for _ in range(4):
            assert len(nights.run()) == 8
        assert len(nights.records()) == 60
        price += 1
        for _ in range(3):
            nights.run()
    assert {one["fields"]["price"] for one in nights.records()} == {"21.50", "31.50", "41.50"}


@pytest.mark.parametrize("limit", ["CLOSESPIDER_PAGECOUNT", "a deadline from outside"])
def test_a_harvest_that_is_cut_short_each_day_is_published_in_the_end(tmp_path, limit):
    shop = Shop(12, trade=False)
    settings = {"CONCURRENT_REQUESTS": 1, "CLOSESPIDER_PAGECOUNT": 14}
    if limit != "CLOSESPIDER_PAGECOUNT":
        settings = {"CONCURRENT_REQUESTS": 1, "EXTENSIONS": {Deadline: 0}}
    with serve(shop) as server:
        nights = Nights(server, tmp_path / "db")
        for _ in range(5):
            nights.run(settings)
            nights.age(1)
            if nights.ending.status == 0:
                break
    assert found(nights.records()) == expected(shop)


class Deadline:
    """Stops the crawler after some answers, as a signal would."""

    @classmethod
    def from_crawler(cls, crawler):
        deadline = cls()
        deadline.crawler = crawler
        crawler.signals.connect(deadline.count, signals.response_received)
        return deadline

    def count(self):
        if self.crawler.stats.get_value("response_received_count") == 14:
            self.stopping = asyncio.create_task(self.crawler.stop_async())
