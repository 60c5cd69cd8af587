"""Rows that are no data: titles of groups, headers said again, and totals."""

from collections.abc import Iterator, Sequence

from extraction.visual.layout import Layout
from extraction.visual.tables.headers import SORT_MARKS, group_tag, is_emphasised
from extraction.visual.tables.model import Cell
from extraction.visual.tables.spans import PlacedRow
from extraction.visual.text import COLONS
from extraction.vocabulary import fold, phrases

MAX_TITLE_LENGTH = 100
MAX_TOTAL_LENGTH = 60


def is_banner(row: PlacedRow, width: int) -> bool:
    """One cell from the left edge across most of the table is a title or a note."""
    return len(row) == 1 and row[0].start == 0 and width > 1 and 2 * row[0].end > width


def data_rows(
    layout: Layout, head: Sequence[PlacedRow], body: Sequence[PlacedRow], width: int
) -> Iterator[tuple[PlacedRow, Cell | None]]:
    """Each row of data, with the title of its group."""
    headers = {_wording(row) for row in head}
    openings = {wording[0] for wording in headers}
    if head and body and _is_a_footer(body[-1], head[-1]):
        body = body[:-1]
    group = None
    for row in body:
        text = row[0].cell.text
        if is_banner(row, width) or _is_lone_title(layout, row, width):
            group = row[0].cell if len(text) <= MAX_TITLE_LENGTH else group
        elif not (text.strip(SORT_MARKS) in openings and _wording(row) in headers):
            yield row, group


def is_bare_total(row: PlacedRow) -> bool:
    """A row that says "Total" and no more names nothing."""
    text = row[0].cell.text
    return len(text) <= MAX_TOTAL_LENGTH and phrases("tables", "total").is_all_of(fold(text))


def sums_up(layout: Layout, row: PlacedRow, columns: int) -> bool:
    """It opens with "Total" and is set apart, which "Total Care toothpaste" is not."""
    first = row[0].cell
    if group_tag(first.element) == "tfoot":
        return True
    total = phrases("tables", "total")
    if len(first.text) > MAX_TOTAL_LENGTH or not total.starts(fold(first.text)):
        return False
    return len(row) < columns or is_emphasised(layout, first.element)


def _is_a_footer(row: PlacedRow, head: PlacedRow) -> bool:
    """A pager or a note under the table keeps to none of its columns."""
    widest = max(one.end - one.start for one in head)
    return all(one.end - one.start > widest for one in row)


def _is_lone_title(layout: Layout, row: PlacedRow, width: int) -> bool:
    """A row's only text is a title when it is bold or ends in a colon."""
    if len(row) > 1 or row[0].start > 0 or width < 2:
        return False
    cell = row[0].cell
    alone = cell.element.parent is not None and len(cell.element.parent.children) == 1
    return alone or cell.text.endswith(COLONS) or is_emphasised(layout, cell.element)


def _wording(row: PlacedRow) -> tuple[str, ...]:
    return tuple(one.cell.text.strip(SORT_MARKS) for one in row)
