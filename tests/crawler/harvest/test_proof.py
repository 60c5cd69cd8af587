"""A record goes only on proof, whatever its listings do."""

import re
from dataclasses import replace

import pytest

from tests.support import browsing
from tests.support.nights import Nights, on_sqlite
from tests.support.server import Reply, Request, redirect, serve
from tests.support.shop import CATEGORIES, Shop, expected, found

# Nothing but its second page leads to the third of these.
COOKWARE = CATEGORIES["Cookware"].path
PLANTERS = CATEGORIES["Planters"].path
JSON = Reply('{"error": "busy"}', headers={"Content-Type": "application/json"})


def page_at(shop, target):
    return shop(Request(target)).body


def shifted(nights):
    """Page 2 begins with the last entry of page 1, and one product is on neither."""
    other = Shop(16, per_page=2)
    _, second, third, _ = other.listed_in("Cookware")
    other.products[other.products.index(third)] = second
    other.add()
    nights.server.answer(f"{COOKWARE}?page=2", other)


def broken_off(nights):
    page = page_at(nights.shop, f"{COOKWARE}?page=2")
    last = nights.shop.listed_in("Cookware")[-2]
    nights.server.answer(f"{COOKWARE}?page=2", page[: page.index(last.path)] + '">Fatal error')


def load_more(nights):
    button = "<button>Load more</button>"
    page = re.sub(r'(?s)<nav class="pager">.*?</nav>', button, page_at(nights.shop, COOKWARE))
    nights.server.answer(COOKWARE, page)


def answering(target, reply):
    return lambda nights: nights.server.answer(target, reply)


def cached_first_page(nights):
    nights.server.answer(f"{COOKWARE}?page=2", page_at(nights.shop, COOKWARE))


def cached_product(nights):
    *others, cached = nights.shop.products[-5:]
    for product in others:
        nights.server.answer(
            product.path, f"{page_at(nights.shop, cached.path)}<!-- {product.sku} -->"
        )


def empty_behind_a_lost_listing(nights):
    nights.server.answer(COOKWARE, Reply(status=500))
    nights.server.answer(nights.shop.listed_in("Cookware")[2].path, "")


def sent_to_another_product(nights):
    other, sent = nights.shop.products[:2]
    nights.server.answer(sent.path, redirect(other.path))


@on_sqlite
@pytest.mark.parametrize(
    "fault",
    [
        shifted,
        broken_off,
        load_more,
        cached_first_page,
        cached_product,
        empty_behind_a_lost_listing,
        sent_to_another_product,
        pytest.param(answering(f"{COOKWARE}?page=2", JSON), id="json"),
        pytest.param(answering(f"{COOKWARE}?page=2", redirect("/", 302)), id="to_home"),
        pytest.param(answering(f"{COOKWARE}?page=2", redirect("/")), id="to_home_for_good"),
        pytest.param(answering(COOKWARE, Reply(status=404)), id="dead_category"),
    ],
)
def test_a_fault_of_three_nights_changes_no_product(nights, fault):
    fault(nights)
    feeds, outcomes = [], []
    for _ in range(3):
        feeds.append(found(nights.harvest().records))
        assert list(nights.records("--gone")) == []
        outcomes.append((nights.last()["state"], nights.changes()))
    assert outcomes == [("published", {})] * 3
    assert feeds == [expected(nights.shop)] * 3


def test_a_page_of_json_takes_no_product_of_the_pages_behind_it(tmp_path):
    pages = {}
    for number in range(1, 6):
        paths = [f"/p/{colour}-{number}" for colour in ("red", "blue", "green")]
        more = f'<a href="/?page={number + 1}">Next</a>' * (number < 5)
        pages[f"/?page={number}"] = browsing.page("Kettles", browsing.goods(*paths) + more)
        pages |= {path: browsing.product(path) for path in paths}
    with serve(pages | {"/": pages["/?page=1"]}) as server:
        nights = Nights(server, tmp_path / "store.db", tmp_path)
        nights.harvest()
        server.answer("/?page=4", JSON)
        for _ in range(3):
            nights.harvest()
            assert (len(nights.read("export")), nights.read("export", "--gone")) == (15, [])


@on_sqlite
@pytest.mark.parametrize("fault", ["cut", 403])
def test_a_failing_sitemap_removes_nothing(location, tmp_path, fault):
    shop, unlisted = Shop(4, trade=False), Shop(6, trade=False)
    with serve(shop) as server:
        nights, urls = Nights(server, location, tmp_path), []
        for product in unlisted.products[4:]:
            server.answer(product.path, page_at(unlisted, product.path))
            urls.append(f"<url><loc>{server.url_of(product.path)}</loc></url>")
        sitemap = f"<urlset>{''.join(urls)}</urlset>"
        server.answer("/sitemap.xml", sitemap)
        assert found(nights.harvest(scope="site").records) == expected(unlisted)
        server.answer("/sitemap.xml", sitemap[:30] if fault == "cut" else Reply(status=fault))
        assert found(nights.harvest(scope="site").records) == expected(unlisted)
        assert nights.records("--gone") == {}


def test_a_withdrawn_product_goes_though_the_budget_is_spent(nights):
    nights.shop.remove(withdrawn := nights.shop.listed_in("Planters")[-1])
    nights.server.requests.clear()
    assert nights.harvest(max_pages=28).status == 3
    assert len(nights.server.page_requests) <= 28
    assert list(nights.records("--gone")) == [withdrawn.sku]


@on_sqlite
def test_an_unlisted_product_is_still_read_until_its_page_says_that_it_is_withdrawn(nights):
    shop, server = nights.shop, nights.server
    unlisted, redirected, discontinued = shop.products[4:7]
    shop.change(unlisted, price=unlisted.price + 1)
    server.answer(unlisted.path, page_at(shop, unlisted.path))
    server.answer(redirected.path, redirect(CATEGORIES[redirected.categories[0]].path))
    page = page_at(shop, discontinued.path)
    server.answer(discontinued.path, re.sub(r"(?s)In stock</p>.*?</a>", "Discontinued</p>", page))
    shop.remove(unlisted, redirected, discontinued)
    nights.harvest()
    assert set(nights.records("--gone")) == {discontinued.sku}
    assert nights.prices()[unlisted.sku] == str(unlisted.price + 1)
    nights.harvest()
    assert set(nights.records("--gone")) == {discontinued.sku, redirected.sku}


@on_sqlite
def test_a_product_goes_with_a_page_of_its_listing_that_another_job_last_read(nights):
    nights.harvest(PLANTERS)
    nights.shop.remove(*(withdrawn := nights.shop.listed_in("Planters")[1:3]))
    nights.harvest()
    assert set(nights.records("--gone")) == {one.sku for one in withdrawn}


@on_sqlite
def test_a_row_goes_by_absence_only_from_a_whole_listing(nights):
    shop, server = nights.shop, nights.server
    page, last = page_at(shop, "/trade/"), shop.trade_lines[-1]
    for reply in (page[: page.index(last.name)], Reply(status=404), "<h1>Back soon</h1></html>"):
        server.answer("/trade/", reply)
        for _ in range(2):
            nights.harvest()
            assert nights.records("--gone") == {}
    server.recover()
    shop.trade_lines = (replace(shop.trade_lines[0], price="2.60"), *shop.trade_lines[1:-1])
    assert found(nights.harvest().records) == expected(shop)
    assert list(nights.records("--gone")) == [last.sku]
