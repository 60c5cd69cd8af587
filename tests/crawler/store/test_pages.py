"""Pages, sources and records come back as they were put, whatever their size or content."""

import random
from dataclasses import replace
from datetime import datetime

from bson.decimal128 import Decimal128
from pymongo import MongoClient

from crawler.harvest.policy import Policy
from crawler.store import open_store
from crawler.store.layout import COLLECTIONS, PAGES, SOURCES
from crawler.store.models import Job, LogicalDocument, Place, QueuedLink, StoredPage, StoredSheet
from tests.support.harvesting import by_name, goods, night, product

HOME = "https://shop.example/"
JOB = Job(site="shop", start=HOME)


def test_a_page_comes_back_whole_or_without_its_heavy_parts(store):
    harvest = store.harvests.begin(JOB)
    light = StoredPage(
        url=HOME,
        status=200,
        listing=True,
        title="Čaj $x.y",
        etag='"1"',
        sheets={"http://a.b/c": "h"},
    )
    page = replace(
        light, summary=b"\0\1", wants=[QueuedLink("a", 5, HOME, "next", 2)], reasons={"a": 1}
    )
    store.pages.put(harvest, [StoredPage(url=HOME, state="lost")])
    store.pages.put(harvest, [page])
    assert list(store.pages.scan(harvest)) == [page]
    assert store.pages.get(harvest, HOME, heavy=()) == light
    assert store.pages.get(harvest, HOME + "other") is None


def test_what_summaries_repeat_is_stored_once_and_goes_with_its_harvest(store):
    harvest, menu = store.harvests.begin(JOB), random.Random(0).randbytes(100_000)
    pages = [StoredPage(url=f"{HOME}{n}", summary=b"%d %s %d" % (n, menu, n)) for n in range(9)]
    store.pages.put(harvest, pages)
    assert list(store.pages.scan(harvest)) == pages
    assert sum(len(row["summary"]) for row in store._backend.scan(PAGES, {})) < len(menu) / 50
    assert sizes(store)["templates"] == 1
    store.harvests.save(replace(harvest, state="failed"))
    store.harvests.save(replace(store.harvests.begin(JOB), state="published"))
    store.prune(JOB, 1, 1)
    assert sizes(store)["templates"] == 0


def test_a_scan_gives_each_page_once_across_batches(store):
    harvest = store.harvests.begin(JOB)
    urls = sorted(f"{HOME}{name}{number}" for number in range(300) for name in "aé")
    store.pages.put(harvest, [StoredPage(url=url) for url in reversed(urls)])
    assert [page.url for page in store.pages.scan(harvest, heavy=())] == urls


def test_missing_is_what_is_wanted_and_not_stored(store):
    harvest = store.harvests.begin(JOB)
    pages = [
        StoredPage(
            url="home",
            wants=[QueuedLink("a", 1), QueuedLink("b", 2), QueuedLink("lost"), QueuedLink("old")],
        ),
        StoredPage(url="other", wants=[QueuedLink("a", 9, kind="next"), QueuedLink("home")]),
        StoredPage(url="old", state="alias", alias_of="new"),
        StoredPage(url="lost", state="lost"),
    ]
    store.pages.put(harvest, pages)
    missing = list(store.pages.missing(harvest))
    assert [want.url for want in missing] == ["a", "b", "new"]
    assert missing[0] == QueuedLink("a", 9, "other", "next")
    store.pages.forget(harvest, "lost")
    assert "lost" in [want.url for want in store.pages.missing(harvest)]


def test_arranging_again_replaces_places_and_documents(store):
    harvest = store.harvests.begin(JOB)
    store.pages.put(harvest, [StoredPage(url=url, title=url.upper()) for url in "abc"])
    store.pages.arrange(harvest, [(url, Place(parent=None, document=url)) for url in "abc"])
    top, below = Place(parent=None, document="a"), Place(parent="a", document="a", path=("B",))
    store.pages.arrange(harvest, [("a", top), ("b", below)])
    assert [page.place for page in store.pages.scan(harvest)] == [top, below, None]
    only = LogicalDocument(url="a", title="A", parent=None, pages=2)
    assert list(store.pages.documents(harvest)) == [only]


