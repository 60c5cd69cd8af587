"""The embedded store: one table a collection, with JSON as text and times in ISO 8601."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from crawler.errors import NoStore, StoreError
from crawler.store.backends.base import Backend, Row, Where, check_format
from crawler.store.layout import COLLECTIONS, FORMAT, SEQUENCE, Collection, Kind
from crawler.store.migration import migrate
from crawler.store.views import view_of
from extraction.schemas import Schema, load_schema

APPLICATION_ID = int.from_bytes(b"ldoc")
TYPES = {"integer": "INTEGER", "flag": "INTEGER", "real": "REAL", "bytes": "BLOB"}
OPERATORS = {"$ne": "IS NOT", "$lt": "<", "$gt": ">", "$gte": ">="}
WRITERS: dict[Kind, Callable[[Any], Any]] = {
    "json": lambda value: msgspec.json.encode(value).decode(),
    "time": lambda value: value.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z",
}
READERS: dict[Kind, Callable[[Any], Any]] = {
    "json": msgspec.json.decode,
    "time": datetime.fromisoformat,
    "flag": bool,
}


class SqliteBackend(Backend):
    has_transactions = True

    def __init__(self, path: Path, *, create: bool, patience: float) -> None:
        self.location = str(path)
        self._mutex = threading.RLock()
        with self._guarded("opened"):
            _check_path(path, create)
            self._connection = sqlite3.connect(
                _uri(path),
                timeout=patience,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                self._prepare(path, create)
            except BaseException:
                self._connection.close()
                raise

    def _prepare(self, path: Path, create: bool) -> None:
        found = self._format()
        if not (found or create):
            raise NoStore(f"The store {self.location} is empty: run a harvest first.")
        if found < FORMAT and not _is_writable(path):
            self._go_on_with_a_copy()
        if create or found < FORMAT:
            with self._transaction():
                self._create()
            # Of two processes that switch at once, one is told "locked" and need not care.
            with suppress(sqlite3.OperationalError):
                self._connection.execute("PRAGMA journal_mode = WAL")
        self._connection.execute("PRAGMA synchronous = NORMAL")

    def _go_on_with_a_copy(self) -> None:
        """One that has no name, and can be migrated though the file itself may only be read."""
        copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._connection.backup(copy)
        self._connection.close()
        self._connection = copy

    def _format(self) -> int:
        """0 if nothing is in the file yet. One that holds anything but our formats is refused."""
        application, version, tables = self._connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (application or version or tables):
            return 0
        if application != APPLICATION_ID:
            raise _foreign(self.location)
        check_format(version, self.location)
        return int(version)

    def _create(self) -> None:
        execute, found = self._connection.execute, self._format()
        execute(f"PRAGMA application_id = {APPLICATION_ID}")
        execute(f"PRAGMA user_version = {FORMAT}")
        for table in COLLECTIONS:
            columns = {n: f'"{n}" {TYPES.get(k, "TEXT")}' for n, k in table.columns.items()}
            listed = ", ".join(columns.values())
            execute(f"CREATE TABLE IF NOT EXISTS {table.name} ({listed}, PRIMARY KEY (_id))")
            for (name,) in execute("SELECT name FROM pragma_table_info(?)", [table.name]):
                columns.pop(name, None)
            for column in columns.values():
                execute(f"ALTER TABLE {table.name} ADD COLUMN {column}")
            for index in table.indexes:
                name = "_".join((table.name, "by", *index))
                execute(f"CREATE INDEX IF NOT EXISTS {name} ON {table.name} ({_names(index)})")
        if found < FORMAT:
            self.describe(load_schema("product"))
        if 0 < found < FORMAT:
            migrate(self)

    def select(
        self,
        collection: Collection,
        where: Where,
        *,
        columns: Sequence[str] = (),
        order: Sequence[str] = (),
        after: Sequence[Any] = (),
        descending: bool = False,
        limit: int = 0,
    ) -> list[Row]:
        columns = columns or tuple(collection.columns)
        test, values = _test(collection, where)
        if after:
            # First, because of two lower bounds on a column SQLite seeks by the first.
            test = f"({_names(order)}) {'<' if descending else '>'} ({_marks(after)}) AND {test}"
            values = [*after, *values]
        query = f"SELECT {_names(columns)} FROM {collection.name} WHERE {test}"
        if order:
            query += " ORDER BY " + ", ".join(f'"{n}"{" DESC" * descending}' for n in order)
        with self._guarded("read"):
            found = self._connection.execute(f"{query} LIMIT {limit or -1}", values).fetchall()
        rows = [dict(zip(columns, one, strict=True)) for one in found]
        for name in columns:
            if read := READERS.get(collection.columns[name]):
                for row in rows:
                    if row[name] is not None:
                        row[name] = read(row[name])
        return rows

    def count(self, collection: Collection, where: Where) -> int:
        test, values = _test(collection, where)
        query = f"SELECT count(*) FROM {collection.name} WHERE {test}"
        with self._guarded("read"):
            return int(self._connection.execute(query, values).fetchone()[0])

    def put(self, collection: Collection, rows: Sequence[Row]) -> None:
        self._insert("REPLACE", collection, rows)

    def add(self, collection: Collection, rows: Sequence[Row]) -> None:
        self._insert("IGNORE", collection, rows)

    def _insert(self, on_conflict: str, collection: Collection, rows: Sequence[Row]) -> None:
        names = tuple(collection.columns)
        self._write(
            f"INSERT OR {on_conflict} INTO {collection.name} ({_names(names)})"
            f" VALUES ({_marks(names)})",
            _written(collection, names, rows),
        )

    def patch(self, collection: Collection, rows: Sequence[Row]) -> None:
        if rows:
            names = [name for name in rows[0] if name != "_id"]
            self._write(
                f"UPDATE {collection.name} SET ({_names(names)}) = ({_marks(names)}) WHERE _id = ?",
                _written(collection, [*names, "_id"], rows),
            )

    def update(self, collection: Collection, where: Where, values: Row) -> None:
        names = list(values)
        test, tested = _test(collection, where)
        self._write(
            f"UPDATE {collection.name} SET ({_names(names)}) = ({_marks(names)}) WHERE {test}",
            [_written(collection, names, [values])[0] + tested],
        )

    def delete(self, collection: Collection, where: Where) -> None:
        test, values = _test(collection, where)
        self._write(f"DELETE FROM {collection.name} WHERE {test}", [values])

    def describe(self, schema: Schema) -> None:
        name, query = view_of(schema)
        with self.atomically():
            self._connection.execute(f"DROP VIEW IF EXISTS {name}")
            self._connection.execute(f"CREATE VIEW {name} AS {query}")

    def advance(self) -> int:
        with self.atomically():
            [(value,)] = self._connection.execute(
                "INSERT INTO counters VALUES (?, 1)"
                " ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value",
                [SEQUENCE],
            )
        return int(value)

    @contextmanager
    def atomically(self) -> Iterator[None]:
        with self._guarded("written"), self._transaction():
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self._guarded("read"):
            self._connection.execute("BEGIN")
        try:
            yield
        finally:
            self._connection.rollback()

    def close(self) -> None:
        with self._mutex:
            self._connection.close()

    def _write(self, statement: str, rows: list[list[Any]]) -> None:
        if rows:
            with self.atomically():
                self._connection.executemany(statement, rows)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    @contextmanager
    def _guarded(self, verb: str) -> Iterator[None]:
        try:
            with self._mutex:
                yield
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_NOTADB":
                raise _foreign(self.location) from error
            cause = getattr(error, "strerror", None) or error
            raise StoreError(f"The store {self.location} cannot be {verb}: {cause}.") from error


def _check_path(path: Path, create: bool) -> None:
    if path.is_dir():
        raise StoreError(f"The store {path} is a folder, not a file.")
    # SQLite itself takes a file of a single byte for an empty database.
    if path.is_file() and path.stat().st_size == 1:
        raise _foreign(str(path))
    if not create:
        if not path.exists():
            raise NoStore(f"There is no store at {path}: run a harvest, or give --store.")
    elif not path.parent.is_dir():
        raise StoreError(f"The store {path} cannot be written: there is no folder {path.parent}.")
    elif not _is_writable(path):
        raise StoreError(f"The store {path} cannot be written: permission denied.")


def _is_writable(path: Path) -> bool:
    """SQLite keeps its log beside the file, so the folder must be writable too."""
    return os.access(path.parent, os.W_OK) and (not path.exists() or os.access(path, os.W_OK))


def _uri(path: Path) -> str:
    # A reader that may not write cannot make the log's files; with none there, nobody is writing.
    frozen = not _is_writable(path) and not Path(f"{path}-wal").exists()
    return path.absolute().as_uri() + ("?immutable=1" if frozen else "")


def _foreign(location: str) -> StoreError:
    return StoreError(f"{location} is not a logicaldoc store, so it was left untouched.")


def _names(columns: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)


def _marks(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def _written(collection: Collection, names: Sequence[str], rows: Sequence[Row]) -> list[list[Any]]:
    writers = [(name, WRITERS.get(collection.columns[name])) for name in names]
    return [
        [
            write(value) if (value := row.get(name)) is not None and write else value
            for name, write in writers
        ]
        for row in rows
    ]


def _test(collection: Collection, where: Where) -> tuple[str, list[Any]]:
    tests, values = [], []
    for name, wanted in where.items():
        column, _, key = name.partition(".")
        write = WRITERS.get("text" if key else collection.columns[name], lambda value: value)
        tested = f"json_extract({column}, '$.{key}')" if key else f'"{name}"'
        for operator, value in wanted.items() if isinstance(wanted, dict) else [("", wanted)]:
            if operator == "$in":
                tests.append(f"{tested} IN ({_marks(value)})")
                values += value
            else:
                tests.append(f"{tested} {OPERATORS[operator] if operator else 'IS'} ?")
                values.append(None if value is None else write(value))
    return " AND ".join(tests) or "1", values
