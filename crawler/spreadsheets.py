"""Reads the tables that people save: lines of text, CSV with any separator, and xlsx."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from crawler.errors import UsageError
from extraction.html.decoding import decode, is_encoding

# Of two that fit equally, the first: commas also stand in numbers and sentences.
SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200
# A table may have this many titles and notes for each of its full rows.
SINGLE_CELLS_TO_ONE = 2
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[ ]*(?:\r\n?|\n)')
ADDRESS = re.compile(r"https?://(?:(?!https?://)\S)+", re.IGNORECASE)
# How programs keep a spreadsheet from dropping a code's zeros, or working out a text.
GUARDED_TEXT = re.compile(r'="([^"]*)"|\'([=+\-@].*)', re.DOTALL)
LINK_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
PADDED_FORMAT = re.compile(r"0{2,}")
DECIMALS_FORMAT = re.compile(r"0\.(0+)")
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SAVE_AGAIN = "save it as xlsx or CSV"


class Cell(NamedTuple):
    """A cell as it is shown, less the space around it."""

    text: str
    link: str | None = None
    # The workbook holds it as a number, so a point in `text` begins its decimals.
    is_number: bool = False
    # How the workbook shows that number, such as `#,##0.00 "€"`.
    number_format: str = ""


EMPTY = Cell("")


class Row(NamedTuple):
    """A row that is not empty, under the number that the user's own program gives it."""

    number: int
    cells: list[Cell]
    # In a text file, how many cells it had with its empty last ones.
    width: int = 0

    def cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else EMPTY


@dataclass(frozen=True, slots=True)
class Worksheet:
    """The rows of a text file or of one sheet, titles and header included."""

    file: str
    # None for a text file.
    name: str | None
    rows: list[Row]

    def where(self, row: Row | None = None) -> str:
        """The sheet or one of its rows, as a message names it."""
        place = self.file if self.name is None else f"{self.file}, sheet {self.name!r}"
        return place if row is None else f"{place}, row {row.number}"


def read_sheets(path: Path, encoding: str | None = None) -> list[Worksheet]:
    """The visible sheets that hold anything. A file's content tells its kind, not its suffix."""
    return parse_sheets(file_bytes(path), str(path), encoding)


def file_bytes(path: Path) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None


def parse_sheets(content: bytes, file: str, encoding: str | None = None) -> list[Worksheet]:
    """The same for a file's bytes; `file` names it in messages."""
    if encoding and not is_encoding(encoding):
        raise UsageError(f"The encoding {encoding!r} is unknown; write it like windows-1250.")
    if content.startswith(OLD_EXCEL):
        raise UsageError(f"{file} is an xls workbook, or has a password: {SAVE_AGAIN}.")
    if content.startswith(ZIP):
        sheets = _workbook(content, file)
    else:
        sheets = [Worksheet(file, None, _text_rows(decode(content, encoding), file))]
    if filled := [sheet for sheet in sheets if sheet.rows]:
        return filled
    raise UsageError(f"{file} is empty.")


def _text_rows(text: str, file: str) -> list[Row]:
    if "\0" in text:
        raise UsageError(f"{file} holds a null character, so it is not text: {SAVE_AGAIN}.")
    if stated := SEPARATOR_LINE.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        separator = _separator(text, file)
    rows, number = [], 0
    try:
        for number, values in enumerate(_split(text, separator), 1):
            cells = [Cell(_unguarded(_clean(value))) for value in values]
            rows.append(Row(number, cells, len(cells)))
    except csv.Error as error:
        raise UsageError(
            f"{file}, row {number + 1}: a quotation mark is not closed ({error})."
        ) from None
    return _filled(rows)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    # An open quotation would swallow the rows after it, and then this last one too.
    end = "\0"
    lines = io.StringIO(f"{text}\n{end}", newline="")
    for values in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if values == [end]:
            return
        if values and values[-1].endswith(end):
            raise csv.Error("it runs to the end of the file")
        yield values


def _separator(text: str, file: str) -> str:
    """The one that parts the most rows into equally many cells."""
    if _is_list_of_addresses(text, file):
        return "\t"
    return max(SEPARATORS, key=lambda separator: _agreeing_rows(text, separator))


