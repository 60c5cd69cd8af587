"""Brings the tables `products`, `variants` and `prices` of a PostgreSQL database up to date.

It is one transaction. A product's row holds a digest of its record, so only what differs is sent.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any

import msgspec
import psycopg
from psycopg.sql import SQL, Composable, Identifier

from crawler.batching import batches
from crawler.errors import CrawlerError, UsageError
from crawler.export.variants import variant_records
from crawler.redaction import redact
from crawler.store import Store
from crawler.store.models import Json
from extraction.identity import Shape, amount
from extraction.schemas import load_schema
from extraction.variants import variant_ids, variants_in

Connection = psycopg.Connection[tuple[Any, ...]]
Columns = dict[str, str]

# The comment on our tables, without which a table is someone else's.
MARK = "Kept by logicaldoc export."
LOCK = int.from_bytes(b"ldoc")
BATCH = 2000
CONNECT_SECONDS = 10
TYPES = {"money": "numeric", "number": "numeric", "integer": "bigint", "boolean": "boolean"}
PYTHON_TYPES = {"text": str, "date": str, "boolean": bool, "bigint": int}
BIGINT = range(-(2**63), 2**63)
# PostgreSQL takes no null character, in text or in JSON.
NULL_IN_JSON = re.compile(rb"(?<!\\)((?:\\\\)*)\\u0000")

RECORD = {"_id": "text", "site": "text", "status": "text", "url": "text"}
PRODUCT = {
    "first_seen": "timestamptz",
    "last_seen": "timestamptz",
    "rest": "jsonb",
    "digest": "text",
}
VARIANT = RECORD | {"parent": "text", "options": "jsonb"}
VARIANT_TERMS = (
    *("name", "sku", "gtin", "color", "size"),
    *("price", "regular_price", "currency", "availability"),
)
PRICES = {
    "_id": "text",
    "parent": "text",
    "site": "text",
    "at": "timestamptz",
    "price": "numeric",
    "old_price": "numeric",
    "currency": "text",
    "cause": "text",
    "harvest": "text",
    "seq": "bigint",
}
KEYS = {"products": ("_id",), "variants": ("_id",), "prices": ("_id", "harvest", "cause")}
INDEXES = {"products": ("site",), "variants": ("parent",), "prices": ("site", "seq")}


def update_tables(
    url: str, store: Store, sites: Sequence[str], shapes: Sequence[Shape]
) -> Counter[str]:
    """How many rows were sent, by table. Only the records of schemas with a price go."""
    shapes = [shape for shape in shapes if "price" in shape.prices]
    try:
        options: Json = {
            "connect_timeout": CONNECT_SECONDS,
            **psycopg.conninfo.conninfo_to_dict(url),
        }
    except psycopg.Error:
        # The driver's own message quotes the password.
        raise UsageError(f"The PostgreSQL URI {redact(url)} is malformed.") from None
    try:
        with (
            psycopg.connect(psycopg.conninfo.make_conninfo(**options)) as connection,
            store.publications.steady(sites),
        ):
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [LOCK])
            tables = _Tables(connection, shapes)
            for site in sites:
                tables.send_records(store, site)
                tables.send_prices(store, site)
            return tables.sent
    except psycopg.Error as error:
        cause = redact(str(error).partition("\n")[0]).rstrip(".")
        raise CrawlerError(f"PostgreSQL at {redact(url)} was left as it was: {cause}.") from None


class _Tables:
    def __init__(self, connection: Connection, shapes: Sequence[Shape]) -> None:
        self._connection = connection
        self._schemas = {shape.name for shape in shapes}
        self._terms = _term_columns(shapes)
        self._columns = {
            "products": RECORD | self._terms | PRODUCT,
            "variants": VARIANT | {term: self._terms[term] for term in VARIANT_TERMS},
            "prices": PRICES,
        }
        self.sent = Counter(dict.fromkeys(self._columns, 0))
        for table, columns in self._columns.items():
            self._prepare(table, columns)

    def send_records(self, store: Store, site: str) -> None:
        execute = self._connection.execute
        query = """SELECT _id, digest, to_char(last_seen AT TIME ZONE 'UTC',
            'YYYY-MM-DD"T"HH24:MI:SS"Z"') FROM products WHERE site = %s"""
        there = {key: (digest, seen) for key, digest, seen in execute(query, [site])}
        for batch in batches(self._records(store, site), BATCH):
            changed, seen_again = [], {}
            for record in batch:
                digest = blake2b(_json(record | {"last_seen": None}), digest_size=8).hexdigest()
                old_digest, old_seen = there.pop(record["_id"], (None, None))
                if digest != old_digest:
                    changed.append(record | {"digest": digest})
                elif old_seen != record["last_seen"]:
                    seen_again[record["_id"]] = record["last_seen"]
            self._send_changed(changed)
            execute(
                "UPDATE products SET last_seen = seen::timestamptz"
                " FROM unnest(%s::text[], %s::text[]) AS news (id, seen) WHERE _id = id",
                [list(seen_again), list(seen_again.values())],
            )
        # The site was forgotten and harvested anew.
        execute("UPDATE variants SET status = 'gone' WHERE parent = ANY(%s)", [list(there)])
        execute(
            "UPDATE products SET status = 'gone', digest = NULL"
            " WHERE _id = ANY(%s) AND digest IS NOT NULL",
            [list(there)],
        )

    def send_prices(self, store: Store, site: str) -> None:
        query = "SELECT seq, harvest FROM prices WHERE site = %s ORDER BY at DESC, seq DESC LIMIT 1"
        last, harvest = self._connection.execute(query, [site]).fetchone() or (0, None)
        # Another store numbers its changes anew.
        known = next(store.changes.find(after=max(last - 1, 0), site=site), None)
        after = last if known and (known["seq"], known["harvest"]) == (last, harvest) else 0
        changes = store.changes.find(after=after, site=site, kinds=("new", "changed", "back"))
        for batch in batches((one for one in changes if one["schema"] in self._schemas), BATCH):
            unsaid = {one["_id"] for one in batch if "currency" not in one["after"]}
            stored = store.records.rows(unsaid, ["fields"])
            rows: list[Json] = []
            for change in batch:
                fields = stored.get(change["_id"], {}).get("fields", {}) | change["after"]
                rows += _price_rows(change, fields.get("currency"))
            self._upsert("prices", rows)

    def _records(self, store: Store, site: str) -> Iterator[Json]:
        for status in ("active", "gone"):
            for record in store.records.of_site(site, status):
                if record["schema"] in self._schemas:
                    yield record

    def _send_changed(self, records: list[Json]) -> None:
        products, variants = [], []
        for record in records:
            fields = record["fields"]
            typed = {term for term, kind in self._terms.items() if _fits(fields.get(term), kind)}
            rest = {name: one for name, one in record.items() if name not in RECORD | PRODUCT}
            rest["fields"] = {term: one for term, one in fields.items() if term not in typed}
            products.append({term: fields[term] for term in typed} | record | {"rest": rest})
            variants += [one["fields"] | one for one in variant_records(record)]
        self._upsert("products", products)
        self._connection.execute(
            "UPDATE variants SET status = 'gone' WHERE parent = ANY(%s) AND NOT _id = ANY(%s)",
            [[one["_id"] for one in products], [one["_id"] for one in variants]],
        )
        self._upsert("variants", variants)

    def _upsert(self, table: str, rows: list[Json]) -> None:
        if not rows:
            return
        columns, inbox = self._columns[table], Identifier(f"inbox_{table}")
        names = _listed(columns)
        with self._connection.cursor() as cursor:
            with cursor.copy(SQL("COPY {} ({}) FROM STDIN").format(inbox, names)) as copy:
                for row in rows:
                    copy.write_row([_value(row.get(name), kind) for name, kind in columns.items()])
            news = SQL(", ").join(Identifier("excluded", name) for name in columns)
            statement = SQL(
                "INSERT INTO {0} ({1}) SELECT {1} FROM {2}"
                " ON CONFLICT ({3}) DO UPDATE SET ({1}) = ({4}); TRUNCATE {2}"
            )
            keys = _listed(KEYS[table])
            cursor.execute(statement.format(Identifier(table), names, inbox, keys, news))
        self.sent[table] += len(rows)

    def _prepare(self, table: str, columns: Columns) -> None:
        execute, name = self._connection.execute, Identifier(table)
        [(exists, comment)] = execute(
            "SELECT to_regclass(%(t)s), obj_description(to_regclass(%(t)s), 'pg_class')",
            {"t": table},
        )
        if exists and comment != MARK:
            raise UsageError(
                f"The database has a table {table} that logicaldoc did not make, so nothing was "
                "sent. Use another database, or a schema: ?options=-csearch_path%3DNAME."
            )
        declared = {one: SQL("{} {}").format(Identifier(one), SQL(k)) for one, k in columns.items()}
        listed = SQL(", ").join(declared.values())
        if not exists:
            keys, index = _listed(KEYS[table]), _listed(INDEXES[table])
            execute(SQL("CREATE TABLE {} ({}, PRIMARY KEY ({}))").format(name, listed, keys))
            execute(SQL("CREATE INDEX ON {} ({})").format(name, index))
            execute(SQL("COMMENT ON TABLE {} IS {}").format(name, MARK))
        there = execute(SQL("SELECT * FROM {} LIMIT 0").format(name)).description or []
        for column in columns.keys() - {one.name for one in there}:
            execute(SQL("ALTER TABLE {} ADD COLUMN {}").format(name, declared[column]))
        inbox = Identifier(f"inbox_{table}")
        execute(SQL("CREATE TEMPORARY TABLE {} ({}) ON COMMIT DROP").format(inbox, listed))


def _term_columns(shapes: Sequence[Shape]) -> Columns:
    columns = {}
    for name, term in load_schema("product").terms.items():
        columns[name] = "jsonb" if term.repeated else TYPES.get(term.type, "text")
    for shape in shapes:
        for name in shape.terms:
            kind = (
                "numeric" if name in shape.prices else "date" if (name,) in shape.dates else "text"
            )
            columns.setdefault(name, kind)
    return {name: kind for name, kind in columns.items() if name not in RECORD | PRODUCT}


def _price_rows(change: Json, currency: str | None) -> Iterator[Json]:
    """Each price that a change sets, of the product and of its variants."""
    before, after, key = change["before"] or {}, change["after"], change["_id"]

    def prices(values: Json) -> Json:
        variants = variants_in(values)
        ids = variant_ids(key, variants)
        return {key: values.get("price")} | {
            one: variant.get("price") for one, variant in zip(ids, variants, strict=True)
        }

    old = prices(before)
    for one, price in prices(after).items():
        if amount(price) not in (None, amount(old.get(one))):
            own = {"_id": one, "parent": None if one == key else key, "currency": currency}
            yield change | own | {"price": price, "old_price": old.get(one)}


def _fits(value: object, kind: str) -> bool:
    if kind == "numeric":
        return amount(str(value)) is not None
    if kind == "bigint":
        return isinstance(value, int) and value in BIGINT
    return value is not None and isinstance(value, PYTHON_TYPES.get(kind, object))


def _value(value: object, kind: str) -> object:
    if not _fits(value, kind):
        return None
    if kind == "jsonb":
        return NULL_IN_JSON.sub(rb"\1\\ufffd", _json(value)).decode()
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _json(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def _listed(names: Iterable[str]) -> Composable:
    return SQL(", ").join(map(Identifier, names))
