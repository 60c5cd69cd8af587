"""A store that cannot be used is refused in one sentence, and left as it was."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from pymongo import MongoClient

from crawler.errors import StoreError, UsageError
from crawler.redaction import redact
from crawler.store import open_store
from tests.support.harvesting import goods, night
from tests.support.nights import Nights
from tests.support.server import serve
from tests.support.services import free_port
from tests.support.shop import Shop


def sqlite_file(path, statement):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statement)


def newer(path):
    open_store(path).close()
    sqlite_file(path, "PRAGMA user_version = 99")


@pytest.mark.parametrize("create", [True, False])
@pytest.mark.parametrize(
    ("make", "said"),
    [
        (newer, "has format 99, newer than"),
        (lambda path: sqlite_file(path, "CREATE TABLE records (a)"), "not a logicaldoc store"),
        (lambda path: path.write_text("name,price\n" * 99), "not a logicaldoc store"),
        (lambda path: path.write_text("x"), "not a logicaldoc store"),
    ],
)
def test_a_newer_or_foreign_file_is_left_untouched(tmp_path, make, said, create):
    path = tmp_path / "store.db"
    make(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=said):
        open_store(path, create=create)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    ("collection", "document", "said"),
    [
        ("meta", {"_id": "logicaldoc", "format": 99}, "has format 99, newer than"),
        ("records", {"_id": 1, "artist": "Nobody"}, "its collection records holds other data"),
    ],
)
def test_a_newer_or_foreign_database_is_left_untouched(mongo_uri, collection, document, said):
    with MongoClient(mongo_uri) as client:
        client.theirs[collection].insert_one(document)
        with pytest.raises(StoreError, match=said):
            open_store(mongo_uri, "theirs")
        assert client.theirs.list_collection_names() == [collection]
        assert list(client.theirs[collection].find()) == [document]


def test_a_database_may_hold_other_collections_too(mongo_uri):
    with MongoClient(mongo_uri) as client:
        client.shop.orders.insert_one({"_id": 1})
        with open_store(mongo_uri, "shop") as store:
            night(store, {"all": goods(2)})
        assert client.shop.orders.count_documents({}) == 1
        assert client.shop.records.count_documents({}) == 2


def test_reading_makes_no_store(location, tmp_path):
    for _ in range(2):
        with pytest.raises(StoreError, match="There is no store at"):
            open_store(location, create=False)
    assert not list(tmp_path.iterdir())


def test_sqlite_is_given_its_options_by_name(tmp_path, monkeypatch):
    """Python 3.15 takes them in no other way."""
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda database, **named: connect(database, **named))
    with open_store(tmp_path / "store.db") as store:
        assert night(store, {"all": goods(2)}).outcome == "complete"


def test_a_path_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(StoreError, match="cannot be written: there is no folder"):
        open_store(tmp_path / "missing" / "store.db")
    with pytest.raises(StoreError, match="is a folder"):
        open_store(tmp_path)


def test_a_read_only_store_is_read_but_not_harvested_into(tmp_path, monkeypatch):
    with open_store(tmp_path / "store.db") as store:
        night(store, {"all": goods(2)})
    # File modes do not bind root, who may be running the tests.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(StoreError, match="permission denied"):
        open_store(tmp_path / "store.db")
    with open_store(tmp_path / "store.db", create=False) as store:
        assert len(list(store.records.of_site("shop"))) == 2
        assert len(list(tmp_path.iterdir())) == 1


def test_processes_that_start_together_make_one_store(location):
    def first_harvest(site):
        with open_store(location) as store:
            return night(store, {"all": goods(30)}, site=site).outcome

    with ThreadPoolExecutor() as threads:
        assert set(threads.map(first_harvest, "abcd")) == {"complete"}
    with open_store(location) as store:
        assert [change["seq"] for change in store.changes.find()] == list(range(1, 121))


def test_an_unreachable_mongodb_is_named_without_its_password():
    uri = f"mongodb://me:secret@127.0.0.1:{free_port()}/?serverSelectionTimeoutMS=100"
    with pytest.raises(StoreError, match=r"me:\*\*\*@127.* cannot be reached: .*refused\.$"):
        open_store(uri)


@pytest.mark.parametrize("password", ["secret", "se@cret", "se/cret", "se cret", "se%cret", "se?x"])
def test_no_error_shows_a_password(mongo_uri, password):
    with pytest.raises((StoreError, UsageError)) as raised:
        open_store(mongo_uri.replace("//", f"//me:{password}@"))
    assert "me:***@127.0.0.1" in str(raised.value)
    assert "cret" not in str(raised.value)


def test_another_kind_of_uri_is_wrong_usage():
    with pytest.raises(UsageError, match=r"postgres://me:\*\*\*@db/x' is neither"):
        open_store("postgres://me:secret@db/x")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("at redis://:secret@host:1/0 now", "at redis://:***@host:1/0 now"),
        ("https://me:se@cret@host/a@b", "https://me:***@host/a@b"),
        (
            "mongodb://h/?tlsCertificateKeyFilePassword=x&w=1",
            "mongodb://h/?tlsCertificateKeyFilePassword=***&w=1",
        ),
        (
            "http://h/?api_key=k&key=tea&access_token=t",
            "http://h/?api_key=***&key=tea&access_token=***",
        ),
        ("http://host:8080/team/@ann", "http://host:8080/team/@ann"),
        ("write to ann@host: soon", "write to ann@host: soon"),
    ],
)
def test_redaction(text, shown):
    assert redact(text) == shown


@pytest.mark.parametrize("address", ["127.0.0.1:1", "me:secret@localhost:27017/shop", "[::1]:1"])
def test_a_servers_address_without_its_scheme_makes_no_file(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError, match="looks like a server: write mongodb://") as refusal:
        open_store(address)
    assert "secret" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


def test_a_uri_names_its_database_unless_the_setting_does(mongo_uri):
    server = mongo_uri.rstrip("/")
    for path, named in (("admin", None), ("staging", None), ("live?w=1", None), ("live", "other")):
        open_store(f"{server}/{path}", named).close()
    with MongoClient(mongo_uri) as client:
        assert {"logicaldoc", "staging", "live", "other"} <= set(client.list_database_names())


def test_harvests_into_two_databases_of_one_server_stay_apart(mongo_uri, tmp_path):
    with serve(Shop(2, trade=False)) as server:
        for name in ("staging", "live"):
            Nights(server, f"{mongo_uri}/{name}", tmp_path).harvest(site=name)
    with MongoClient(mongo_uri) as client:
        for name in ("staging", "live"):
            assert client[name].records.distinct("site") == [name]


def test_a_store_of_format_1_is_not_passed_over_for_the_uris_database(mongo_uri):
    uri = f"{mongo_uri.rstrip('/')}/live"
    with MongoClient(mongo_uri) as client:
        client.logicaldoc.meta.insert_one({"_id": "logicaldoc", "format": 1})
    open_store(uri, "logicaldoc").close()
    with pytest.raises(StoreError, match="set MONGO_DATABASE=logicaldoc to open that"):
        open_store(uri)
    open_store(uri, "live").close()
    open_store(uri).close()


def test_writes_that_nobody_acknowledges_are_refused(mongo_uri):
    with pytest.raises(UsageError, match="take w=0 out"):
        open_store(f"{mongo_uri.rstrip('/')}/?w=0")
