"""Writes records as CSV or as an xlsx workbook, in constant memory."""

import csv
import io
import logging
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import IO, Any

import msgspec

from crawler.export.rows import Record, columns, csv_row, flat_row
from extraction.identity import Shape, amount

logger = logging.getLogger(__name__)

# The limits of the xlsx format. A number with more digits would be rounded, so it stays text.
SHEET_ROWS = 1_048_575
CELL_CHARACTERS = 32_767
NUMBER_DIGITS = 15
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_csv(records: Iterable[Record], shapes: Sequence[Shape], file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        with _with_columns(records, shapes) as (names, again):
            writer = csv.DictWriter(text, names, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(map(csv_row, again))
    finally:
        text.detach()


def write_xlsx(records: Iterable[Record], shapes: Sequence[Shape], file: IO[bytes]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    prices = {shape.name: shape.prices for shape in shapes}
    with _with_columns(records, shapes) as (names, again):
        sheet = _new_sheet(book, names)
        for number, record in enumerate(again):
            if number and number % SHEET_ROWS == 0:
                sheet = _new_sheet(book, names)
            row = flat_row(record)
            for term in prices.get(record["schema"], ()):
                if amount(row.get(term)) is not None:
                    row[term] = Decimal(row[term])
            sheet.append([_cell(sheet, row.get(name), record["_id"], name) for name in names])
    book.save(file)


@contextmanager
def _with_columns(
    records: Iterable[Record], shapes: Sequence[Shape]
) -> Iterator[tuple[list[str], Iterator[Record]]]:
    """The header needs every record, so they wait in a temporary file."""
    with tempfile.TemporaryFile() as spool:

        def spooled() -> Iterator[Record]:
            for record in records:
                spool.write(msgspec.json.encode({**record, "evidence": None}) + b"\n")
                yield record

        names = columns(spooled(), [term for shape in shapes for term in shape.terms])
        spool.seek(0)
        yield names, map(msgspec.json.decode, spool)


def _new_sheet(book: Any, names: list[str]) -> Any:
    sheet = book.create_sheet("records")
    sheet.freeze_panes = "A2"
    sheet.append([_cell(sheet, name, "the header", name) for name in names])
    return sheet


def _cell(sheet: Any, value: Any, record: str, column: str) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if value is None or isinstance(value, bool | float):
        return value
    if isinstance(value, int | Decimal):
        _, digits, exponent = Decimal(value).as_tuple()
        if len(digits) <= NUMBER_DIGITS:
            cell = WriteOnlyCell(sheet, value)
            cell.number_format = f"0.{'0' * -int(exponent)}".rstrip(".")
            return cell
    text = NOT_IN_XML.sub("\ufffd", str(value))
    if len(text) > CELL_CHARACTERS:
        logger.warning("The %r of %s is cut to the length of an xlsx cell.", column, record)
        text = text[: CELL_CHARACTERS - 1] + "…"
    if not text.startswith(("=", "#")):
        return text
    # Left alone, these would be stored as a formula or an error.
    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"
    cell.quotePrefix = True
    return cell
