"""Rows as MongoDB documents: money and dates typed, and values too large for one kept in parts."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal, DecimalException
from typing import Any

import bson
import msgspec
from bson.codec_options import CodecOptions, TypeRegistry
from bson.decimal128 import Decimal128
from bson.raw_bson import RawBSONDocument
from pymongo.database import Database

from crawler.store.backends.base import Row
from crawler.store.layout import Collection
from crawler.store.models import content_hash

PARTS = "parts"
# A document holds 16 MiB; this leaves room for columns that are set later.
LARGEST_DOCUMENT = 12 << 20
PART_SIZE = 4 << 20
INT64 = range(-(2**63), 2**63)


def _to_bson(value: Any) -> Any:
    if isinstance(value, Decimal):
        try:
            return Decimal128(value)
        except DecimalException:
            return format(value, "f")
    if isinstance(value, date):
        return datetime.combine(value, time(), UTC)
    if isinstance(value, int) and value not in INT64:
        return str(value)
    return value


CODECS: CodecOptions[Row] = CodecOptions(
    tz_aware=True, tzinfo=UTC, type_registry=TypeRegistry(fallback_encoder=_to_bson)
)


def _to_json(value: Any) -> Any:
    kind = type(value)
    if kind is dict:
        return {key: one if type(one) is str else _to_json(one) for key, one in value.items()}
    if kind is list:
        return [_to_json(one) for one in value]
    if kind is Decimal128:
        return format(value.to_decimal(), "f")
    return value.date().isoformat() if kind is datetime else value


class Documents:
    """Turns rows into documents and back."""

    def __init__(self, database: Database[Row]) -> None:
        self._database = database
        self._parts = database[PARTS]

    def from_row(self, collection: Collection, row: Row) -> Any:
        encoded = bson.encode(row, codec_options=CODECS)
        if len(encoded) <= LARGEST_DOCUMENT:
            return RawBSONDocument(encoded)
        document: Row = {**row, PARTS: {}}
        packed = {name: msgspec.msgpack.encode(value) for name, value in row.items()}
        for name in sorted(packed, key=lambda name: -len(packed[name])):
            del document[name]
            document[PARTS][name] = self._write_parts(collection, row["_id"], packed[name])
            if len(bson.encode(document, codec_options=CODECS)) <= LARGEST_DOCUMENT:
                break
        return document

    def to_row(self, collection: Collection, document: Row, columns: Sequence[str]) -> Row:
        row, in_parts = {}, document.get(PARTS, ())
        for name in columns:
            if name in in_parts and name not in document:
                row[name] = self._read_parts(in_parts[name])
            elif collection.columns[name] == "json":
                row[name] = _to_json(document.get(name))
            else:
                row[name] = document.get(name)
        return row

    def sweep(self, collection: Collection) -> None:
        """Delete the parts of rows that no longer exist."""
        for owner in self._parts.distinct("owner", {"collection": collection.name}):
            if not self._database[collection.name].find_one({"_id": owner}, ["_id"]):
                self._parts.delete_many({"collection": collection.name, "owner": owner})

    def _write_parts(self, collection: Collection, owner: str, packed: bytes) -> list[str]:
        """Parts are named by content, so a row that is being replaced stays whole till then."""
        ids = []
        for start in range(0, len(packed), PART_SIZE):
            content = packed[start : start + PART_SIZE]
            ids.append(f"{collection.name}:{owner}:{content_hash(content)}")
            part = {"collection": collection.name, "owner": owner, "content": content}
            self._parts.replace_one({"_id": ids[-1]}, part, upsert=True)
        return ids

    def _read_parts(self, ids: list[str]) -> Any:
        parts = {part["_id"]: part["content"] for part in self._parts.find({"_id": {"$in": ids}})}
        return msgspec.msgpack.decode(b"".join(parts[one] for one in ids))
