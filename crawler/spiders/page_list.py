"""The file of `-a urls`: the pages to watch, by server, each with its row's other cells."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit, urlunsplit

from crawler.errors import UsageError
from crawler.frontier.listed import add_cells
from crawler.frontier.request import without_credentials
from crawler.redaction import MASK, secret_parameters
from crawler.spreadsheets import Cell, Row, Worksheet, read_sheets

SCHEME = re.compile(r"https?://", re.IGNORECASE)
# Unlike a price, a date or an e-mail address.
HOST = r"(?:(?:[\w-]+\.)+[^\W\d_][\w-]+|\d{1,3}(?:\.\d{1,3}){3}|localhost)(?::\d+)?"
BARE_ADDRESS = re.compile(rf"(?://)?{HOST}(?P<rest>[/?#]\S*)?", re.IGNORECASE)
SEVERAL = re.compile(r"\shttps?://", re.IGNORECASE)
# A column with fewer links than this share of the fullest holds remarks.
RIVAL_SHARE = 0.5

# Makes an address whole, or raises `UsageError`.
ReadAddress = Callable[[str], str]


@dataclass(slots=True)
class ListedPage:
    # With any password that the row gave.
    given_url: str
    # Its first row, as a message names it.
    where: str
    # By their headers.
    cells: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class PageList:
    path: Path
    # By `host:port`, and then by URL.
    servers: dict[str, dict[str, ListedPage]] = field(default_factory=dict)
    # A sentence for each row that names no page.
    bad_rows: list[str] = field(default_factory=list)

    @property
    def first_url(self) -> str:
        return next(url for pages in self.servers.values() for url in pages)


def read_page_list(name: str, read_address: ReadAddress) -> PageList:
    """Raises `UsageError` unless the links stand in one column of each sheet that has any."""
    found = PageList(Path(name).expanduser().absolute())
    for sheet in read_sheets(Path(name)):
        if (column := _link_column(sheet)) is not None:
            _add_sheet(found, sheet, column, read_address)
    if not found.servers:
        cause = found.bad_rows[0] if found.bad_rows else "no column holds web addresses."
        raise UsageError(f"{name} lists no page: {cause}")
    found.servers = {server: _masked(pages) for server, pages in found.servers.items()}
    return found


def given_origin(pages: Mapping[str, ListedPage]) -> str:
    """The server's address with the password and the tokens that its rows give."""
    first = urlsplit(next(iter(pages.values())).given_url)
    query = "&".join(f"{name}={value}" for name, value in _tokens(pages).items())
    return urlunsplit((first.scheme, first.netloc, "/", query, ""))


def _tokens(pages: Mapping[str, ListedPage]) -> dict[str, str]:
    """The secret parameters with one value for the server. One that varies tells pages apart."""
    pairs = {pair for page in pages.values() for pair in secret_parameters(page.given_url).items()}
    values = Counter(name for name, _ in pairs)
    return {name: value for name, value in pairs if values[name] == 1}


def _masked(pages: dict[str, ListedPage]) -> dict[str, ListedPage]:
    for name, value in _tokens(pages).items():
        pages = {
            url.replace(f"{name}={value}", f"{name}={MASK}"): one for url, one in pages.items()
        }
    return pages


def _link_column(sheet: Worksheet) -> int | None:
    """A column of bare host names may be the shops' names, so it counts only if it is alone."""
    for is_link in (_names_a_page, _link_in):
        counts = Counter(
            n for row in sheet.rows for n, cell in enumerate(row.cells) if is_link(cell)
        )
        if not counts:
            continue
        ((column, most),) = counts.most_common(1)
        for other, count in counts.items():
            if count >= RIVAL_SHARE * most and _differ(sheet, column, other):
                one, two = (_letter(n) for n in sorted((column, other)))
                raise UsageError(
                    f"{sheet.where()} has links in two columns, {one} and {two}; keep only the "
                    "column of the pages to watch."
                )
        return column
    return None


def _differ(sheet: Worksheet, column: int, other: int) -> bool:
    """A name may be a hyperlink to the address that is spelt out beside it."""
    pairs = ((_link_in(row.cell(column)), _link_in(row.cell(other))) for row in sheet.rows)
    return any(two and one != two for one, two in pairs)


def _add_sheet(found: PageList, sheet: Worksheet, column: int, read_address: ReadAddress) -> None:
    headers, rows = _parted(sheet, column)
    for row in rows:
        cell = row.cell(column)
        try:
            given_url = read_address(_link_in(cell) or "")
        except UsageError:
            shown = cell.text.rpartition("@")[2]
            what = f"{shown!r} is no web address" if shown else "it has no link"
            found.bad_rows.append(f"{sheet.where(row)}: {what}.")
            continue
        url = without_credentials(given_url)
        pages = found.servers.setdefault(urlsplit(url).netloc, {})
        page = pages.setdefault(url, ListedPage(given_url, sheet.where(row)))
        for number, other in enumerate(row.cells):
            # A hyperlink's text is the user's name for the thing.
            if other.text and (number != column or not _link_in(Cell(other.text))):
                add_cells(page.cells, [(_header(headers, number), other.text)])


def _parted(sheet: Worksheet, column: int) -> tuple[list[str], list[Row]]:
    """The headers, and the rows beneath them. The header is the widest row above the first link."""
    rows = [row for row in sheet.rows if not _is_comment(row)]
    first = next(n for n, row in enumerate(rows) if _link_in(row.cell(column)))
    above = [n for n in range(first) if _may_be_header(rows[n], column)]
    if not above:
        return [], [row for n, row in enumerate(rows) if n >= first or row.cell(column).text]
    header = max(above, key=lambda n: _width(rows[n]))
    if _width(rows[header]) == 1:
        # In a single column, titles stand above it.
        header = above[-1]
    return [cell.text for cell in rows[header].cells], rows[header + 1 :]


def _may_be_header(row: Row, column: int) -> bool:
    """A mistyped address in the first row is not."""
    text = row.cell(column).text
    return bool(text) and "//" not in text


def _width(row: Row) -> int:
    return sum(1 for cell in row.cells if cell.text)


def _is_comment(row: Row) -> bool:
    return row.cell(0).text.startswith("#") and len(row.cells) == 1 and not row.cell(0).link


def _header(headers: list[str], number: int) -> str:
    name = headers[number] if number < len(headers) else ""
    if name and headers.index(name) == number:
        return name
    return f"{name or 'column'} {_letter(number)}"


def _letter(column: int) -> str:
    """As a spreadsheet names it. The library is slow to import, and most harvests need none."""
    from openpyxl.utils import get_column_letter

    return str(get_column_letter(column + 1))


def _link_in(cell: Cell) -> str | None:
    for text in filter(None, (cell.link, cell.text.strip("<>"))):
        if (SCHEME.match(text) or BARE_ADDRESS.fullmatch(text)) and not SEVERAL.search(text):
            return text
    return None


def _names_a_page(cell: Cell) -> bool:
    link = _link_in(cell) or ""
    bare = BARE_ADDRESS.fullmatch(link)
    return bool(bare["rest"] if bare else link)
