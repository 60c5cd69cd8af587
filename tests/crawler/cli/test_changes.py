"""`logicaldoc changes`, `history` and `harvests`, and the example consumer."""

import os
import sqlite3
import sys
from contextlib import closing

from click.testing import CliRunner

from crawler.cli import COMMANDS, main
from crawler.store import open_store
from tests.support.asking import lines, run
from tests.support.commands import ROOT, TOOLS, Running
from tests.support.harvesting import LOST, Walk, begin, by_name, goods, night, product


def kinds(location, *words):
    return [(one["site"], one["change"]) for one in lines(location, "changes", *words)]


def test_changes_are_of_each_sites_last_harvest_or_since_a_time_or_a_number(store, location):
    first = night(store, {"all": goods(1)})
    night(store, {"all": goods(1)}, site="tools")
    between = night(store, {"all": goods(1)}).finished.isoformat()
    night(store, {"all": goods(1, price="9.00")})
    assert kinds(location) == [("shop", "changed"), ("tools", "new")]
    assert kinds(location, "--site", "tools") == [("tools", "new")]
    assert kinds(location, "--harvest", first.id) == [("shop", "new")]
    assert kinds(location, "--since", between) == [("shop", "changed")]
    assert kinds(location, "--after", "1") == [("tools", "new"), ("shop", "changed")]
    assert len(kinds(location, "--since", f"{first.started:%Y-%m-%d}")) == 3
    assert "price: 10.00 → 9.00" in run(location, "changes", "--format", "table").stdout


def test_history_gives_the_values_after_each_change(store, location):
    for kettle in ([product("k", brand="Boil")], [product("k", price="9.00")], [], [product("k")]):
        night(store, {"all": kettle + goods(2)})
    steps = lines(location, "history", by_name(store)["K"]["_id"])
    assert [(s["change"], s["fields"]["price"], s["fields"].get("brand")) for s in steps] == [
        ("new", "10.00", "Boil"),
        ("changed", "9.00", None),
        ("gone", "9.00", None),
        ("back", "10.00", None),
    ]


def test_an_unknown_record_or_a_bad_time_is_wrong_usage(store, location):
    for words in (["history", "nope"], ["changes", "--since", "nope"]):
        result = run(location, *words)
        assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
        assert "'nope'" in result.stderr


def test_harvests_show_outcomes_and_the_workers_of_a_running_one(store, location):
    night(store, {"all": goods(2), "gifts": LOST})
    with open_store(location) as worker:
        worker.workers.report({"queued": 7})
        begin(worker, Walk({"all": goods(3)}))
        partial, running = lines(location, "harvests")
        assert f"worker {os.getpid()} on" in run(location, "harvests", "--format", "table").stdout
    assert (partial["outcome"], partial["status"], partial["counts"]["records"]) == (
        "partial",
        3,
        2,
    )
    assert partial["lost"][0]["cause"] == "HTTP 500"
    assert (running["state"], running["counts"]["pages"]) == ("running", 5)
    assert [worker["progress"] for worker in running["workers"]] == [{"queued": 7}]
    assert lines(location, "harvests")[-1]["state"] == "interrupted"


def test_a_held_harvest_shows_no_changes_until_it_is_accepted(store, location):
    night(store, {"all": goods(6)})
    held = night(store, {"all": goods(1)})
    assert kinds(location) == []
    assert run(location, "harvests", "accept", held.id).stdout.endswith("1 record; 5 gone.\n")
    assert kinds(location) == [("shop", "gone")] * 5
    assert run(location, "harvests", "accept", held.id).exit_code == 2


def test_the_example_consumer_keeps_in_step(store, location, tmp_path):
    def poll():
        command = [sys.executable, ROOT / "examples/consumer.py", location, tmp_path / "mine.db"]
        with Running(command, env={"PATH": str(TOOLS)}) as running:
            applied = running.wait().stdout.splitlines()
        with closing(sqlite3.connect(tmp_path / "mine.db")) as database:
            return len(applied), dict(database.execute("SELECT name, price FROM prices"))

    night(store, {"all": goods(3)})
    assert poll() == (3, {"Item-0": "10.00", "Item-1": "10.00", "Item-2": "10.00"})
    night(store, {"all": goods(2, price="9.00")})
    night(store, {"all": [product("item-0", price="9.00"), product("item-1", price=None)]})
    assert poll() == (4, {"Item-0": "9.00", "Item-1": None})


def test_help_lists_every_command_and_each_has_help_of_its_own():
    listed = CliRunner().invoke(main, ["--help"]).stdout
    for name in COMMANDS:
        assert f"\n  {name} " in listed
        assert f" {name} [OPTIONS]" in CliRunner().invoke(main, [name, "--help"]).stdout