def _agreeing_rows(text: str, separator: str) -> int:
    widths: Counter[int] = Counter()
    try:
        for values in islice(_split(text, separator), SAMPLE_ROWS):
            widths[len(values)] += 1
    except csv.Error:
        pass  # It is reported if this separator wins.
    # In a single column, a few rows may have a comma.
    agreeing = max((count for width, count in widths.items() if width > 1), default=0)
    return agreeing if agreeing * SINGLE_CELLS_TO_ONE > widths[1] else 0


def _is_list_of_addresses(text: str, file: str) -> bool:
    """Whether each line is one address, in which commas and semicolons part nothing."""
    lines = [line.strip() for line in text.splitlines()[:SAMPLE_ROWS] if line.strip()]
    addresses = [line for line in lines if ADDRESS.fullmatch(line)]
    others = [line for line in lines if not ADDRESS.fullmatch(line) and not line.startswith("#")]
    if not addresses or any(mark in line for line in others for mark in SEPARATORS):
        return False
    is_table = any(all(mark in line for line in addresses) for mark in SEPARATORS)
    return not (is_table and file.lower().endswith(".csv"))


def _workbook(content: bytes, file: str) -> list[Worksheet]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            # Of styles and extensions that it skips.
            warnings.simplefilter("ignore")
            # A formula and its result cannot be had from one reading.
            book = load_workbook(io.BytesIO(content))
            results = load_workbook(io.BytesIO(content), data_only=True, read_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [
                Worksheet(file, one.title, _sheet_rows(one, results[one.title])) for one in shown
            ]
    except (BadZipFile, KeyError, OSError, SyntaxError, TypeError, ValueError):
        raise UsageError(f"{file} is not an xlsx workbook, or is damaged: {SAVE_AGAIN}.") from None


def _sheet_rows(sheet: Any, results: Any) -> list[Row]:
    grid: dict[int, dict[int, Cell]] = {}
    formulas = {}
    for row in sheet.iter_rows():
        for cell in row:
            if cell.data_type == "f":
                formulas[cell.row, cell.column] = cell
            if cell.value is not None:
                grid.setdefault(cell.row, {})[cell.column] = _cell(cell, cell.value)
    for result in _worked_out(results) if formulas else ():
        # A formula that was never worked out keeps its own text, which nobody takes for a sum.
        if cell := formulas.get((result.row, result.column)):
            grid[cell.row][cell.column] = _cell(cell, result.value)
    # A cell that is merged downwards speaks for each of its rows.
    for merged in sheet.merged_cells.ranges:
        if first := grid.get(merged.min_row, {}).get(merged.min_col):
            for number in range(merged.min_row, merged.max_row + 1):
                if number in grid:
                    grid[number][merged.min_col] = first
    rows = []
    for number, cells in grid.items():
        rows.append(Row(number, [cells.get(n, EMPTY) for n in range(1, max(cells) + 1)]))
    return _filled(rows)


def _worked_out(results: Any) -> Iterator[Any]:
    results.reset_dimensions()
    for row in results.iter_rows():
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _cell(cell: Any, value: object) -> Cell:
    link = cell.hyperlink.target if cell.hyperlink else None
    if cell.data_type == "f" and (formula := LINK_FORMULA.match(str(cell.value))):
        link = formula[1]
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Cell(_number_text(value, cell.number_format), link, True, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return Cell("" if value is None else _clean(str(value)), link)


def _number_text(value: float, number_format: str) -> str:
    """To the 15 digits that a spreadsheet keeps, with the zeros that its format adds."""
    text = str(value) if isinstance(value, int) else f"{Decimal(f'{value:.15g}'):f}"
    if PADDED_FORMAT.fullmatch(number_format):
        return text.zfill(len(number_format))
    if decimals := DECIMALS_FORMAT.search(number_format):
        whole, _, fraction = text.partition(".")
        return f"{whole}.{fraction.ljust(len(decimals[1]), '0')}"
    return text


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()


def _unguarded(text: str) -> str:
    found = GUARDED_TEXT.fullmatch(text)
    return found[1] or found[2] or "" if found else text


def _filled(rows: list[Row]) -> list[Row]:
    """The rows that hold anything, less their empty last cells."""
    for row in rows:
        while row.cells and not (row.cells[-1].text or row.cells[-1].link):
            row.cells.pop()
    return [row for row in rows if row.cells]
