"""Records as a table, with the columns that were asked for or else those that they fill."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from crawler.errors import UsageError
from crawler.export.rows import LIST_SEPARATOR, RESERVED, Record, flat_row, ordered_columns
from crawler.export.sheets import Cells, Table
from extraction.identity import Shape, amount
from extraction.vocabulary import fold

FIRST_IN_A_WORKBOOK = (
    *("site", "name", "sku", "price", "currency", "availability", "stock_quantity", "options"),
    *("regular_price", "brand", "category", "url"),
)
TIMES = ("first_seen", "last_seen")


def records_table(
    records: Iterable[Record], shapes: Sequence[Shape], chosen: Sequence[str], *, typed: bool
) -> Table:
    """`typed` is for a workbook, which has real numbers and dates, and no empty columns."""
    terms = [term for shape in shapes for term in shape.terms]
    by_name = {shape.name: shape for shape in shapes}

    def rows() -> Iterator[Cells]:
        for record in records:
            row = flat_row(record)
            if typed:
                _make_typed(row, by_name.get(record["schema"]))
            yield pick(record, chosen, row) if chosen else row

    def columns(filled: list[str]) -> Sequence[str]:
        names = ordered_columns(filled, terms)
        if chosen or not typed:
            return chosen or names
        ordered = dict.fromkeys([*FIRST_IN_A_WORKBOOK, *names[1:], "_id"])
        return [name for name in ordered if name in filled] or ["_id"]

    return Table("records", rows(), columns)


def pick(record: Record, names: Sequence[str], values: Record) -> dict[str, Any]:
    """Each of `values` that is named, or else the record's attribute with that label."""
    picked = {}
    for name in names:
        value = values.get(name, values.get(name.lower()))
        if value is None:
            said = [
                pair["value"] for pair in record["attributes"] if fold(pair["name"]) == fold(name)
            ]
            value = LIST_SEPARATOR.join(said) or None
        picked[name] = value
    return picked


def check_columns(
    chosen: Sequence[str], shapes: Sequence[Shape], records: Iterable[Record]
) -> None:
    """Refuse a name that is no term, key or label. It reads no more records than it must."""
    known = {*RESERVED, "options", "parent", *(term for shape in shapes for term in shape.terms)}
    missing = [name for name in chosen if name.lower() not in known]
    for record in records if missing else ():
        known.update(map(fold, [*flat_row(record), *(one["name"] for one in record["attributes"])]))
        if not (missing := [name for name in missing if fold(name) not in known]):
            return
    if missing:
        meant = get_close_matches(fold(missing[0]), known, 1)
        advice = f"; did you mean {meant[0]!r}?" if meant else "."
        raise UsageError(f"No record has a term or an attribute {missing[0]!r}{advice}")


def _make_typed(row: dict[str, Any], shape: Shape | None) -> None:
    for name in TIMES:
        if name in row:
            row[name] = datetime.fromisoformat(row[name])
    for term in shape.prices if shape else ():
        if amount(row.get(term)) is not None:
            row[term] = Decimal(row[term])
    for term, *nested in shape.dates if shape else ():
        try:
            row[term] = row[term] if nested else date.fromisoformat(row[term])
        except (KeyError, ValueError):
            continue
