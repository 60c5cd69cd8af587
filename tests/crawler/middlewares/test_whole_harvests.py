"""The same rules, seen through a harvest's status and its store."""

import gzip
from urllib.parse import urlsplit

from tests.support.commands import crawl, logicaldoc
from tests.support.server import Reply, redirect, serve
from tests.support.shop import Shop, expected, found

QUICK = {"RETRY_AFTER_MAX": 0.1}
TABLE_RESOLVER = "tests.support.probe.TableResolver"


def test_an_unreachable_robots_txt_fails_the_harvest(tmp_path):
    with serve(Shop(4)) as server:
        server.answer("/robots.txt", Reply(status=503))
        result = crawl(server.url, tmp_path, settings=QUICK, scope="site")
    assert (result.status, set(server.targets)) == (1, {"/robots.txt"})
    assert "robots.txt answered 503" in result.stderr


def test_pages_that_are_blocked_or_too_large_are_lost_and_their_records_stay(tmp_path):
    bomb = gzip.compress(b" " * 40 * 2**20, compresslevel=1)
    troubles = {
        "LIMIT_PAGE_BYTES": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "challenge": "<title>Just a moment...</title><h1>Checking your browser</h1>",
        "login": "<h1>Sign in</h1><form><input type=password></form>",
        "maintenance": "<h1>We are down for maintenance</h1>",
        "not found": "<h1>Page not found</h1>",
        "answered 503": Reply(status=503),
    }
    shop = Shop(8)
    with serve(shop) as server:
        first = crawl(server.url, tmp_path)
        paths = sorted({urlsplit(record["url"]).path for record in first.records})
        products = [path for path in paths if path.startswith("/p/")]
        for path, trouble in zip(products[: len(troubles)], troubles.values(), strict=True):
            server.answer(path, trouble)
        result = crawl(server.url, tmp_path, settings=QUICK)
    assert result.status == 3
    causes = logicaldoc("harvests", "--store", result.store).stdout
    assert [cause for cause in troubles if cause not in causes] == []
    assert found(logicaldoc("export", "--store", result.store).lines) == expected(shop)


def test_a_rate_limit_costs_no_page(tmp_path):
    shop = Shop(8)

    def limited(request):
        refuses = len(server.requests) in range(6, 10)
        return Reply(status=429, headers={"Retry-After": "0.1"}) if refuses else shop(request)

    with serve(limited) as server:
        result = crawl(server.url, tmp_path, settings=QUICK)
    assert 429 in {request.status for request in server.requests}
    assert (result.status, found(result.records)) == (0, expected(shop))


def test_a_public_shop_leads_nowhere_private_behind_a_proxy(tmp_path):
    with serve(lambda request: "secret") as intranet:
        home = (
            f"<link rel=stylesheet href={intranet.url}a.css><h1>Kitchen</h1>"
            f"<a href=/kettles>Kettles</a> <a href={intranet.url}admin>Pans</a>"
        )
        pages = {
            "http://shop.example/": home,
            "http://shop.example/kettles": redirect(intranet.url),
        }
        settings = {"OFFSITE_STYLESHEETS": 1, "TWISTED_DNS_RESOLVER": TABLE_RESOLVER}
        with serve(pages) as proxy:
            env = {"http_proxy": proxy.url, "no_proxy": "127.0.0.1"}
            crawl("http://shop.example/", tmp_path, settings=settings, env=env, follow=".")
    assert "http://shop.example/kettles" in proxy.targets
    assert {request.headers["Host"] for request in proxy.requests} == {"shop.example"}
    assert intranet.requests == []
