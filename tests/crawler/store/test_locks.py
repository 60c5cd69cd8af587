"""Who may begin, resume or join a harvest."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from crawler.errors import HarvestError, StoreError, UsageError
from crawler.store import open_store
from crawler.store.layout import WORKERS
from crawler.store.models import Job, now
from crawler.store.workers import LEASE
from tests.support.commands import environment

JOB = Job(
    site="shop", start="https://shop.example/", arguments={"max_pages": 5, "schemas_as": ("a",)}
)
HOLDER = f"""
import sys
from crawler.store import open_store
from crawler.store.models import Job
store = open_store(sys.argv[1])
harvest = store.harvests.begin({JOB!r})
store.workers.acquire("finish")
print(harvest.id, flush=True)
input()
"""


@pytest.fixture
def other(store, location):
    with open_store(location) as opened:
        yield opened


def test_a_live_process_holds_its_harvest_and_a_killed_one_nothing(store, location):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER, location], env=environment(), **pipes
    ) as holder:
        held = holder.stdout.readline().strip()
        with pytest.raises(HarvestError, match=f"already running: process {holder.pid} on "):
            store.harvests.begin(replace(JOB, arguments={"max_pages": 9}))
        assert not store.workers.acquire("finish")
        holder.kill()
        # Dead but not yet reaped, as under a parent that has not looked.
        os.waitid(os.P_PID, holder.pid, os.WEXITED | os.WNOWAIT)
        assert store.harvests.begin(JOB).id == held
        assert store.workers.acquire("finish")


def test_a_reused_pid_holds_nothing(store, other):
    assert other.workers.acquire("finish")
    other.workers._leaving.set()
    store._backend.update(WORKERS, {}, {"born": "1"})
    assert store.workers.acquire("finish")


def test_another_machine_holds_a_lock_until_its_lease_ends(store, other):
    assert other.workers.acquire("finish")
    other.workers._leaving.set()
    store._backend.update(WORKERS, {}, {"machine": "elsewhere"})
    assert not store.workers.acquire("finish")
    store._backend.update(WORKERS, {"_id": other.workers.id}, {"beat": now() - LEASE})
    assert store.workers.acquire("finish")
    with pytest.raises(StoreError, match="another took over"):
        other.workers.confirm("finish")


def test_a_second_start_watches_a_holder_on_another_machine(store, other, monkeypatch):
    held = other.harvests.begin(JOB)
    other.workers._me = replace(other.workers._me, machine="elsewhere")
    other.workers._beat()
    with pytest.raises(HarvestError, match="already running"):
        store.harvests.begin(JOB)
    other.workers._leaving.set()
    monkeypatch.setattr("crawler.store.workers.LEASE", timedelta(seconds=1))
    assert store.harvests.begin(JOB).id == held.id


def test_other_jobs_of_the_site_may_run_at_the_same_time(store, other):
    garden = other.harvests.begin(replace(JOB, start="https://shop.example/garden/"))
    assert store.harvests.begin(JOB).id != garden.id


@pytest.mark.parametrize(
    ("job", "within", "resumed"),
    [
        (JOB, timedelta(hours=1), True),
        (JOB, timedelta(0), False),
        (replace(JOB, arguments={"max_pages": 9}), timedelta(hours=1), False),
    ],
)
def test_an_interrupted_harvest_is_resumed_if_recent_and_alike(
    store, location, job, within, resumed
):
    with open_store(location) as earlier:
        interrupted = earlier.harvests.begin(JOB)
    assert (store.harvests.begin(job, resume_within=within).id == interrupted.id) == resumed
    assert store.harvests.get(interrupted.id).state == ("running" if resumed else "abandoned")


def test_workers_share_a_named_harvest_if_they_agree(store, other):
    shared = other.harvests.begin(JOB, name="night", shared=True)
    with pytest.raises(UsageError, match="differs in start"):
        store.harvests.begin(replace(JOB, start="https://b.example/"), name="night", shared=True)
    with pytest.raises(HarvestError, match="already running"):
        store.harvests.begin(JOB, name="day", shared=True)
    assert store.harvests.begin(JOB, name="night", shared=True).id == shared.id
    assert {w.id for w in store.workers.live(shared.id)} == {other.workers.id, store.workers.id}


def test_a_password_in_the_start_url_is_not_stored(store):
    harvest = store.harvests.begin(replace(JOB, start="https://me:secret@shop.example/"))
    assert "secret" not in repr(store.harvests.get(harvest.id))
