"""A record keeps its id through what shops do to it, and two things never become one."""

from dataclasses import replace

import pytest

from crawler.harvest.policy import Policy
from crawler.harvest.publishing import publish
from crawler.store.models import Job, Place, StoredPage
from extraction.identity import name_records
from extraction.records import Attribute, Record
from extraction.schemas import load_schema
from tests.support.harvesting import (
    HOST,
    SITE,
    Walk,
    begin,
    by_name,
    changes_of,
    goods,
    night,
    product,
)

OTHERS = goods(4)
KETTLE = {"name": "Kettle Pro", "sku": "K-1"}
LOOKS = {"sku": None, "image": f"{HOST}/k.jpg", "description": "It boils."}


def ids(store):
    return {name: record["_id"] for name, record in by_name(store).items()}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (product("k", **KETTLE), product("k", **KETTLE, price="12.00")),
        (product("k", **KETTLE), product("k", name="Water boiler", sku="K-1")),
        (product("k", **KETTLE), product("k", name="Kettle Pro", sku="NEW-7")),
        (product("k", **KETTLE), product("k", name="Kettle Pro", sku=None)),
        (product("k", **KETTLE), product("moved", **KETTLE)),
        (product("k", **KETTLE), product("moved", name="Water boiler", sku="K-1", price="9.00")),
        (product("k", **LOOKS), product("k", **LOOKS, name="Water boiler", price="9.00")),
        (product("k", sku=None), product("moved", sku=None, name="K", price="9.00")),
        (product("k", gtin="4006381333931"), product("moved", gtin="4006381333931")),
    ],
)
def test_a_record_keeps_its_id(store, before, after):
    night(store, {"kitchen": [before, *OTHERS]})
    was = ids(store)[before["fields"]["name"]]
    second = night(store, {"kitchen": [*OTHERS, after]})
    assert ids(store)[after["fields"]["name"]] == was
    assert changes_of(store, second) == [("changed", after["fields"]["name"])]


def test_a_move_between_categories_is_a_change_of_the_same_record(store):
    night(store, {"kitchen": [product("kettle"), *OTHERS], "gifts": []})
    was = ids(store)
    second = night(store, {"kitchen": OTHERS, "gifts": [product("kettle")]})
    [change] = store.changes.find(harvest=second.id)
    assert ids(store) == was
    assert change["before"] == {"category": "Kitchen", "categories": ["Kitchen"]}
    assert change["after"] == {"category": "Gifts", "categories": ["Gifts"]}


def test_ids_follow_the_site_to_a_new_domain(store):
    shop = {"kitchen": goods(5, sku=None)}
    night(store, shop)
    was = ids(store)
    shop["kitchen"].pop()
    moved = night(store, shop, host="https://new.example")
    assert ids(store) == {name: was[name] for name in list(was)[:4]}
    assert (moved.counts["new"], moved.counts["gone"]) == (0, 1)


def test_two_products_that_share_a_code_stay_two(store):
    red, blue = product("red", sku="MUG"), product("blue", sku="MUG")
    night(store, {"mugs": [red, blue]})
    was = ids(store)
    assert len(set(was.values())) == 2
    night(store, {"mugs": [product("azure", name="Blue", sku="MUG"), red]})
    assert ids(store) == was


def test_a_shared_code_does_not_pass_an_id_to_another_product(store):
    night(store, {"mugs": [product("red", sku="N/A"), product("blue", sku="N/A")]})
    second = night(store, {"mugs": [product("red", sku="N/A"), product("spade", sku="N/A")]})
    assert changes_of(store, second) == [("gone", "Blue"), ("new", "Spade")]


def test_a_code_in_another_category_is_another_product(store):
    shop = {"mugs": [product("mug", sku="100")], "tools": [product("spade", sku="100")]}
    night(store, shop, only="mugs")
    assert changes_of(store, night(store, shop, only="tools")) == [("new", "Spade")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"sku": "K-1"}, {"name": "Garden spade", "sku": "S-9"}),
        ({"sku": "K-1"}, {"name": "Kettle Pro II", "sku": "K-2"}),
        ({"sku": None}, {"name": "Garden spade", "sku": None, "price": "12.00"}),
        (
            LOOKS,
            {"name": "Spade", "sku": None, "image": f"{HOST}/s.jpg", "description": "It digs."},
        ),
    ],
)
def test_a_url_given_to_another_product_is_another_record(store, before, after):
    night(store, {"all": [product("offer", name="Kettle Pro", **before), *OTHERS]})
    second = night(store, {"all": [product("offer", **after), *OTHERS]})
    assert changes_of(store, second) == [("gone", "Kettle Pro"), ("new", after["name"])]


