"""A shop that keeps the visitor's currency in its session, where no cookie shows it."""

from dataclasses import replace
from itertools import count

import pytest

from tests.support.browsing import PROSE, goods, listed, page, product
from tests.support.nights import Nights
from tests.support.server import Reply, redirect, serve

CATEGORIES = {
    f"/{name}": [f"/p/{name}-{colour}" for colour in ("red", "blue", "green")]
    for name in ("kettles", "pans", "mugs")
}
SIGNS = {"2": "€", "3": "¥"}


class SessionShop:
    """Nothing in a switch's words or address says what it does."""

    def __init__(self, switches=lambda path: ["/go/3"]):
        self._switches = switches
        self._signs, self._ids = {}, count(1000)

    def __call__(self, request):
        session, headers = request.headers["Cookie"], {}
        if session not in self._signs:
            session = f"visit=k{next(self._ids)}"
            self._signs[session], headers = "£", {"Set-Cookie": f"{session}; Path=/"}
        if request.path.startswith("/go/"):
            self._signs[session] = SIGNS[request.path[-1]]
            # Pages that the switch has changed arrive before its own answer.
            back = {"Location": request.query.get("r", "/")}
            return Reply(status=302, headers=headers | back, delay=0.2)
        if request.query.get("currency") == "EUR":
            self._signs[session] = "€"
        text = self._page(request.path)
        return text and Reply(text.replace("£", self._signs[session]), headers=headers)

    def _page(self, path):
        switches = [(href, "Abroad") for href in self._switches(path)]
        categories = [(one, one[1:].title()) for one in CATEGORIES]
        nav = f"<nav>{listed(('/', 'Home'), *switches, *categories)}</nav>"
        if path in CATEGORIES:
            return page(path[1:].title(), goods(*CATEGORIES[path]), nav)
        if path.startswith("/p/"):
            return product(path, before=nav)
        return page("Welcome", PROSE, nav) if path == "/" else None


def currencies(result):
    return [record["fields"]["currency"] for record in result.records]


@pytest.mark.parametrize("at_once", [1, 16])
@pytest.mark.parametrize(("start", "currency"), [("/", "GBP"), ("/?currency=EUR", "EUR")])
def test_a_silent_switch_changes_no_price(tmp_path, at_once, start, currency):
    with serve(SessionShop()) as server:
        nights = Nights(server, tmp_path / "store.db", tmp_path)
        result = nights.harvest(start, {"CONCURRENT_REQUESTS_PER_DOMAIN": at_once})
    assert (result.status, currencies(result)) == (0, [currency] * 9)
    assert server.targets.count("/go/3") == 1
    assert server.targets.count(start) == 2


def test_switches_on_every_page_cost_no_page(tmp_path):
    shop = SessionShop(lambda path: [f"/go/{number}?r={path}" for number in (2, 3)])
    with serve(shop) as server:
        result = Nights(server, tmp_path / "store.db", tmp_path).harvest()
    assert (result.status, currencies(result)) == (0, ["GBP"] * 9)


def test_a_switch_may_stand_among_a_pages_own_contents(tmp_path):
    shop = SessionShop(lambda path: [])
    links = listed(("/go/3", "Abroad"), *((one, one[1:].title()) for one in CATEGORIES))
    with serve(shop) as server:
        server.answer("/", lambda asked: replace(shop(asked), body=page("Welcome", PROSE + links)))
        nights = Nights(server, tmp_path / "store.db", tmp_path)
        for night in (1, 2):
            result = nights.harvest()
            assert (result.status, currencies(result)) == (0, ["GBP"] * 9)
            assert server.targets.count("/go/3") == night


def test_pages_are_lost_while_no_new_session_can_be_had(tmp_path):
    shop = SessionShop()

    def switch(request):
        server.answer("/", Reply(status=500))
        return shop(request)

    with serve(shop) as server:
        server.answer("/go/3", switch)
        result = Nights(server, tmp_path / "store.db", tmp_path).harvest()
    assert result.status == 3
    assert "JPY" not in currencies(result)
    assert "the start page answered 500" in result.output


def test_a_withdrawn_product_that_leads_home_ends_no_session(tmp_path):
    with serve(SessionShop(lambda path: [])) as server:
        server.answer("/p/pans-red", redirect("/", 302))
        Nights(server, tmp_path / "store.db", tmp_path).harvest()
    asked = [request.target for request in server.page_requests]
    assert len(asked) == len(set(asked)) == 13


def test_a_resumed_harvest_makes_the_start_pages_choice_again(tmp_path):
    with serve(SessionShop(lambda path: [])) as server:
        nights = Nights(server, tmp_path / "store.db", tmp_path)
        cut = nights.harvest(
            "/?currency=EUR", {"CONCURRENT_REQUESTS": 1, "CLOSESPIDER_PAGECOUNT": 4}
        )
        assert (cut.status, cut.records) == (3, [])
        assert currencies(nights.harvest("/?currency=EUR")) == ["EUR"] * 9
