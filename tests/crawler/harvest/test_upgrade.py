"""An upgrade is not news. The store is one that release 0.1.0 crawled, from the demo shop.

As the site "shop" it has two whole nights, in which a price rose and a product went, and then the
kettles alone, one of them dearer. As "own" it has the kettles, read by a file `mine.toml`.
"""

import pytest

from crawler.store import open_store
from crawler.store.layout import PAGES, RECORDS
from tests.support.nights import Nights, on_sqlite
from tests.support.released import on_the_port, restore

KETTLES = "/kitchen/kettles/"
MINE = 'extends = "product"\n[overrides."127.0.0.1"]\ndescription.css = ".story"\n'


def newest_pages(store, origin):
    pages = {}
    for harvest in reversed(list(store.harvests.find())):
        for page in (*store.pages.scan(harvest), *store.sources.sheets(harvest)):
            pages[page.url.removeprefix(origin)] = store.sources.get(page.content_hash)
    return pages


@pytest.fixture
def nights(location, tmp_path):
    """The shop is served as the release last saw it."""
    restore(location, "crawled.sql.gz", "crawled.jsonl.gz")
    with on_the_port() as server, open_store(location) as store:
        server.pages = newest_pages(store, server.url.removesuffix("/"))
        yield Nights(server, location, tmp_path)


def lasting(nights):
    records = [*nights.read("export"), *nights.read("export", "--gone")]
    return {
        one["_id"]: (one["status"], one["first_seen"], one["fields"]["price"]) for one in records
    }


def misread(nights, code, **fields):
    """As if the release had read these values where today's reader finds others."""
    with open_store(nights.location) as store:
        record = nights.records("--site", "shop")[code]
        store._backend.patch(RECORDS, [{"_id": record["_id"], "fields": record["fields"] | fields}])
    return record["_id"]


def test_ids_and_history_stay_and_the_site_has_changed_nothing(nights):
    before, history = lasting(nights), nights.read("changes", "--after", 0)
    assert (len(before), {one["cause"] for one in history}) == (14, {"site"})
    renamed = misread(nights, "KT-1002", name="Add to basket", sku="Product code")
    assert nights.harvest().status == 0
    assert lasting(nights) == before
    changes = nights.read("changes", "--after", 0)
    assert changes[: len(history)] == history
    assert {one["cause"] for one in changes[len(history) :]} == {"reading"}
    assert nights.changes()[renamed]["after"]["sku"] == "KT-1002"
    assert (nights.harvest().status, nights.changes()) == (0, {})


def test_what_the_site_changed_on_the_night_of_an_upgrade_is_told_apart(nights):
    record = nights.records("--site", "shop")["LT-1001"]
    price, pages = record["fields"]["price"], nights.server.pages
    misread(nights, "LT-1001", price="1.00")
    for target, page in pages.items():
        pages[target] = page.replace(f"£{price}".encode(), "£99.50".encode())
    nights.harvest()
    *_, reading, site = nights.read("history", record["_id"])
    steps = [
        (one["cause"], one["before"]["price"], one["after"]["price"]) for one in (reading, site)
    ]
    assert steps == [("reading", "1.00", price), ("site", price, "99.50")]
    assert site["fields"] == nights.records("--site", "shop")["LT-1001"]["fields"]


@on_sqlite
def test_pages_that_the_release_never_came_to_are_no_news_of_the_site(nights):
    rows = [one for one in nights.read("export") if one["url"].endswith("/trade/")]
    with open_store(nights.location) as store:
        store._backend.delete(RECORDS, {"_id": {"$in": [one["_id"] for one in rows]}})
        for missed in ("/trade/", "/p/alder-stovetop-kettle/specifications"):
            store._backend.delete(PAGES, {"url": nights.server.url_of(missed)})
    misread(nights, "KT-1001", color="none")
    nights.harvest()
    changes = nights.changes().values()
    assert sum(one["change"] == "new" for one in changes) == len(rows) == 6
    assert {one["cause"] for one in changes} == {"reading"}


def test_its_pages_are_read_from_their_sources_and_in_their_order(nights):
    before, newest = lasting(nights), nights.read("changes", "--after", 0)[-1]["seq"]
    assert nights.run("tree", nights.server.url_of(KETTLES), "--site", "shop").status == 0
    assert nights.run("reextract", "--site", "shop").status == 0
    assert (lasting(nights), nights.server.requests) == (before, [])
    assert all(one["cause"] == "reading" for one in nights.read("changes", "--after", newest))


def test_records_under_the_name_of_an_overrides_file_keep_their_ids(nights, tmp_path):
    (tmp_path / "mine.toml").write_text(MINE)
    before = nights.records("--site", "own")
    assert {one["schema"] for one in before.values()} == {"mine"}
    assert nights.harvest(KETTLES, site="own", schema=tmp_path / "mine.toml").status == 0
    after = nights.read("export", "--site", "own")
    assert [(one["_id"], one["schema"]) for one in after] == [
        (one["_id"], "product") for one in before.values()
    ]


@on_sqlite
def test_a_file_that_may_only_be_read_is_read_and_left(location, tmp_path, monkeypatch):
    restore(location, "crawled.sql.gz", "crawled.jsonl.gz")
    before = (tmp_path / "store.db").read_bytes()
    # File modes do not bind root, who may be running the tests.
    monkeypatch.setattr("os.access", lambda *_: False)
    with open_store(location, create=False) as store:
        assert len(list(store.records.of_site("shop"))) == 11
    assert (tmp_path / "store.db").read_bytes() == before