def test_an_id_is_never_given_twice(store):
    night(store, {"all": [product("a", **KETTLE)]})
    night(store, {"all": [product("b", **KETTLE), product("a", name="Spade", sku="S-9")]})
    assert len(set(ids(store).values())) == 2


def test_sites_share_nothing(store):
    night(store, {"all": OTHERS})
    other = night(store, {"all": OTHERS[:1]}, site="other")
    assert changes_of(store, other) == [("new", "Item-0")]
    assert len(by_name(store)) == 4


def test_the_library_gives_the_id_that_a_first_harvest_does(store):
    night(store, {"all": OTHERS})
    named = name_records(Walk({"all": OTHERS}).records, SITE, load_schema("product"))
    assert {one.fields["name"]: one.id for one in named} == ids(store)


def table(store, rows, schema="product"):
    """Harvest one page with these rows, which have no pages or codes of their own."""
    url = f"{HOST}/prices"
    harvest = store.harvests.begin(Job(site=SITE, start=url, schemas=(schema,)))
    store.pages.put(harvest, [StoredPage(url=url, listing=True)])
    store.pages.arrange(harvest, [(url, Place(parent=None, document=url))])
    records = [Record(schema=schema, url=url, block="/html") for _ in rows]
    for record, row in zip(records, rows, strict=True):
        values = dict(zip(("name", "spec", "price"), row, strict=True))
        if schema == "any":
            record.attributes = [Attribute(*pair) for pair in values.items()]
        else:
            record.fields = values
    harvest = publish(store, harvest, records, [load_schema(schema)], Policy())
    return [one["_id"] for one in store.records.of_harvest(harvest)]


@pytest.mark.parametrize("schema", ["product", "any"])
def test_rows_are_known_by_their_words_and_not_their_order(store, schema):
    rows = [("Rebar", "thin", "400"), ("Rebar", "thick", "410"), ("Wire rod", "coil", "380")]
    thin, thick, wire = table(store, rows, schema)
    rows = [("Wire rods", "coil", "380"), ("Rebar", "thick", "400"), ("Rebar", "thin", "390")]
    assert table(store, rows, schema) == [wire, thick, thin]


def test_a_row_that_slides_to_another_page_in_a_partial_harvest_is_the_same_record(store):
    def harvest(products, budget_spent=False):
        walk = Walk({"all": products}, per_page=2)
        for record in walk.records:
            del record.fields["url"]
            record.url, record.pages = record.pages[1], record.pages[1:]
        schemas = [load_schema("product")]
        begun = replace(begin(store, walk), budget_spent=budget_spent)
        return publish(store, begun, walk.records, schemas, Policy())

    rows = goods(4, sku=None)
    harvest(rows)
    second = harvest([product("kettle", sku=None), *rows], budget_spent=True)
    assert changes_of(store, second) == [("new", "Kettle")]


def test_things_of_one_name_are_told_by_their_pictures(store):
    def harvest(price):
        walk = Walk({"all": goods(8, name="Valve", sku=None, price=price)})
        for number, record in enumerate(walk.records):
            record.fields = {"name": "Valve", "price": price, "image": f"{HOST}/{number}.jpg"}
            record.url, record.pages, record.evidence = record.pages[1], record.pages[1:], {}
        publish(store, begin(store, walk), walk.records, [load_schema("product")], Policy())
        return {one["fields"]["image"]: one["_id"] for one in store.records.of_site(SITE)}

    assert harvest("10.00") == harvest("10.00") == harvest("11.00")


def test_a_row_replaced_by_another_is_a_new_record(store):
    first = table(store, [("Rebar", "12 mm", "400"), ("Wire", "", "380"), ("Beam", "", "500")])
    second = table(store, [("Rebar", "16 mm", "420"), ("Plate", "", "380"), ("Beam", "", "500")])
    assert set(first) & set(second) == {first[2]}


def test_rows_that_differ_in_nothing_or_in_price_alone_stay_apart(store):
    rows = [("Rebar", "", "400"), ("Rebar", "", "400"), ("Rebar", "", "450")]
    first = table(store, rows)
    second = table(store, rows[::-1])
    assert len(set(first)) == 3
    assert set(second) == set(first)
    assert second[0] == first[2]
