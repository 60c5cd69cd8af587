"""A record as one flat row, with one column a field. Exports and CSV feeds share this shape."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from crawler.store.records import time_text
from extraction.schemas import Schema

Record = Mapping[str, Any]

# After the id, the fields; then these. A record without fields gives a column to each attribute.
TRAILING = (
    *("url", "attributes", "site", "schema", "document", "path", "confidence"),
    *("status", "first_seen", "last_seen"),
)
RESERVED = frozenset({"_id", *TRAILING})
# Labels beyond these are still in the column `attributes`.
MOST_COLUMNS = 1000
LIST_SEPARATOR = " | "
# What a spreadsheet would work out, full-width signs included.
FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f]*[=+\-@＝＋－＠]")
# Where a spreadsheet that parts cells at semicolons or tabs would find one inside our cell.
INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=[ "]*(?:[=@＝＠]|[+\-＋－][^;\t\r\n]*[(|!]))')
SIGNED_NUMBER = re.compile(r"[+-][0-9]+(\.[0-9]+)?")


def columns(records: Iterable[Record], terms: Iterable[str] = ()) -> list[str]:
    """The columns that these records fill, those of `terms` first and in that order."""
    present = dict.fromkeys(name for record in records for name in _own_values(record))
    return ordered_columns(list(present), terms)


def ordered_columns(filled: list[str], terms: Iterable[str]) -> list[str]:
    first = [name for term in terms if (name := _column(term)) in filled]
    return _with_reserved([*first, *filled[:MOST_COLUMNS]])


def declared_columns(schemas: Iterable[Schema]) -> list[str]:
    """The columns for any record of these schemas, before one has been seen."""
    return _with_reserved(_column(term) for schema in schemas for term in schema.terms)


def flat_row(record: Record) -> dict[str, Any]:
    """Each value as text, a number or a flag, by column. What is unknown is absent."""
    row = {name: record.get(name) for name in ("_id", *TRAILING)} | _own_values(record)
    if "parent" in record:
        options = record["fields"].get("options", ())
        row["options"] = [f"{option['name']}: {option['value']}" for option in options]
        row["parent"] = record["parent"]
    return {name: _flat(value) for name, value in row.items() if value not in (None, [])}


def csv_row(record: Record) -> dict[str, str]:
    """The row as text that no spreadsheet takes for a formula. Column names are safe too."""
    return {name: csv_cell(value) for name, value in flat_row(record).items()}


def _with_reserved(names: Iterable[str]) -> list[str]:
    return ["_id", *(name for name in dict.fromkeys(names) if name not in RESERVED), *TRAILING]


def _own_values(record: Record) -> dict[str, Any]:
    cells = {inert(f"row.{pair['name']}"): pair["value"] for pair in record.get("row") or ()}
    return _read_values(record) | cells


def _read_values(record: Record) -> dict[str, Any]:
    if record["fields"]:
        return {_column(term): value for term, value in record["fields"].items()}
    values: dict[str, Any] = {}
    for pair in record["attributes"]:
        label = inert(pair["name"]) or "value"
        name, repeat = label, 1
        while name in values or name in RESERVED:
            repeat += 1
            name = f"{label} ({repeat})"
        values[name] = pair["value"]
    return values


def _column(term: str) -> str:
    """A field named as one of the record's own keys is set apart, but for `url`, which is both."""
    return f"fields.{term}" if term in RESERVED and term != "url" else inert(term)


def _flat(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(one, str) for one in value):
        return LIST_SEPARATOR.join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def csv_cell(value: Any) -> str:
    if isinstance(value, datetime):
        return time_text(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    if value is None or isinstance(value, str):
        return inert(value or "")
    return json.dumps(value)


def inert(text: str) -> str:
    text = INNER_FORMULA.sub("'", text)
    return f"'{text}" if FORMULA.match(text) and not SIGNED_NUMBER.fullmatch(text) else text
