"""Rows on standard output or in a file: a table for people, or JSON Lines, CSV or xlsx."""

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from crawler.answers.answer import Answer
from crawler.errors import UsageError
from crawler.export.files import replacing
from crawler.export.sheets import Table, write_csv, write_xlsx
from crawler.export.text import cell_text, printable
from extraction.variants import option_text

Row = Mapping[str, Any]
A = TypeVar("A", bound=Answer)

SUFFIXES = {".jsonl": "jsonl", ".jl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".xlsx": "xlsx"}
# A table is laid out before it is printed, so a long one comes in several.
TABLE_ROWS = 500
# Legal in JSON as they are, but a terminal obeys some, and some readers end a line at others.
RISKY_IN_JSON = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")
RECORD_COLUMNS = 6
MINOR_FIELDS = frozenset({"url", "image", "description", "categories", "variants", "price_tiers"})
LEADING_FIELDS = (
    "name",
    "title",
    "options",
    "price",
    "currency",
    "availability",
    "sku",
    "category",
)


def json_line(row: Row) -> bytes:
    line = msgspec.json.encode(row)
    return RISKY_IN_JSON.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), line) + b"\n"


def wants_table(form: str | None) -> bool:
    return form == "table" or (form is None and sys.stdout.isatty())


def chosen_format(form: str | None, output: Path | None) -> str:
    if output is None:
        if form == "xlsx" and sys.stdout.isatty():
            raise UsageError("A workbook cannot be shown on a terminal: name a file with -o.")
        return "table" if wants_table(form) else form or "jsonl"
    form = form or SUFFIXES.get(output.suffix.lower())
    if form is None or form == "table":
        raise UsageError(
            f"Give --format jsonl, csv or xlsx for {output}, or one of those suffixes."
        )
    return form


def write_answers(
    answers: Iterable[A],
    table_of: Callable[[Iterable[A]], Table],
    form: str,
    output: Path | None,
    shown: Sequence[str] = (),
    empty: str = "Nothing to show.",
) -> None:
    """`shown` has the columns for a terminal, which leaves out those that are empty."""
    if form == "table":
        rows = ({name: row.get(name) for name in shown} for row in table_of(answers).rows)
        _print_tables(rows, empty, only_filled=True)
    else:
        write_answer((one.to_dict() for one in answers), table_of(answers), form, output)


def write_answer(lines: Iterable[Row], table: Table, form: str, output: Path | None) -> None:
    """The same rows come as `lines` for JSON and as a `table` for the rest. Only one is read."""
    if form == "table":
        print_rows(table.rows, form)
        return
    if output is None and sys.stdout.isatty():
        table = replace(table, rows=map(_for_terminal, table.rows))
    sys.stdout.flush()
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as file:
        if form == "jsonl":
            file.writelines(map(json_line, lines))
        elif form == "csv":
            write_csv(table, file, for_excel=output is not None)
        else:
            write_xlsx([table], file)


def _for_terminal(row: Row) -> Row:
    return {printable(n): printable(v) if isinstance(v, str) else v for n, v in row.items()}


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
    if options := record.get("parent") and option_text(values):
        values = {**values, "options": options}
    return {**values, "_id": record["_id"]} if record.get("_id") else values


def _shown(name: str, value: object) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    if name == "percent" and isinstance(value, float):
        return f"{value:+.1f}%"
    if name == "attention":
        return "\n".join(map(printable, str(value).split("\n")))
    return ("yes" if value else "no") if isinstance(value, bool) else printable(cell_text(value))


def _print_tables(rows: Iterable[Row], empty: str, only_filled: bool = False) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 200)
    stream, printed = iter(rows), False
    while batch := list(islice(stream, TABLE_ROWS)):
        columns = list(dict.fromkeys(name for row in batch for name in row))
        if only_filled:
            columns = [
                n for n in columns if any(_shown(n, row[n]) not in ("", "no") for row in batch)
            ]
        table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in columns:
            # An id is there to be copied, so it stays in one piece.
            is_figure = any(type(row.get(name)) in (int, float, Decimal) for row in batch)
            table.add_column(
                Text(printable(name)),
                overflow="fold",
                no_wrap=name in ("_id", "id"),
                justify="right" if is_figure else "left",
            )
        for row in batch:
            table.add_row(*(Text(_shown(name, row.get(name))) for name in columns))
        console.print(table)
        printed = True
    if not printed:
        print(empty, file=sys.stderr)
