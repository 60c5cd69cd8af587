"""A private database on the local disk, for sorting and joining more than memory should hold."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from crawler.errors import StoreError


@contextmanager
def scratch_database(tables: str = "") -> Iterator[sqlite3.Connection]:
    """Its file has no name, so not even a killed process leaves it behind."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            database.executescript(f"PRAGMA journal_mode = OFF; {tables}")
            yield database
    except sqlite3.OperationalError as error:
        raise StoreError(f"The folder for temporary files cannot be written: {error}.") from error
