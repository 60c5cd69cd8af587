"""Publishing survives death at any write, a restart of MongoDB, and a full disk."""

import itertools
import threading
from contextlib import nullcontext

import pytest
from pymongo import MongoClient

from crawler.errors import StoreError
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import accept, publish
from crawler.store import Store, is_mongo, open_store
from crawler.store.layout import COLLECTIONS, LOCKS, WORKERS
from crawler.store.models import Job
from extraction.schemas import load_schema
from tests.support.harvesting import SITE, Walk, begin, by_name, changes_of, goods, night, product
from tests.support.services import Mongo

WRITES = ("put", "add", "patch", "update", "delete")
FIRST = {"all": goods(10)}
SECOND = {"all": [*goods(3, price="11.00"), *goods(8)[3:], product("kettle")]}
OUT_OF_DISK_SPACE = 14031
POLICY = Policy(keep_pages=1)


class Death(BaseException):
    pass


class Mortal:
    """A backend that dies halfway through its nth write, and then writes nothing ever again."""

    def __init__(self, backend, lives):
        self._backend, self._lives = backend, lives

    def __getattr__(self, name):
        method = getattr(self._backend, name)

        def write(collection, what, *rest):
            if collection not in (WORKERS, LOCKS):
                self._lives -= 1
                if self._lives == -1 and isinstance(what, list):
                    method(collection, what[: len(what) // 2])
                if self._lives < 0:
                    raise Death
            return method(collection, what, *rest)

        return write if name in WRITES else method


def published(store):
    """The records and the changes, less their times and harvests."""
    timeless = {"first_seen": None, "last_seen": None, "at": None, "harvest": None}
    records = [*store.records.of_site("shop"), *store.records.of_site("shop", "gone")]
    return [row | timeless for row in (*records, *store.changes.find())]


def finish(store, walk):
    harvest = store.harvests.begin(Job(site=SITE, start=walk.start))
    return publish(store, harvest, walk.records, [load_schema("product")], POLICY)


def deaths(store, prepare, act):
    """For each write of `act`: a store left by a process that died there."""
    for lives in itertools.count():
        for collection in COLLECTIONS:
            store._backend.delete(collection, {})
        earlier = Store(store._backend)
        prepared = prepare(earlier)
        earlier.workers.leave()
        dying = Store(Mortal(store._backend, lives))
        try:
            act(dying, prepared)
            assert lives > 5
            return
        except Death:
            pass
        finally:
            dying.workers.leave()
        yield prepared


def test_the_same_command_completes_a_harvest_that_died_at_any_write(store):
    night(store, FIRST), night(store, SECOND)
    undisturbed = published(store)

    def prepare(earlier):
        night(earlier, FIRST)
        return begin(earlier, Walk(SECOND))

    for _ in deaths(store, prepare, lambda dying, _: finish(dying, Walk(SECOND))):
        again = Store(store._backend)
        assert night(again, SECOND, policy=POLICY).outcome == "complete"
        assert published(store) == undisturbed
        again.workers.leave()


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_death_leaves_the_old_records_or_is_completed_by_any_later_harvest(store):
    night(store, FIRST)
    old = published(store)
    night(store, SECOND)
    new = published(store)

    def prepare(earlier):
        night(earlier, FIRST)
        return begin(earlier, Walk(SECOND))

    for harvest in deaths(store, prepare, lambda dying, _: finish(dying, Walk(SECOND))):
        committed = store.harvests.get(harvest.id).state != "running"
        later = Store(store._backend)
        night(later, {"empty": []}, only="empty")
        assert published(store) == (new if committed else old)
        later.workers.leave()


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_accepting_can_be_repeated_after_a_death(store):
    def prepare(earlier):
        night(earlier, FIRST)
        return night(earlier, {"all": [*goods(2), product("kettle")]})

    for held in deaths(store, prepare, lambda dying, held: accept(dying, held, POLICY)):
        if (left := store.harvests.get(held.id)).state != "published":
            accept(store, left, POLICY)
        assert sorted(by_name(store)) == ["Item-0", "Item-1", "Kettle"]
        assert len(list(store.changes.find(harvest=held.id))) == 9


def test_a_crash_of_mongodb_is_ridden_out():
    with Mongo() as mongo, open_store(mongo.url) as store:
        walk = Walk(FIRST)
        begin(store, walk)
        mongo.stop(kill=True)
        restart = threading.Thread(target=mongo.start)
        restart.start()
        harvest = publish(
            store, next(store.harvests.find()), walk.records, [load_schema("product")], POLICY
        )
        restart.join()
        assert (harvest.outcome, harvest.counts["pages"], len(by_name(store))) == (
            "complete",
            12,
            10,
        )


def test_a_mongodb_whose_disk_is_full_or_that_stays_away_is_one_sentence():
    with (
        Mongo("--setParameter", "enableTestCommands=1") as mongo,
        MongoClient(mongo.url) as client,
        open_store(mongo.url, patience=0.1) as store,
    ):
        night(store, FIRST)
        full = {
            "failCommands": ["insert"],
            "namespace": "logicaldoc.changes",
            "errorCode": OUT_OF_DISK_SPACE,
        }
        client.admin.command("configureFailPoint", "failCommand", mode="alwaysOn", data=full)
        with pytest.raises(StoreError, match=r"^MongoDB at .* cannot be used: [^\n]*\.$"):
            night(store, SECOND)
        client.admin.command("configureFailPoint", "failCommand", mode="off")
        # As a new process would, it lets go of the harvest first.
        store.workers.enter()
        assert len(changes_of(store, night(store, SECOND))) == 6
        client.close()
        mongo.stop(kill=True)
        with pytest.raises(StoreError, match=r"^MongoDB at .* cannot be reached: [^\n]*\.$"):
            night(store, FIRST)


@pytest.mark.parametrize("spare_pages", [0, 60, 120, 200])
def test_a_full_disk_leaves_the_store_whole_and_the_harvest_resumable(tmp_path, spare_pages):
    larger = {"all": goods(400)}
    with open_store(tmp_path / "store.db") as store:
        night(store, FIRST)
        connection = store._backend._connection
        [(pages,)] = connection.execute("PRAGMA page_count")
        connection.execute(f"PRAGMA max_page_count = {pages + spare_pages}")
        with pytest.raises(StoreError, match="cannot be written: database or disk is full"):
            night(store, larger)
    with open_store(tmp_path / "store.db") as store:
        assert list(store._backend._connection.execute("PRAGMA integrity_check")) == [("ok",)]
        assert len(by_name(store)) in (10, 400)
        assert night(store, larger).counts["new"] == 390
        assert (len(by_name(store)), len(list(store.harvests.find()))) == (400, 2)


def test_an_export_is_of_one_night_or_fails(store, location):
    night(store, FIRST)
    overtaken = pytest.raises(StoreError, match="would mix two nights")
    with (
        overtaken if is_mongo(location) else nullcontext(),
        open_store(location) as reader,
        reader.publications.steady([SITE]),
    ):
        before = by_name(reader)
        night(store, SECOND)
        assert is_mongo(location) or by_name(reader) == before
