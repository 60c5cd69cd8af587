"""What a harvest records as new, changed, gone and back, and what it must leave alone."""

import pytest

from tests.support.harvesting import DEAD, LOST, by_name, changes_of, goods, night, product

KETTLE = product("kettle", {"Capacity": "1.5 l"}, name="Kettle Pro", brand="Boil")
SHOP = {"kitchen": [KETTLE, *goods(5, "pan")], "garden": goods(6, "pot")}


def without_times(records):
    return {name: {**record, "last_seen": None, "stale": None} for name, record in records.items()}


def test_an_unchanged_site_gives_no_changes_and_is_seen_again(store):
    first = night(store, SHOP)
    before = by_name(store)
    second = night(store, {name: products[::-1] for name, products in SHOP.items()})
    assert [kind for kind, _ in changes_of(store, first)] == ["new"] * 12
    assert changes_of(store, second) == []
    assert without_times(by_name(store)) == without_times(before)
    [row] = store.records.rows([before["Kettle Pro"]["_id"]]).values()
    assert (row["first_seen"], row["last_seen"]) == (first.started, second.started)


def test_a_record_is_new_then_changed_then_gone_then_back(store):
    rest = goods(4)
    for products in (
        [product("kettle", price="55.00", brand="Boil")],
        [product("kettle", price="49.00", color="red")],
        [],
        [product("kettle", price="51.00")],
    ):
        night(store, {"all": products + rest})
        assert ("Kettle" in by_name(store, "gone")) == (not products)
    new, changed, gone, back = store.changes.find(record=by_name(store)["Kettle"]["_id"])
    assert (new["change"], new["before"], new["after"]["price"]) == ("new", None, "55.00")
    assert changed["before"] == {"price": "55.00", "brand": "Boil"}
    assert changed["after"] == {"price": "49.00", "color": "red"}
    assert (gone["change"], gone["before"]["price"], gone["after"]) == ("gone", "49.00", None)
    assert (back["change"], back["after"]["price"]) == ("back", "51.00")


def test_a_gone_record_goes_once(store):
    night(store, {"all": goods(5)})
    night(store, {"all": goods(4)})
    assert changes_of(store, night(store, {"all": goods(4)})) == []


@pytest.mark.parametrize(
    ("after", "changed"),
    [
        (product("k", {"Volume": "1 l"}, price="10.0"), False),
        (product("k", {"Price": "10.00", "Volume": "1 l"}), False),
        (product("k", {"Offer": "was 12.00, now 10.00", "Capacity": "1 l"}), False),
        (product("k", {"Volume": "2 l"}), True),
        (product("k", {"Volume": "1 l", "Power": "2 kW"}), True),
    ],
)
def test_values_count_and_their_presentation_does_not(store, after, changed):
    night(store, {"all": [product("k", {"Volume": "1 l"})]})
    assert bool(changes_of(store, night(store, {"all": [after]}))) == changed


@pytest.mark.parametrize(
    "broken",
    [
        {"/kitchen/": LOST},
        {"/kitchen/": DEAD},
        {"/kitchen/?page=2": LOST},
        {"/kitchen/?page=2": DEAD},
        {"/p/kettle": LOST},
        {"/p/kettle": DEAD},
    ],
)
def test_an_error_neither_removes_nor_thins_a_record(store, broken):
    night(store, SHOP, per_page=2)
    before = by_name(store)
    for _ in range(2):
        assert changes_of(store, night(store, SHOP, per_page=2, broken=broken)) == []
        assert without_times(by_name(store)) == without_times(before)
        assert any("stale" in record for record in by_name(store).values())
    assert changes_of(store, night(store, SHOP, per_page=2)) == []
    assert not any("stale" in record for record in by_name(store).values())


def test_a_record_that_slid_onto_a_lost_page_stays(store):
    night(store, {"all": goods(4)}, per_page=2)
    shop = {"all": goods(2, "fresh") + goods(4)}
    second = night(store, shop, per_page=2, broken={"/all/?page=3": LOST})
    assert changes_of(store, second) == [("new", "Fresh-0"), ("new", "Fresh-1")]


def test_a_lost_category_does_not_hold_back_news_of_the_others(store):
    night(store, SHOP)
    garden = [product("pot-0", price="12.00"), *SHOP["garden"][2:]]
    second = night(store, {"kitchen": LOST, "garden": garden}, broken={"/p/pot-1": DEAD})
    assert changes_of(store, second) == [("changed", "Pot-0"), ("gone", "Pot-1")]
    assert (second.outcome, second.status) == ("partial", 3)


