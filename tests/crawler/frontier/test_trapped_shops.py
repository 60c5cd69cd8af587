"""The demo shop with each trap set: every product is found, in few requests, in any order."""

import itertools
import re

import pytest

from tests.support import traps
from tests.support.commands import crawl, logicaldoc, start_crawl
from tests.support.crawling import ORIGIN, Walk
from tests.support.server import Reply, serve
from tests.support.shop import CATEGORIES, Shop, expected, found

KETTLES = CATEGORIES["Kettles"].path
OVERHEAD = 1.5
CALENDAR_REQUESTS = 200
TOKEN = re.compile(r"[0-9a-f]{32}|utm_|#")

MULTIPLIERS = {
    "nothing": lambda shop: shop,
    "known session": traps.session_in_query,
    "counting session": lambda shop: traps.session_in_query(shop, "visit", itertools.count()),
    "unknown session": lambda shop: traps.session_in_query(shop, "zx"),
    "path parameter": lambda shop: traps.session_in_path(shop, "{path};jsessionid={token}"),
    "marked path session": traps.session_in_path,
    "bare path session": lambda shop: traps.session_in_path(shop, "/{token}{path}"),
    "tracking": traps.tracked,
    "sort orders": traps.sorted_listings,
    "filters": traps.filtered,
    "few nameless filters": lambda shop: traps.filtered(shop, ("k1", "k2"), values=2),
    "endless pager": traps.endless_pager,
    "canonical copies": traps.products_under_categories,
    "plain copies": lambda shop: traps.products_under_categories(shop, canonical=False),
    "canonical home": lambda shop: traps.with_canonical(shop, lambda _: "/"),
    "canonical first page": lambda shop: traps.with_canonical(shop, lambda request: request.path),
}
CALENDARS = {
    "path": {},
    "query": {"form": "/events?year={year}&month={month}"},
    "serial": {"form": "/events?m={serial}"},
    "months only": {"days": False},
}


def small_shop():
    return Shop(24, per_page=3, trade=False)


def needed(shop, category=None):
    return len(list(shop.targets(category)))


@pytest.mark.parametrize("trap", MULTIPLIERS)
def test_one_category_costs_little_more_than_its_own_pages(trap):
    shop = small_shop()
    walk = Walk(MULTIPLIERS[trap](shop), KETTLES)
    assert found(walk.records) == expected(shop, "Kettles")
    assert len(walk.targets) <= OVERHEAD * needed(shop, "Kettles"), walk.targets


@pytest.mark.parametrize("scope", ["document", "site"])
@pytest.mark.parametrize("trap", MULTIPLIERS)
def test_the_whole_shop_costs_little_more_than_its_own_pages(trap, scope):
    shop = small_shop()
    walk = Walk(MULTIPLIERS[trap](shop), scope=scope)
    assert found(walk.records) == expected(shop)
    assert len(walk.targets) <= OVERHEAD * needed(shop), walk.targets
    shown = [(one["url"], one["document"], one["fields"], one["evidence"]) for one in walk.records]
    assert not TOKEN.search(str(shown))


@pytest.mark.parametrize(
    "trap", ["unknown session", "filters", "endless pager", "canonical copies"]
)
def test_records_do_not_depend_on_the_order_of_arrival(trap):
    def outcome(**options):
        records = Walk(MULTIPLIERS[trap](Shop(12, per_page=2, trade=False)), **options).records
        return sorted((one["url"], one["path"], sorted(one["fields"].items())) for one in records)

    in_order = outcome()
    assert len(in_order) == 12
    assert outcome(seed=1) == in_order
    assert outcome(seed=2) == in_order


def test_a_page_is_read_though_the_first_link_to_it_is_dead_by_its_spelling():
    shop = Shop(8, trade=False)
    first = shop.products[0]

    def misspelt(request, html):
        return html.replace(f'{first.path}"', f'{first.path}/"') if request.path == "/" else html

    walk = Walk(traps.edited(shop, misspelt))
    assert found(walk.records) == expected(shop)
    assert [one for one in walk.targets if one.rstrip("/") == first.path] == [
        f"{first.path}/",
        first.path,
    ]


def test_a_page_is_read_though_the_way_to_it_through_one_category_is_dead():
    shop = small_shop()
    last = shop.listed_in("Gifts")[-1]
    site = traps.products_under_categories(shop, canonical=False)
    ways = [CATEGORIES[name].path + last.path[1:] for name in last.categories]
    for dead in ways:
        walk = Walk(
            lambda asked, dead=dead: Reply(status=404) if asked.path == dead else site(asked)
        )
        assert found(walk.records) == expected(shop)
        if dead in walk.targets:
            assert walk.record(last.name).url != ORIGIN + dead


def test_a_parameter_that_is_new_in_the_pagers_links_alone_does_not_go_on_for_ever():
    shop, clock = small_shop(), itertools.count()

    def stamped(target):
        is_listing = traps.LISTING.match(target)
        return traps.with_parameter(target, f"at={next(clock)}") if is_listing else target

    walk = Walk(traps.relinked(shop, stamped))
    assert found(walk.records) == expected(shop)
    assert len(walk.targets) <= 3 * needed(shop)


