"""Servers that are odd, or fail in odd ways, seen through whole harvests."""

import gzip
import socket
from urllib.parse import urlencode, urlsplit

import pytest

from crawler.store import open_store
from demo.server import Server
from tests.support.browsing import PROSE, goods, listed, page, product
from tests.support.commands import crawl, logicaldoc
from tests.support.crawling import run_spider
from tests.support.server import Reply, redirect, serve
from tests.support.traps import sitemap

PRODUCTS = ("/p/a", "/p/b", "/p/c")
TOKEN = "s3cr3tT0kenOfTheUser"


def shop(*menu):
    nav = f"<nav>{listed(('/', 'Home'), ('/all', 'Kettles'), *menu)}</nav>"
    pages = {"/": page("Welcome", PROSE, nav), "/all": page("Kettles", goods(*PRODUCTS), nav)}
    return pages | {path: product(path, before=nav) for path in PRODUCTS}


@pytest.fixture
def harvest(tmp_path):
    """Harvests into the test's store. Gives the status, the active records and the harvest."""

    def run(url, settings=None, store="store.db", **arguments):
        spider = run_spider(tmp_path / store, settings, start=url, **arguments)
        with open_store(tmp_path / store) as opened:
            night = next(opened.harvests.find())
            return spider.ending.status, list(opened.records.of_site(night.job.site)), night

    return run


GATE = page("Wait", "<p>Are you 18 or over?</p><form method=post><button>Yes</button></form>")


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/all", Reply("{}", headers={"Content-Type": "application/json"}), "application/json"),
        (
            "/all",
            Reply("no healthy upstream", headers={"Content-Type": "text/plain"}),
            "text/plain",
        ),
        ("/robots.txt", "User-agent: *\nDisallow: /all\nDisallow: /p/", "robots.txt forbids"),
        ("/all", redirect("/gate?next=/all", 302), "age or consent"),
    ],
)
def test_a_listing_that_can_no_longer_be_read_is_lost(harvest, path, answer, cause):
    with serve(shop() | {"/gate": GATE}) as server:
        harvest(server.url)
        server.answer(path, answer)
        status, records, night = harvest(server.url)
    assert (status, len(records)) == (3, 3)
    assert cause in night.lost[0].cause


def test_a_cut_stream_changes_no_price_and_its_etag_is_not_kept(harvest):
    def packed(price, cut):
        text = product("/p/a").replace("12.50", price)
        whole = gzip.compress(text.encode(), compresslevel=0)
        body = whole[: whole.index(b"29.99")] if cut else whole
        return Reply(body, headers={"Content-Encoding": "gzip", "ETag": f'"{price}"'})

    prices = []
    with serve({}) as server:
        for price, cut in (("99.00", False), ("129.99", True), ("129.99", False)):
            server.answer("/p/a", packed(price, cut))
            _, [record], _ = harvest(server.url_of("/p/a"))
            prices.append(record["fields"]["price"])
    assert prices == ["99.00", "99.00", "129.99"]


@pytest.mark.parametrize("fault", ["cut", "refused"])
def test_a_sitemap_that_is_cut_or_refused_is_lost(harvest, fault):
    with serve(shop() | {"/robots.txt": "Sitemap: /map.xml"}) as server:
        text = sitemap([server.url_of(path) for path in PRODUCTS])
        server.answer("/map.xml", text[:-30] if fault == "cut" else Reply(status=403))
        status, _, night = harvest(server.url, scope="site")
        assert harvest(server.url, scope="site", deny="map.xml")[0] == 0
    assert (status, [urlsplit(loss.url).path for loss in night.lost]) == (3, ["/map.xml"])


@pytest.mark.parametrize("form", ["rss", "gzip members", "byte order mark", "CR line ends"])
def test_a_page_that_only_a_sitemap_names_is_found(harvest, form):
    with serve(shop() | {"/p/d": product("/p/d")}) as server:
        url, line = server.url_of("/p/d"), f"Sitemap: {server.url_of('/map')}"
        xml = sitemap([url]).encode()
        robots, body = {
            "rss": (line, f"<rss><channel><item><link>{url}</link></item></channel></rss>"),
            "gzip members": (line, gzip.compress(xml[:80]) + gzip.compress(xml[80:])),
            "byte order mark": (f"\ufeff{line}", xml),
            "CR line ends": (f"User-agent: *\rAllow: /\r{line}\r", xml),
        }[form]
        server.answer("/robots.txt", robots)
        server.answer("/map", body)
        status, records, _ = harvest(server.url, scope="site")
    assert (status, len(records)) == (0, 4)


def test_a_header_of_the_users_does_not_go_to_the_stylesheets_server(harvest):
    given = {"X-Password": TOKEN, "Signature": TOKEN}
    with serve({"/a.css": "p { color: red }"}) as other:
        sheet = f'<link rel="stylesheet" href="http://localhost:{other.server_port}/a.css">'
        with serve({"/p/a": product("/p/a", before=sheet)}) as server:
            settings = {"DEFAULT_REQUEST_HEADERS": given, "OFFSITE_STYLESHEETS": True}
            harvest(server.url_of("/p/a"), settings)
    assert "/a.css" in other.targets
    assert [name for one in other.requests for name in given if name in one.headers] == []
    assert [server.page_requests[0].headers[name] for name in given] == [TOKEN, TOKEN]