@pytest.mark.parametrize("trouble", [LOST, DEAD])
def test_a_product_that_moves_into_a_lost_category_is_not_gone(store, trouble):
    night(store, SHOP)
    moved, *garden = SHOP["garden"]
    second = night(store, {"kitchen": trouble, "garden": garden})
    assert (changes_of(store, second), second.counts["kept"]) == ([], 7)
    third = night(store, {"kitchen": [*SHOP["kitchen"], moved], "garden": garden})
    assert changes_of(store, third) == [("changed", "Pot-0")]


def test_the_listing_gives_a_new_price_while_the_detail_page_is_lost(store):
    night(store, SHOP)
    dearer = {**KETTLE, "fields": {**KETTLE["fields"], "price": "11.00"}}
    shop = {**SHOP, "kitchen": [dearer, *SHOP["kitchen"][1:]]}
    [change] = store.changes.find(harvest=night(store, shop, broken={"/p/kettle": LOST}).id)
    assert (change["before"], change["after"]) == ({"price": "10.00"}, {"price": "11.00"})


def test_what_a_page_adds_when_it_is_first_read_is_no_news_of_the_site(store):
    night(store, SHOP, broken={"/p/kettle": LOST})
    [change] = store.changes.find(harvest=night(store, SHOP).id)
    assert (change["cause"], change["after"]["brand"]) == ("reading", "Boil")


def test_a_spent_budget_removes_nothing(store):
    night(store, SHOP)
    second = night(store, {**SHOP, "garden": LOST}, budget_spent=True)
    assert (second.outcome, changes_of(store, second)) == ("partial", [])
    assert "budget" in second.reasons[0]


def test_a_harvest_of_one_category_leaves_the_others(store):
    night(store, SHOP)
    second = night(store, {"garden": SHOP["garden"][1:]}, only="garden")
    assert (second.outcome, changes_of(store, second)) == ("complete", [("gone", "Pot-0")])


def test_a_category_that_the_site_no_longer_links_to_is_gone(store):
    night(store, {**SHOP, "gifts": [product("candle")]})
    assert changes_of(store, night(store, SHOP)) == [("gone", "Candle")]


def test_the_products_of_a_dead_listing_go_only_with_their_own_pages(store):
    night(store, {**SHOP, "gifts": [product("candle")]})
    assert [changes_of(store, night(store, {**SHOP, "gifts": DEAD})) for _ in range(3)] == [[]] * 3
    last = night(store, {**SHOP, "gifts": DEAD}, broken={"/p/candle": DEAD})
    assert changes_of(store, last) == [("gone", "Candle")]


def test_a_product_of_two_categories_harvested_apart(store):
    shop = {"kitchen": [KETTLE, *goods(2, "pan")], "gifts": [KETTLE, *goods(2, "toy")]}

    def harvest(category):
        return changes_of(store, night(store, shop, only=category))

    harvest("kitchen"), harvest("gifts")
    assert by_name(store)["Kettle Pro"]["fields"]["categories"] == ["Gifts", "Kitchen"]
    assert (harvest("kitchen"), harvest("gifts")) == ([], [])
    shop["kitchen"].remove(KETTLE)
    assert (harvest("kitchen"), harvest("gifts")) == ([], [("changed", "Kettle Pro")])
    assert by_name(store)["Kettle Pro"]["fields"]["categories"] == ["Gifts"]
    shop["gifts"].remove(KETTLE)
    assert harvest("gifts") == [("gone", "Kettle Pro")]


def test_a_lost_listing_takes_no_category_from_a_product(store):
    shop = {"gifts": [KETTLE], "kitchen": [KETTLE]}
    night(store, shop)
    assert changes_of(store, night(store, {**shop, "gifts": LOST})) == []


def test_a_product_with_an_address_in_each_category_does_not_move_to_and_fro(store):
    shop = {name: [product(f"{name}-kettle", name="Kettle", sku="K")] for name in ("gifts", "sale")}
    night(store, shop, only="gifts"), night(store, shop, only="sale")
    assert [changes_of(store, night(store, shop, only=name)) for name in shop] == [[], []]
    shop["gifts"] = [product("moved", name="Kettle", sku="K")]
    night(store, shop, only="gifts")
    assert by_name(store)["Kettle"]["url"].endswith("/p/moved")


def test_changes_are_numbered_without_gaps_across_sites(store):
    night(store, {"all": goods(300)})
    night(store, {"all": goods(3)}, site="other")
    assert [change["seq"] for change in store.changes.find()] == list(range(1, 304))
    assert [change["seq"] for change in store.changes.find(after=20)] == list(range(21, 304))