def test_a_harvest_too_large_to_hold_is_joined_from_the_store(monkeypatch):
    monkeypatch.setattr("crawler.frontier.summaries.BYTES_HELD", 10_000)
    shop = small_shop()
    assert found(Walk(shop, KETTLES).records) == expected(shop, "Kettles")


def test_a_redirected_product_is_joined_to_its_entry():
    shop = small_shop()
    walk = Walk(traps.products_by_redirect(shop), KETTLES)
    assert found(walk.records) == expected(shop, "Kettles")
    own_pages = {ORIGIN + product.path for product in shop.listed_in("Kettles")}
    assert {record["url"] for record in walk.records} == own_pages


@pytest.mark.parametrize("form", CALENDARS)
def test_an_endless_calendar_is_left(form):
    shop = Shop(4, trade=False)
    walk = Walk(traps.endless_calendar(shop, **CALENDARS[form]), scope="site")
    assert found(walk.records) == expected(shop)
    assert 0 < sum(one.startswith("/events") for one in walk.targets) <= CALENDAR_REQUESTS
    assert walk.traps["calendar"]


def test_paths_that_repeat_themselves_are_left():
    shop = Shop(4, trade=False)
    walk = Walk(traps.repeating_paths(shop), scope="site")
    assert found(walk.records) == expected(shop)
    assert 5 <= sum(one.startswith("/help") for one in walk.targets) <= 25
    assert walk.traps["repeating_path"]


def test_a_real_harvest_leaves_all_traps_says_so_and_is_complete(tmp_path):
    shop = Shop(8, per_page=3, trade=False)
    site = traps.filtered(traps.endless_pager(shop))
    site = traps.session_in_query(traps.repeating_paths(traps.endless_calendar(site)), "zx")
    with serve(site) as server:
        result = crawl(server.url, tmp_path, scope="site")
    assert result.status == 0, result.output
    assert found(result.records) == expected(shop)
    paths = [request.path for request in server.page_requests]
    assert sum(path.startswith("/events") for path in paths) <= CALENDAR_REQUESTS
    assert not [path for path in paths if path.startswith(("/basket", "/images"))]
    assert not [one for one in server.requests if set(traps.FACETS) & set(one.query)]
    closing = result.stderr.partition("Left these traps")[2]
    for trap in ("calendar", "filter", "pager", "path"):
        assert trap in closing


@pytest.mark.parametrize("trap", ["unknown session", "marked path session", "filters"])
def test_a_real_harvest_of_one_category_costs_little_more_than_its_own_pages(trap, tmp_path):
    shop = Shop(48, per_page=4)
    with serve(MULTIPLIERS[trap](shop)) as server:
        result = crawl(server.url_of(KETTLES), tmp_path)
    assert result.status == 0, result.output
    assert found(result.records) == expected(shop, "Kettles")
    assert len(server.requests) <= OVERHEAD * needed(shop, "Kettles"), server.targets


def test_a_real_harvest_of_a_shop_with_session_ids_fetches_each_page_about_once(tmp_path):
    shop = small_shop()
    with serve(traps.session_in_query(shop, "zx")) as server:
        result = crawl(server.url, tmp_path)
    assert found(result.records) == expected(shop)
    assert len(server.requests) <= OVERHEAD * needed(shop), server.targets


def test_a_real_harvest_of_the_site_reads_its_sitemaps(tmp_path):
    shop = Shop(4, trade=False)
    unlisted = shop.change(shop.products[2], name="Unlisted Lamp")
    hidden = traps.edited(shop, lambda r, html: html.replace(f'"{unlisted.path}"', '"/"'))
    with serve(traps.with_sitemaps(hidden, [unlisted.path, "/images/lamp-teal.svg"])) as server:
        result = crawl(server.url, tmp_path, scope="site")
    assert result.status == 0, result.output
    assert server.url_of(unlisted.path) in [record["url"] for record in result.records]
    assert "/images/lamp-teal.svg" not in server.targets


@pytest.mark.parametrize("trap", ["unknown session", "marked path session"])
def test_a_real_second_harvest_with_new_session_ids_finds_only_what_changed(trap, tmp_path):
    shop = Shop(32, per_page=3)
    with serve(MULTIPLIERS[trap](shop)) as server:
        crawl(server.url_of(KETTLES), tmp_path)
        shop.remove(gone := shop.listed_in("Kettles")[4])
        result = crawl(server.url_of(KETTLES), tmp_path)
    changes = logicaldoc("changes", "--store", result.store, "--format", "jsonl").lines
    assert [(one["change"], one["before"]["sku"]) for one in changes] == [("gone", gone.sku)]


def test_a_real_harvest_that_is_killed_resumes_with_what_it_had_learnt(tmp_path):
    shop = Shop(80, per_page=2)
    with serve(traps.session_in_query(traps.endless_pager(shop), "zx")) as server:
        with start_crawl(server.url_of(KETTLES), tmp_path):
            server.wait_for(lambda requests: len(requests) > 20)
        before = len(server.page_requests)
        result = crawl(server.url_of(KETTLES), tmp_path)
    assert found(result.records) == expected(shop, "Kettles")
    assert len(server.page_requests) - before <= needed(shop, "Kettles") + 1
