"""A harvest that is too unlike the last is held until someone accepts it."""

import pytest

from crawler.errors import UsageError
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import accept, publish
from extraction.schemas import load_schema
from tests.support.harvesting import HOST, Walk, begin, by_name, changes_of, goods, night


@pytest.mark.parametrize(
    ("products", "said"),
    [
        (goods(5), "records fell from 10 to 5"),
        ([], "records fell from 10 to 0"),
        (goods(10, price=None), "with price fell from 100% to 0%"),
        (goods(10, price="1000.00"), "10 of 10 prices jumped"),
        (goods(10, price="0.00"), "10 of 10 prices jumped"),
        (goods(10, currency="JPY"), "10 of 10 prices jumped"),
    ],
)
def test_drift_keeps_the_old_records_and_says_what_drifted(store, products, said):
    night(store, {"all": goods(10)})
    before = by_name(store)
    held = night(store, {"all": products})
    assert (held.state, held.outcome, held.status) == ("held", "drift", 3)
    assert said in held.reasons[0]
    assert f"harvests accept {held.id}" in held.reasons[0]
    assert (by_name(store), changes_of(store, held)) == (before, [])
    assert len(list(store.records.of_harvest(held))) == len(products)


@pytest.mark.parametrize(
    "products",
    [
        goods(7, regular_price="12.00"),
        goods(40, regular_price="12.00"),
        goods(10, price="7.50", regular_price="12.00"),
        goods(10, price="12.00"),
        goods(3, price="99.00") + goods(10)[3:],
    ],
)
def test_ordinary_trade_is_no_drift(store, products):
    night(store, {"all": goods(10, regular_price="12.00")})
    assert night(store, {"all": products}).outcome == "complete"


def test_drift_of_one_template_is_held_though_no_category_shows_it(store):
    def harvest(price):
        walk = Walk({"all": goods(4, "bundle", price=price) + goods(8)})
        for record in walk.records:
            record.template = record.fields["name"].partition("-")[0]
        return publish(store, begin(store, walk), walk.records, [load_schema("product")], Policy())

    harvest("10.00")
    said = f"on pages like {HOST}/p/bundle-0, 4 of 4 prices jumped"
    assert said in harvest("1000.00").reasons[0]


def test_another_shop_under_the_same_name_is_held(store):
    night(store, {"all": goods(3)})
    held = night(store, {"all": goods(3, "other")}, host="https://shop.example:8443")
    assert "3 of the 3 records from shop.example are not at this address" in held.reasons[0]
    assert sorted(by_name(store)) == ["Item-0", "Item-1", "Item-2"]
    assert night(store, {"all": goods(3, "other")}).outcome == "complete"


def test_a_site_that_never_had_records_is_complete(store):
    assert [night(store, {"all": []}).outcome for _ in range(2)] == ["complete"] * 2


def test_drift_is_measured_against_the_last_good_harvest(store):
    night(store, {"all": goods(10)})
    assert [night(store, {"all": goods(2)}).outcome for _ in range(4)] == ["drift"] * 4
    assert changes_of(store, night(store, {"all": goods(10)})) == []


def test_a_tolerance_of_one_turns_drift_off(store):
    night(store, {"all": goods(10)})
    assert night(store, {"all": []}, policy=Policy(drift_tolerance=1)).counts["gone"] == 10


def test_accepting_publishes_the_held_harvest_once(store):
    night(store, {"all": goods(10)})
    held = night(store, {"all": goods(2, price="11.00")})
    accepted = accept(store, held, Policy())
    assert (accepted.state, accepted.outcome, accepted.reasons) == ("published", "complete", [])
    assert [kind for kind, _ in changes_of(store, held)] == ["changed"] * 2 + ["gone"] * 8
    assert night(store, {"all": goods(2, price="11.00")}).outcome == "complete"
    with pytest.raises(UsageError, match="is published, not held"):
        accept(store, accepted, Policy())


def test_a_held_harvest_cannot_undo_a_later_one(store):
    night(store, {"all": goods(10)})
    held = night(store, {"all": goods(2)})
    later = night(store, {"all": goods(10)})
    with pytest.raises(UsageError, match=f"out of date: {later.id}"):
        accept(store, held, Policy())
    assert len(by_name(store)) == 10
