"""Rows on standard output: JSON Lines for programs, a table for people."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, islice
from typing import Any

import msgspec

from crawler.export.text import cell_text, printable

Row = Mapping[str, Any]

# A table is laid out before it is printed, so a long one comes in several.
TABLE_ROWS = 500
# Legal in JSON as they are, but a terminal obeys some, and some readers end a line at others.
RISKY_IN_JSON = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")
RECORD_COLUMNS = 6
MINOR_FIELDS = frozenset({"url", "image", "description", "categories", "variants", "price_tiers"})
LEADING_FIELDS = ("name", "title", "price", "currency", "availability", "sku", "category")


def json_line(row: Row) -> bytes:
    line = msgspec.json.encode(row)
    return RISKY_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), line) + b"\n"


def wants_table(form: str | None) -> bool:
    return form == "table" or (form is None and sys.stdout.isatty())


def print_rows(
    rows: Iterable[Row],
    form: str | None,
    cells: Callable[[Row], Row] = lambda row: row,
    empty: str = "Nothing to show.",
) -> None:
    """Print rows as they come. `cells` gives what a table shows of one, by column."""
    if wants_table(form):
        _print_tables(map(cells, rows), empty)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(map(json_line, rows))


def print_records(records: Iterable[Row], form: str | None) -> None:
    """Print records in their documented shape; a table shows their chief values."""
    if not wants_table(form):
        print_rows(records, form)
        return
    values = map(_values, records)
    first = list(islice(values, TABLE_ROWS))
    names = list(dict.fromkeys(name for one in first for name in one))
    leading = [name for name in LEADING_FIELDS if name in names]
    others = [name for name in names if name not in {*leading, *MINOR_FIELDS, "_id"}]
    columns = (leading + others)[:RECORD_COLUMNS] + ["_id"] * ("_id" in names)
    rows = ({name: one.get(name) for name in columns} for one in chain(first, values))
    _print_tables(rows, "No records.")


def _values(record: Row) -> Row:
    values = record["fields"] or {pair["name"]: pair["value"] for pair in record["attributes"]}
    return {**values, "_id": record["_id"]} if record.get("_id") else values


def _print_tables(rows: Iterable[Row], empty: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 200)
    stream, printed = iter(rows), False
    while batch := list(islice(stream, TABLE_ROWS)):
        columns = list(dict.fromkeys(name for row in batch for name in row))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in columns:
            # An id is there to be copied, so it stays in one piece.
            table.add_column(Text(printable(name)), overflow="fold", no_wrap=name in ("_id", "id"))
        for row in batch:
            table.add_row(*(Text(printable(cell_text(row.get(name)))) for name in columns))
        console.print(table)
        printed = True
    if not printed:
        print(empty, file=sys.stderr)
