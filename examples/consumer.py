"""Keeps a price list of your own in step with a store, by polling for its changes.

    python examples/consumer.py STORE prices.db

Run it as often as you like, also while a harvest is publishing. It saves its place in the same
transaction as the prices, so a run that is killed misses no change and applies none twice.
"""

import json
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from typing import Any

TABLES = """
CREATE TABLE IF NOT EXISTS prices (id TEXT PRIMARY KEY, name TEXT, price TEXT, currency TEXT);
CREATE TABLE IF NOT EXISTS place AS SELECT 0 AS seq;
"""
COLUMNS = ("name", "price", "currency")


def changes_after(store: str, seq: int) -> Iterator[dict[str, Any]]:
    command = ["logicaldoc", "changes", "--store", store, "--after", str(seq), "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        yield from map(json.loads, process.stdout or ())
    if process.returncode:
        sys.exit(process.returncode)


def apply(database: sqlite3.Connection, change: dict[str, Any]) -> None:
    key = change["_id"]
    if change["change"] == "gone":
        database.execute("DELETE FROM prices WHERE id = ?", [key])
        return
    database.execute("INSERT OR IGNORE INTO prices (id) VALUES (?)", [key])
    before, after = change["before"] or {}, change["after"] or {}
    # A value that is in `before` alone is one that the record no longer has.
    for column in COLUMNS:
        if column in before or column in after:
            database.execute(
                f"UPDATE prices SET {column} = ? WHERE id = ?", [after.get(column), key]
            )


def main(store: str, target: str) -> None:
    with closing(sqlite3.connect(target)) as database, database:
        database.executescript(TABLES)
        [(seq,)] = database.execute("SELECT seq FROM place")
        for change in changes_after(store, seq):
            apply(database, change)
            database.execute("UPDATE place SET seq = ?", [change["seq"]])
            print(change["seq"], change["change"], change["_id"])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
