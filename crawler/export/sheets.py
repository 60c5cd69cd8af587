"""Writes tables as CSV or as the sheets of an xlsx workbook, in constant memory."""

import csv
import io
import logging
import pickle
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from crawler.export.rows import csv_cell, inert

logger = logging.getLogger(__name__)

# By column: text, a number, a flag, a date or a time. What is unknown is absent or None.
Cells = Mapping[str, Any]

# The limits of the xlsx format. A number with more digits would be rounded, so it stays text.
SHEET_ROWS = 1_048_575
SHEET_LINKS = 65_530
CELL_CHARACTERS = 32_767
NUMBER_DIGITS = 15
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
LINK = re.compile(r'https?://[^\s"<>]{1,2000}')
TIME_FORMAT = "yyyy-mm-dd hh:mm"
# A column fits its header and most of its first rows, in characters.
MEASURED_ROWS = 500
NARROWEST, WIDEST, ROOM_FOR_FILTER = 8, 48, 4


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    rows: Iterable[Cells]
    # Its columns, given those that some row fills.
    columns: Callable[[list[str]], Sequence[str]] = field(default=list)


def write_csv(table: Table, file: IO[bytes], *, for_excel: bool) -> None:
    """Without a byte order mark, Excel does not take a file for UTF-8."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig" if for_excel else "utf-8", newline="")
    try:
        with _with_columns(table) as (names, rows):
            writer = csv.writer(text)
            writer.writerow(map(inert, names))
            writer.writerows([csv_cell(row.get(name)) for name in names] for row in rows)
    finally:
        text.detach()


def write_xlsx(tables: Iterable[Table], file: IO[bytes]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for table in tables:
        with _with_columns(table) as (names, rows):
            _Sheet(book, table.name, names).fill(islice(rows, SHEET_ROWS))
            for following in rows:
                more = chain([following], islice(rows, SHEET_ROWS - 1))
                _Sheet(book, table.name, names).fill(more)
    book.save(file)


@contextmanager
def _with_columns(table: Table) -> Iterator[tuple[Sequence[str], Iterator[Cells]]]:
    """The header needs every row, so they wait in a temporary file."""
    with tempfile.TemporaryFile() as spool:
        filled: dict[str, None] = {}
        count = 0
        for row in table.rows:
            known = {name: value for name, value in row.items() if value not in (None, "")}
            filled |= dict.fromkeys(known)
            pickle.dump(known, spool)
            count += 1
        spool.seek(0)
        yield table.columns(list(filled)), (pickle.load(spool) for _ in range(count))


class _Sheet:
    """One that opens ready to use: with widths, a frozen header, a filter, dates and links."""

    def __init__(self, book: Any, title: str, names: Sequence[str]) -> None:
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.styles import Font

        self._sheet = book.create_sheet(title)
        self._names = names
        self._styled = partial(WriteOnlyCell, self._sheet)
        self._bold, self._underlined = Font(bold=True), Font(color="0563C1", underline="single")
        self._links = self._number = 0

    def fill(self, rows: Iterator[Cells]) -> None:
        from openpyxl.utils import get_column_letter

        sheet, first = self._sheet, list(islice(rows, MEASURED_ROWS))
        for place, name in enumerate(self._names, 1):
            sheet.column_dimensions[get_column_letter(place)].width = _width(name, first)
        sheet.freeze_panes = "A2"
        header = [self._as_text(name) for name in self._names]
        for cell in header:
            cell.font = self._bold
        sheet.append(header)
        self._number = 1
        for row in chain(first, rows):
            self._number += 1
            sheet.append(
                [self._cell(row, place, name) for place, name in enumerate(self._names, 1)]
            )
        if self._names:
            sheet.auto_filter.ref = f"A1:{get_column_letter(len(self._names))}{self._number}"

    def _cell(self, row: Cells, place: int, name: str) -> Any:
        value = row.get(name)
        if isinstance(value, datetime):
            return self._formatted(value.astimezone(UTC).replace(tzinfo=None), TIME_FORMAT)
        if value is None or isinstance(value, bool | float | date):
            return value
        if isinstance(value, int | Decimal):
            _, digits, exponent = Decimal(value).as_tuple()
            if len(digits) <= NUMBER_DIGITS:
                return self._formatted(value, f"0.{'0' * -int(exponent)}".rstrip("."))
        text = NOT_IN_XML.sub("\ufffd", str(value))
        if len(text) > CELL_CHARACTERS:
            owner = row.get("_id") or f"row {self._number}"
            logger.warning("The %r of %s is cut to the length of an xlsx cell.", name, owner)
            text = text[: CELL_CHARACTERS - 1] + "…"
        if name.endswith(("url", "image")) and LINK.fullmatch(text) and self._links < SHEET_LINKS:
            return self._link(text, place)
        return self._as_text(text) if text.startswith(("=", "#")) else text

    def _formatted(self, value: object, number_format: str) -> Any:
        cell = self._styled(value)
        cell.number_format = number_format
        return cell

    def _link(self, url: str, place: int) -> Any:
        self._links += 1
        cell = self._styled(url)
        cell.row, cell.column = self._number, place
        cell.hyperlink, cell.font = url, self._underlined
        return cell

    def _as_text(self, text: str) -> Any:
        """Left alone, some text would be stored as a formula or an error."""
        cell = self._styled(NOT_IN_XML.sub("\ufffd", text))
        cell.data_type = "s"
        cell.quotePrefix = text.startswith(("=", "#"))
        return cell


def _width(name: str, rows: Sequence[Cells]) -> int:
    lengths = [len(name) + ROOM_FOR_FILTER, NARROWEST]
    for row in rows:
        value = row.get(name, "")
        lengths.append(len(TIME_FORMAT if isinstance(value, datetime) else str(value)) + 2)
    return min(max(lengths), WIDEST)
