from urllib.parse import parse_qsl

import pytest

from crawler.errors import UsageError
from crawler.middlewares.login import Credentials
from crawler.middlewares.login.forms import find_form, request_for
from crawler.spiders.arguments import read_arguments
from crawler.store import open_store
from extraction.html.parsing import parse
from extraction.limits import DEFAULT_LIMITS
from tests.support.commands import crawl, logicaldoc
from tests.support.crawling import run_spider
from tests.support.server import serve
from tests.support.trade_shop import CREDENTIALS, PASSWORD, PRODUCTS, ScriptedTradeShop, TradeShop
from tests.support.trials import Place, worker_number

TRADE_PRICES = ["12.50"] * len(PRODUCTS)


def prices(records):
    return [record["fields"]["price"] for record in records]


def harvest(server, store, settings=CREDENTIALS, login="/login"):
    ending = run_spider(store, settings, start=server.url, login=login).ending
    with open_store(store) as opened:
        return ending, prices(opened.records.of_site("127.0.0.1"))


@pytest.mark.parametrize("marks", [True, False])
@pytest.mark.parametrize("guests", ["redirect", "retail"])
def test_a_session_that_ends_is_renewed_and_no_guests_price_is_published(tmp_path, guests, marks):
    shop = TradeShop(guests, lasts=5, marks=marks)
    with serve(shop) as server:
        ending, found = harvest(server, tmp_path / "store.db")
    assert (ending.status, found) == (0, TRADE_PRICES)
    assert shop.attempts == len(shop.sessions) > 1
    assert "/leave" not in server.targets


def test_a_refused_login_is_tried_once_and_says_so(tmp_path):
    shop = TradeShop("retail")
    with serve(shop) as server:
        wrong = CREDENTIALS | {"LOGIN_PASSWORD": "wrong", "RETRY_TIMES": 2}
        ending, found = harvest(server, tmp_path / "store.db", wrong)
    assert (ending.status, shop.attempts, found) == (1, 1, [])
    assert "was refused" in str(ending)


def test_the_form_is_posted_to_no_other_site(tmp_path):
    with serve({}) as other, serve(TradeShop(action=other.url)) as server:
        ending, _ = harvest(server, tmp_path / "store.db")
    assert (ending.status, other.requests) == (1, [])
    assert "only to the site itself" in str(ending)


def test_a_shop_behind_a_login_fails_and_names_the_argument(tmp_path):
    with serve(TradeShop()) as server:
        ending, _ = harvest(server, tmp_path / "store.db", login="")
        with pytest.raises(UsageError, match="LOGIN_PASSWORD"):
            harvest(server, tmp_path / "store.db", {})
    assert (ending.status, "-a login=URL" in str(ending)) == (1, True)


def test_a_path_does_not_say_which_listed_host_gets_the_password(tmp_path):
    (tmp_path / "pages.txt").write_text("http://127.0.0.1:1/a\nhttp://127.0.0.1:2/b\n")
    with pytest.raises(UsageError, match="login must be a whole address"):
        read_arguments({"urls": tmp_path / "pages.txt", "login": "/login"}, DEFAULT_LIMITS)


def test_a_sites_file_names_the_variables_and_nothing_keeps_the_secrets(tmp_path):
    shop = TradeShop()
    with serve(shop) as server:
        (tmp_path / "sites.toml").write_text(
            f"""store = "store.db"
            [sites.trade]
            start = "{server.url}"
            every = "1d"
            arguments.login = "/login"
            settings.LOGIN_USER = "${{TRADE_USER}}"
            settings.LOGIN_PASSWORD = "${{TRADE_PASSWORD}}"
            settings.LOG_LEVEL = "DEBUG"
            settings.COOKIES_DEBUG = 1
            settings.AUTOTHROTTLE_ENABLED = 0"""
        )
        env = dict(zip(("TRADE_USER", "TRADE_PASSWORD"), CREDENTIALS.values(), strict=True))
        result = logicaldoc("run", "sites.toml", cwd=tmp_path, env=env)
    assert result.status == 0, result.output
    with open_store(tmp_path / "store.db") as store:
        assert prices(store.records.of_site("127.0.0.1")) == TRADE_PRICES
        night = next(store.harvests.find())
        pages = [page for page in store.pages.scan(night) if page.content_hash]
        kept = f"{result.output}{night}{pages}{[store.sources.get(p.content_hash) for p in pages]}"
    assert [secret for secret in (PASSWORD[-7:], *shop.sessions) if secret in kept] == []


def test_workers_share_one_session(tmp_path, mongo_uri, redis_url):
    shop, place = TradeShop("retail"), Place(tmp_path, mongo_uri)

    def once_both_have_come(request):
        if request.path in PRODUCTS:
            server.wait_for(lambda _: len(set(map(worker_number, server.page_requests))) == 2)
        return shop(request)

    settings = CREDENTIALS | {"CONCURRENT_REQUESTS": 1, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    with (
        serve(once_both_have_come) as server,
        place.workers(server.url, 2, redis_url, settings, login="/login") as workers,
    ):
        assert [worker.wait().status for worker in workers] == [0, 0]
    assert (prices(place.records()), shop.attempts) == (TRADE_PRICES, 1)


@pytest.mark.usefixtures("chromium")
class TestInTheBrowser:
    def test_a_plain_form(self, tmp_path):
        with serve(TradeShop("retail", lasts=5)) as server:
            result = crawl(server.url, tmp_path, env=CREDENTIALS, login="/login", render="auto")
        assert (result.status, prices(result.records)) == (0, TRADE_PRICES), result.output

    def test_a_form_that_scripts_make_and_a_token_that_ends(self, tmp_path):
        with serve({}) as tracker, serve(shop := ScriptedTradeShop(tracker.url)) as server:
            result = crawl(server.url, tmp_path, env=CREDENTIALS, login="/login", render="auto")
            wrong = CREDENTIALS | {"LOGIN_PASSWORD": "wrong"}
            refused = crawl(server.url, tmp_path, env=wrong, login="/login", render="auto")
        assert (result.status, len(result.records)) == (0, len(PRODUCTS)), result.output
        assert (len(shop.tokens), tracker.requests) == (2, [])
        assert (refused.status, "was refused" in refused.output) == (1, True)


@pytest.mark.parametrize(
    ("html", "fields"),
    [
        (
            "<form method=POST><input name=q><input type=submit name=find value=Find>"
            "<input type=hidden name=state value=x><input name=txtLogin><input name=branch value=7>"
            "<input type=password name=p><input type=image name=go></form>",
            "q=&state=x&txtLogin=änn&branch=7&p=secret&go.x=1&go.y=1",
        ),
        (
            "<table><form method=post><tr><td><input name=u><tr><td><input type=password name=p>"
            "<select name=s><option>a<option selected value=2>b</select></form></table>",
            "u=änn&p=secret&s=2",
        ),
        (
            "<form method=post action=/signup><input name=m><input type=password name=n></form>"
            "<form method=post><input type=password name=p><input name=x disabled></form>",
            "p=secret",
        ),
    ],
)
def test_a_form_is_sent_as_a_browser_would_and_in_its_pages_encoding(html, fields):
    url = "https://shop.example/in"
    document = parse(html.encode(), url, "windows-1252")
    request = request_for(document, find_form(document), Credentials(url, url, "änn", "secret"))
    sent = parse_qsl(request.body.decode(), keep_blank_values=True, encoding="cp1252")
    assert (request.url, sent) == (url, parse_qsl(fields, keep_blank_values=True))