def test_previous_is_the_newest_content_of_the_same_site(store):
    def harvest_with(site, start, content):
        harvest = store.harvests.begin(Job(site=site, start=start))
        store.pages.put(harvest, [StoredPage(url=HOME, content_hash=content)])
        store.sources.put_sheets(harvest, [StoredSheet(url="css", content_hash=content)])
        return harvest

    for number, (site, content) in enumerate([("a", "1"), ("a", "2"), ("a", None), ("b", "3")]):
        harvest_with(site, f"/{number}", content)
    tonight = harvest_with("a", "/", "4")
    assert store.pages.previous(tonight, [HOME, "unknown"])[HOME].content_hash == "2"
    assert store.sources.previous_sheet(tonight, "css").content_hash == "2"
    assert store.sources.sheet(tonight, "css").content_hash == "4"


def test_things_larger_than_a_document_are_kept_and_dropped(store):
    harvest = store.harvests.begin(JOB)
    noise = random.Random(1).randbytes(17 << 20)
    store.sources.put({"large": noise, "empty": b""})
    store.pages.put(harvest, [StoredPage(url=HOME, summary=noise)])
    store.pages.arrange(harvest, [(HOME, Place(parent=None, document=HOME))])
    assert store.sources.get("large") == store.pages.get(harvest, HOME).summary == noise
    assert (store.sources.get("empty"), store.sources.get("unknown")) == (b"", None)


def test_parts_go_with_their_rows(mongo_uri):
    with open_store(mongo_uri) as store, MongoClient(mongo_uri) as client:
        store._backend.put(SOURCES, [{"_id": key, "content": bytes(13 << 20)} for key in "ab"])
        store._backend.delete(SOURCES, {"_id": "a"})
        assert client.logicaldoc.parts.distinct("owner") == ["b"]


def test_odd_values_come_back_as_they_were(store):
    fields = {
        "price": "0.10",
        "price_max": "1" + "0" * 40 + ".1",
        "net_price": "1000",
        "rating": 4.5,
    }
    odd = product("odd", {"$a.b": "x\0y"}, name="'; DROP TABLE records; --", **fields)
    night(store, {"all": [odd]})
    [record] = by_name(store).values()
    assert odd["fields"].items() <= record["fields"].items()
    assert record["attributes"] == [{"name": "$a.b", "value": "x\0y"}]


def test_values_that_no_database_takes_cost_no_harvest(store):
    shop = {"all": [product("odd", name="half \ud800", stock_quantity=10**30)]}
    night(store, shop)
    assert int(by_name(store)["half \ufffd"]["fields"]["stock_quantity"]) == 10**30
    assert night(store, shop).counts["changed"] == 0


def test_mongodb_has_typed_money_and_times_and_the_indexes(mongo_uri):
    variants = [{"options": [], "price": "7.250"}]
    with open_store(mongo_uri) as store:
        night(store, {"all": [product("kettle", price="55.00", sku="007", variants=variants)]})
    with MongoClient(mongo_uri) as client:
        database = client.logicaldoc
        record = database.records.find_one({"fields.price": {"$gt": 50}})
        assert record["fields"]["price"] == Decimal128("55.00")
        assert record["fields"]["variants"][0]["price"] == Decimal128("7.250")
        assert record["fields"]["sku"] == "007"
        assert isinstance(record["first_seen"], datetime)
        assert database.changes.find_one()["after"]["price"] == Decimal128("55.00")
        assert "seq_1" in database.changes.index_information()


def sizes(store):
    counts = {one.name: store._backend.count(one, {}) for one in COLLECTIONS}
    return {name: count for name, count in counts.items() if name != "changes"}


def test_the_store_stops_growing_but_history_stays(store):
    policy, seen = Policy(keep_pages=2, keep_harvests=3), []
    for number in range(6):
        last = night(store, {"all": goods(5, price=f"10.0{number}")}, policy=policy)
        seen.append(sizes(store))
    assert seen[2] == seen[5]
    assert (seen[5]["harvests"], seen[5]["pages"]) == (3, 14)
    assert all(store.sources.get(page.content_hash) for page in store.pages.scan(last))
    history = store.changes.find(record=by_name(store)["Item-0"]["_id"])
    assert [change["after"]["price"] for change in history] == [f"10.0{n}" for n in range(6)]


def test_pruning_spares_the_last_good_harvest_and_other_jobs(store):
    policy = Policy(keep_pages=1, keep_harvests=1)
    other = night(store, {"all": goods(5)}, only="all", policy=policy)
    good = night(store, {"all": goods(5)}, policy=policy)
    held = [night(store, {"all": []}, policy=policy) for _ in range(3)]
    kept = {row["harvest"] for row in store._backend.scan(PAGES, {})}
    assert kept == {one.id for one in store.harvests.find()} == {other.id, good.id, held[-1].id}
