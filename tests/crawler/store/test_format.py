"""A store of format 1 opens in every release. The saved ones are never made again.

They hold three nights: a kettle at 55.00 and a pan; the kettle alone at 49.00; nothing, held.
"""

import itertools
import sqlite3
from contextlib import closing

import pytest
from pymongo import MongoClient

from crawler.harvest.policy import Policy
from crawler.harvest.publishing import accept
from crawler.store import open_store
from crawler.store.backends.mongo import UNAUTHORIZED, MongoBackend
from crawler.store.layout import COLLECTIONS
from tests.support.harvesting import HOST, by_name, changes_of, night, product
from tests.support.released import SAVED, restore
from tests.support.services import Mongo


@pytest.fixture
def saved(location):
    restore(location, "sqlite.sql", "mongo.jsonl")
    with open_store(location) as store:
        yield store


def test_no_column_has_gone():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((SAVED / "sqlite.sql").read_text())
        query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        saved = set(database.execute(query))
    assert saved <= {(one.name, column) for one in COLLECTIONS for column in one.columns}


def test_its_records_changes_and_pages_are_read(saved):
    held, second, _ = saved.harvests.find()
    assert (held.outcome, second.outcome) == ("drift", "complete")
    assert by_name(saved)["Kettle"]["fields"]["price"] == "49.00"
    assert changes_of(saved, second) == [("changed", "Kettle"), ("gone", "Pan")]
    listing = saved.pages.get(second, f"{HOST}/all/")
    assert [want.url for want in listing.wants] == [f"{HOST}/p/kettle"]
    assert saved.sources.get(listing.content_hash).startswith(b"/all/")


def test_a_harvest_into_it_knows_its_records_and_their_job(saved):
    assert changes_of(saved, night(saved, {"other": [product("pan")]})) == [
        ("back", "Pan"),
        ("gone", "Kettle"),
    ]


def test_its_held_harvest_is_accepted(saved):
    assert changes_of(saved, accept(saved, next(saved.harvests.find()), Policy())) == [
        ("gone", "Kettle")
    ]


def test_a_migration_that_died_at_any_write_is_completed(mongo_uri, monkeypatch):
    def rows():
        with open_store(mongo_uri) as store:
            return [list(store._backend.scan(one, {})) for one in COLLECTIONS]

    def dying(*arguments):
        if next(writes) == lives:
            raise KeyboardInterrupt
        update(*arguments)

    restore(mongo_uri, "", "mongo.jsonl")
    whole, update = rows(), MongoBackend.update
    for lives in range(8):
        with MongoClient(mongo_uri) as client:
            for name in client.logicaldoc.list_collection_names():
                client.logicaldoc[name].delete_many({})
        restore(mongo_uri, "", "mongo.jsonl")
        writes = itertools.count()
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(MongoBackend, "update", dying)
            open_store(mongo_uri)
        assert rows() == whole, lives


def test_a_mongodb_user_who_may_only_read_gets_it_as_it_is():
    with Mongo("--setParameter", "enableTestCommands=1") as mongo, MongoClient(mongo.url) as client:
        restore(mongo.url, "", "mongo.jsonl")
        refusal = {"failCommands": ["update", "insert"], "errorCode": UNAUTHORIZED}
        client.admin.command("configureFailPoint", "failCommand", mode="alwaysOn", data=refusal)
        with open_store(mongo.url, create=False) as store:
            assert [one.state for one in store.harvests.find()] == ["held", *["published"] * 2]
            assert by_name(store)["Kettle"]["fields"]["price"] == "49.00"
            assert len(list(store.changes.find(cause="site"))) == 4
        assert client.logicaldoc.meta.find_one()["format"] == 1
