"""A store of format 1 opens in every release. The saved ones are never made again.

They hold three nights: a kettle at 55.00 and a pan; the kettle alone at 49.00; nothing, held.
"""

import sqlite3
from contextlib import closing

import pytest

from crawler.harvest.policy import Policy
from crawler.harvest.publishing import accept
from crawler.store import open_store
from crawler.store.layout import COLLECTIONS
from tests.support.harvesting import HOST, by_name, changes_of, night, product
from tests.support.released import SAVED, restore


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
