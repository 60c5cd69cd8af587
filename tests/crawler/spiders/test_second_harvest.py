"""A second harvest repeats no work, and is not fooled by what it reuses."""

from decimal import Decimal

from crawler.store.layout import PAGES
from crawler.store.packing import compress
from tests.support.server import Reply, serve
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place, timeless

TWO_PRICES = (
    '<link rel="stylesheet" href="/site.css"><title>Teapot</title><h1>Teapot</h1>'
    '<p class="a">£12.00</p><p class="b">£15.00</p><button>Add to basket</button>'
)


def price(result):
    (record,) = result.records
    return record["fields"]["price"]


def test_with_validators_nothing_is_downloaded_or_analysed(tmp_path, location):
    place = Place.like(location, tmp_path)
    with serve(Shop(6), etags=True) as server:
        first = timeless(place.crawl(server.url).records)
        server.requests.clear()
        second = place.crawl(server.url)
    unchanged = (one for one in server.requests if one.path not in ("/robots.txt", "/sitemap.xml"))
    assert {one.status for one in unchanged} == {304}
    assert place.harvests()[0].stats["analysed"] == 0
    assert timeless(second.records) == first != []
    assert "no changes" in second.stderr


def test_without_validators_only_changed_pages_and_unreadable_summaries_are_analysed(tmp_path):
    shop, place = Shop(6), Place(tmp_path)
    with serve(shop) as server:
        place.crawl(server.url)
        shop.change(shop.products[0], price=Decimal("1.23"))
        with place.open() as store:
            store._backend.update(PAGES, {"url": server.url}, {"summary": compress(b"\x80")})
        second = place.crawl(server.url)
    assert found(second.records) == expected(shop)
    stats = place.harvests()[0].stats
    assert 0 < stats["analysed"] < stats["reused"]


def test_an_unchanged_page_is_analysed_again_when_its_stylesheet_or_the_arguments_change(tmp_path):
    place = Place(tmp_path)
    settings = {"RETRY_TIMES": 0, "DRIFT_TOLERANCE": 1}
    with serve({"/": TWO_PRICES, "/site.css": ".b{display:none}"}, etags=True) as server:
        assert price(place.crawl(server.url, settings=settings)) == "12.00"
        server.answer("/site.css", ".a{display:none}")
        assert price(place.crawl(server.url, settings=settings)) == "15.00"
        server.answer("/site.css", Reply(status=500))
        assert price(place.crawl(server.url, settings=settings, locale="en-GB")) == "15.00"
    assert [one.status for one in server.page_requests] == [200, 304, 304]
    assert [one.stats["analysed"] for one in place.harvests()] == [1, 1, 1]


def test_stylesheets_of_other_hosts_are_fetched_only_if_allowed(tmp_path):
    with serve({"/site.css": ".a{display:none}"}) as cdn:
        page = TWO_PRICES.replace("/site.css", cdn.url_of("/site.css"))
        with serve({"/": page}) as server:
            Place(tmp_path).crawl(server.url)
            assert cdn.requests == []
            allowed = Place(tmp_path).crawl(server.url, settings={"OFFSITE_STYLESHEETS": 1})
    assert price(allowed) == "15.00"
