"""What the user corrects is no news of the site, and what the user expects must hold."""

import json
from dataclasses import replace

import pytest

from crawler.harvest.policy import Policy
from crawler.harvest.publishing import accept, publish
from extraction.doubts import Doubt
from extraction.schemas import load_schema
from tests.support.harvesting import Walk, begin, goods
from tests.support.nights import Nights, on_sqlite
from tests.support.server import serve
from tests.support.shop import CATEGORIES, Shop, expected, found


def kinds(changes):
    return {(one["change"], one["cause"]) for one in changes.values()}


@on_sqlite
def test_another_currency_is_a_new_reading_and_no_drift(location, tmp_path):
    shop = Shop(6, trade=False)

    def in_dollars(request):
        reply = shop(request)
        return replace(reply, body=reply.body.replace("£", "$"))

    with serve(in_dollars) as server:
        nights = Nights(server, location, tmp_path)
        nights.harvest()
        assert nights.run("reextract", "--currency", "CAD").status == 0
        assert {one["after"]["currency"] for one in nights.changes().values()} == {"CAD"}
        assert (len(nights.changes()), kinds(nights.changes())) == (6, {("changed", "reading")})
        dearer = shop.change(shop.products[0], price=shop.products[0].price + 1)
        assert nights.harvest(currency="AUD").status == 0
        by_site = [one for one in nights.read("changes") if one["cause"] == "site"]
        assert [one["after"] for one in by_site] == [{"price": str(dearer.price)}]
        assert nights.run("reextract", "--currency", "dollars").status == 2


@on_sqlite
@pytest.mark.parametrize("denied", ["page", "category", "table"])
def test_a_record_whose_page_is_denied_leaves_until_it_is_allowed_again(nights, denied):
    shop, ids = nights.shop, nights.ids()
    planters = [one for one in shop.listed_in("Planters")[1:] if len(one.categories) == 1]
    pattern, leaving = {
        "page": (f"{shop.products[6].path}$", [shop.products[6]]),
        "category": ("/garden/|-planter|-pot$|-trough", planters),
        "table": ("/trade/", shop.trade_lines),
    }[denied]
    for _ in range(2):
        assert nights.harvest(deny=pattern).status == 0
        assert {one.sku for one in leaving} <= set(nights.records("--gone"))
        assert (nights.run("reextract").status, nights.changes()) == (0, {})
        assert {one.sku for one in leaving} <= set(nights.records("--gone"))
    assert {one["cause"] for one in nights.read("changes", "--after", len(ids))} == {"reading"}
    nights.harvest()
    assert nights.ids() == ids


@on_sqlite
def test_denying_all_product_pages_keeps_what_the_listings_say(nights):
    ids = set(nights.ids().values())
    nights.harvest(deny="/p/")
    assert {one["_id"] for one in nights.read("export")} == ids


@on_sqlite
@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"EXPECT_RECORDS": 30}, "At least 30 records are expected, and there are 22."),
        ({"EXPECT_CURRENCY": "eur"}, "22 of 22 records have a price that is not in EUR."),
        ({"EXPECT_TERMS": "price,brand"}, "6 of 22 records have no brand."),
    ],
)
def test_a_harvest_that_misses_an_expectation_is_held(nights, hook, settings, said):
    nights.shop.change(nights.shop.products[0], name="Heron Jug")
    before = nights.read("export")
    held = nights.harvest(settings={**settings, "WEBHOOK_URL": hook.url})
    assert (held.status, said in held.output, nights.read("export")) == (3, True, before)
    [doubt] = json.loads(hook.posts[0][1])["doubts"]
    assert (doubt["kind"], nights.last()["doubts"]) == ("expectation", [doubt])
    assert list(doubt) == ["kind", "message", "count", "examples", "advice"]
    nights.accept()
    assert found(nights.read("export")) == expected(nights.shop)


@on_sqlite
def test_a_harvest_that_meets_its_expectations_is_published(nights):
    met = {"EXPECT_RECORDS": 4, "EXPECT_CURRENCY": "GBP", "EXPECT_TERMS": "price,brand"}
    assert nights.harvest(CATEGORIES["Planters"].path, settings=met).status == 0


@pytest.mark.parametrize(
    ("kind", "state"), [("lesson", "held"), ("override", "held"), ("x", "published")]
)
def test_a_correction_that_stops_matching_holds_the_harvest_until_it_is_accepted(
    store, kind, state
):
    doubt = Doubt(kind=kind, message="It finds no price.", count=5, examples=[], advice="")

    def night(*doubts):
        walk = Walk({"all": goods(5)})
        harvest = replace(begin(store, walk), doubts=list(doubts))
        return publish(store, harvest, walk.records, [load_schema("product")], Policy())

    night()
    second = night(doubt)
    assert (second.state, second.doubts) == (state, [doubt])
    if state == "held":
        assert second.reasons[0].startswith("It finds no price.")
        assert night(doubt).state == "held"
        accept(store, next(store.harvests.find()), Policy())
    assert night(doubt).state == "published"


def test_lessons_are_kept_by_site_in_their_order(store):
    first, second = ({"a.b": [1], "$c": number} for number in (1, 2))
    ids = [store.lessons.add("shop", first), store.lessons.add("shop", second)]
    assert list(store.lessons.of_site("shop").items()) == [(ids[0], first), (ids[1], second)]
    assert [store.lessons.remove(site, ids[0]) for site in ("other", "shop")] == [False, True]
    assert (store.lessons.of_site("shop"), store.lessons.of_site("other")) == ({ids[1]: second}, {})


@on_sqlite
def test_a_warning_is_printed_on_the_night_that_it_begins(nights):
    settings = {"LIMIT_STYLESHEETS": 1}
    assert "Warning" in nights.harvest(settings=settings).output
    assert "Warning" not in nights.harvest(settings=settings).output