def test_an_http_cache_keeps_no_304_for_another_store(harvest, tmp_path):
    cached = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")}
    with serve(shop(), etags=True) as server:
        harvest(server.url)
        harvest(server.url, cached)
        status, records, _ = harvest(server.url, cached, store="new.db")
    assert (status, len(records)) == (0, 3)


def test_a_link_that_nothing_shows_to_be_a_switch_still_changes_no_cookie(harvest):
    pages = shop(("/go/7", "Abroad"), ("/prices/usd", "Abroad too"))
    pages["/go/7"] = Reply(status=302, headers={"Location": "/", "Set-Cookie": "m=7; Path=/"})
    pages["/prices/usd"] = Reply(page("Done", PROSE), headers={"Set-Cookie": "m=USD; Path=/"})
    pages["/"] = Reply(pages["/"], headers={"Set-Cookie": "visit=k81x"})
    pages["/all"] = Reply(pages["/all"], delay=0.3)
    with serve(pages) as server:
        harvest(server.url)
    assert {"/go/7", "/prices/usd"} < set(server.targets)
    sent = {request.headers["Cookie"] for request in server.page_requests if request.path != "/"}
    assert sent == {"visit=k81x"}


class _Server6(Server):
    address_family = socket.AF_INET6


def test_a_host_may_be_an_ipv6_address(tmp_path, monkeypatch):
    monkeypatch.setattr("demo.server.HOST", "::1")
    with _Server6(lambda request: Reply(product("/p/a"))) as server:
        result = crawl(f"http://[::1]:{server.server_port}/p/a", tmp_path)
    assert (result.status, len(result.records)) == (0, 1), result.output


def test_long_headers_and_a_cookie_that_leads_to_no_other_host(tmp_path):
    headers = {"Content-Security-Policy": "script-src " + "a.example " * 5000, "Set-Cookie": "v=1"}
    with (
        serve(lambda request: Reply(product("/p/a"), headers=headers)) as server,
        socket.create_server(("127.0.0.1", 0)) as proxy,
    ):
        env = {"https_proxy": f"http://127.0.0.1:{proxy.getsockname()[1]}"}
        env["TLDEXTRACT_CACHE"] = str(tmp_path)
        result = crawl(server.url_of("/p/a"), tmp_path, env=env)
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert (result.status, len(result.records)) == (0, 1)


@pytest.mark.parametrize("secrets", [{"access_token": TOKEN}, {"password": "12", "api_key": TOKEN}])
def test_the_start_urls_secrets_reach_the_site_and_nothing_else(tmp_path, hook, secrets):
    query = f"?{urlencode(secrets)}"
    hrefs = [path + query.replace("&", "&amp;") for path in PRODUCTS]

    def guarded(request):
        if request.query != secrets:
            return Reply(status=403)
        if request.path == "/start":
            return redirect("/all" + query, 302)
        cards = goods(*PRODUCTS)
        for path, href in zip(PRODUCTS, hrefs, strict=True):
            cards = cards.replace(f'"{path}"', f'"{href}"')
        return page("Kettles", cards) if request.path == "/all" else product(request.path)

    with serve(guarded) as server:
        settings = {"LOG_LEVEL": "DEBUG", "WEBHOOK_URL": hook.url}
        result = crawl(server.url_of("/start" + query), tmp_path, settings=settings)
    assert result.status == 0, result.output
    assert [record["fields"]["price"] for record in result.records] == ["12.50"] * 3
    with open_store(result.store) as store:
        pages = list(store.pages.scan(next(store.harvests.find())))
        sources = [store.sources.get(one.content_hash) for one in pages if one.content_hash]
    shown = logicaldoc("harvests", "--store", result.store, "--format", "jsonl").output
    for command, file in (("export", "all.csv"), ("report", "report.html")):
        assert logicaldoc(command, "--store", result.store, "-o", tmp_path / file).status == 0
    [(_, posted)] = hook.posts
    written = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert TOKEN not in f"{result.output}{shown}{posted}{pages}{sources}{written}"


def test_a_listing_that_a_script_goes_on_with_is_doubted(harvest):
    pages = shop()
    with serve(pages) as server:
        assert harvest(server.url)[2].doubts == []
        more = "<button>Load more</button><script src=/more.js></script>"
        pages["/all"] = page("Kettles", goods(*PRODUCTS) + more)
        [doubt] = harvest(server.url)[2].doubts
    assert (doubt.examples, doubt.advice) == ([server.url_of("/all")], "-a render=auto")


def test_prices_that_only_a_login_shows_are_doubted(harvest):
    hidden = shop()["/p/a"].replace("£12.50", "Log in to see our prices")
    with serve({"/p/a": hidden}) as server:
        doubts = harvest(server.url_of("/p/a"))[2].doubts
    assert "-a login=URL" in [doubt.advice for doubt in doubts]
