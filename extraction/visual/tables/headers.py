"""Telling headers from data: by tag, by look, and by what the cells beneath them hold."""

from collections.abc import Hashable, Sequence
from itertools import dropwhile

from extraction.html.element import Element
from extraction.schemas import load_schema
from extraction.visual.layout import Layout, join_runs
from extraction.visual.tables.contents import CLEAR_MAJORITY, Content, content_of, contrasts
from extraction.visual.tables.spans import PlacedRow
from extraction.visual.text import COLONS
from extraction.vocabulary import phrases

HEADER_ROLES = ("columnheader", "rowheader")
SORT_MARKS = " ▲▼△▽▴▾↑↓↕⇅⇵"
MAX_HEADER_ROWS = 6
# On average, over a row.
MAX_LABEL_LENGTH = 40
# How many rows are enough to see what the data looks like.
SAMPLE_ROWS = 12
# Over fewer rows than this, a first row may differ from the others by chance.
MIN_ROWS_BELOW = 3


def find_head(layout: Layout, rows: Sequence[PlacedRow], declared: bool) -> range:
    """The places of the header rows; a title or a toolbar may come before them."""
    for top, row in enumerate(rows[:-1][:MAX_HEADER_ROWS]):
        below = _below(rows, top)
        if _is_header(layout, row, below, declared):
            start, end = top, top + 1
            while start and _groups_columns(layout, rows[start - 1]):
                start -= 1
            while end < min(len(rows) - 1, top + MAX_HEADER_ROWS) and _continues(layout, rows, end):
                end += 1
            return range(start, end)
        if not declared or not _is_sparse(row, below):
            break
    return range(0)


def has_row_headers(layout: Layout, rows: Sequence[PlacedRow]) -> bool:
    """Whether each row opens with a label: a header cell, a bold one, or one with a colon."""
    sample = [row for row in rows[:SAMPLE_ROWS] if len(row) > 1]
    labelled = sum(_opens_with_label(layout, row) for row in sample)
    return labelled > CLEAR_MAJORITY * len(sample)


def is_emphasised(layout: Layout, element: Element) -> bool:
    runs = layout.runs_in(element)
    return is_tagged(element) or (bool(runs) and runs[0].style.bold)


def is_tagged(cell: Element) -> bool:
    return cell.tag == "th" or group_tag(cell) == "thead" or cell.attrs.get("role") in HEADER_ROLES


def group_tag(cell: Element) -> str:
    """Whether the cell is in the table's `thead`, `tbody` or `tfoot`."""
    group = cell.parent.parent if cell.parent else None
    return group.tag if group else ""


def header_text(layout: Layout, element: Element) -> str:
    """A header without the controls for sorting and filtering that it holds."""
    controls = phrases("tables", "control")
    depth = layout.style(element).hidden
    runs = [run for run in layout.runs_in(element) if run.style.hidden <= depth]
    kept = [
        run
        for run in runs
        if run.element.tag != "option" and not controls.is_all_of(run.text.lower())
    ]
    return join_runs(kept or runs).strip(SORT_MARKS)


def _below(rows: Sequence[PlacedRow], number: int) -> Sequence[PlacedRow]:
    return rows[number + 1 : number + 1 + SAMPLE_ROWS]


def _is_all_tagged(row: PlacedRow) -> bool:
    return all(is_tagged(one.cell.element) for one in row)


def _has_spans(row: PlacedRow) -> bool:
    return any(one.end - one.start > 1 for one in row)


def _is_sparse(row: PlacedRow, below: Sequence[PlacedRow]) -> bool:
    return len(row) < max(map(len, below)) and (len(row) == 1 or _has_spans(row))


def _groups_columns(layout: Layout, row: PlacedRow) -> bool:
    """A sparse row above the headers groups them, unless it is a title or a toolbar."""
    contents = {content_of(layout, one) for one in row}
    is_indented = row[0].start > 0 and Content.LINK not in contents
    return _has_spans(row) and (is_indented or (len(row) > 1 and contents == {Content.WORDS}))


def _is_header(layout: Layout, row: PlacedRow, below: Sequence[PlacedRow], declared: bool) -> bool:
    if _is_all_tagged(row):
        return len(row) > 1 or not is_tagged(below[0][0].cell.element) or row[0].start > 0
    if len(row) < 2 or sum(len(one.cell.text) for one in row) > MAX_LABEL_LENGTH * len(row):
        return False
    if _opens_with_label(layout, row) and _opens_with_label(layout, below[0]):
        return False
    if _is_bolder(layout, row, below):
        return declared or contrasts(layout, row, below) is not None
    return _names_what_is_below(layout, row, below, declared)


def _is_bolder(layout: Layout, row: PlacedRow, below: Sequence[PlacedRow]) -> bool:
    if not _is_bold(layout, row):
        return False
    # Further rows of headers may follow, and a few totals.
    data = list(dropwhile(bool, (_is_bold(layout, other) for other in below)))
    return len(data) > len(below) / 2 and sum(data) < (1 - CLEAR_MAJORITY) * len(data)


def _is_bold(layout: Layout, row: PlacedRow) -> bool:
    return sum(is_emphasised(layout, one.cell.element) for one in row) > CLEAR_MAJORITY * len(row)


def _names_what_is_below(
    layout: Layout, row: PlacedRow, below: Sequence[PlacedRow], declared: bool
) -> bool:
    """Words name the figures or links beneath them, and other words too when painted apart."""
    data = contrasts(layout, row, below)
    if data is None:
        return False
    has_blank_corner = row[0].start > 0 and all(other[0].start == 0 for other in below)
    if _is_painted_apart(layout, row, below) or (data and has_blank_corner):
        return True
    if len(row) > 2 and (len(data) > 1 or (data and declared and len(below) > 1)):
        return declared or len(below) >= MIN_ROWS_BELOW
    # Two words over pairs of label and value are such a pair, unless the columns are uniform.
    if declared and len(data) == len(row) == len(below[0]) and len(below) >= MIN_ROWS_BELOW:
        return True
    terms = (load_schema("product").term_for(one.cell.text) for one in row)
    return bool(data) and {"name", "price"} <= {term.name for term in terms if term}


def _is_painted_apart(layout: Layout, row: PlacedRow, below: Sequence[PlacedRow]) -> bool:
    """No row beneath has its colours. Rows may take turns in two, so it takes three to tell."""
    paint = _paint(layout, row)
    others = {_paint(layout, other) for other in below if len(other) > 1}
    is_regular = len(others) == 1 or (len(others) == 2 and len(below) >= MIN_ROWS_BELOW)
    return is_regular and paint not in others and (len(row) > 2 or paint[0] != "")


def _paint(layout: Layout, row: PlacedRow) -> tuple[str, Hashable]:
    """What the markup says of a row's background, and the size and colour of its text."""
    cell = row[-1].cell.element
    marks = []
    for attrs in (cell.attrs, (cell.parent or cell).attrs):
        names = attrs.get("class", "").lower()
        marks += [word for word in phrases("tables", "head_class").all if word in names]
        marks.append(attrs.get("bgcolor", "").lower())
    run = layout.runs_in(cell)[0]
    return "".join(marks), (run.style.size, None if run.link else run.style.color)


def _continues(layout: Layout, rows: Sequence[PlacedRow], number: int) -> bool:
    """Whether the row under a header is one too: it looks the same, or divides a spanning cell."""
    row, above, below = rows[number], rows[number - 1], _below(rows, number)
    own = [one for one in row if one not in above]
    if not own:
        return True
    # A `<thead>` says where the head ends, unless it holds the whole table.
    if (
        group_tag(own[0].cell.element) == "thead"
        and group_tag(rows[-1][-1].cell.element) != "thead"
    ):
        return True
    if len(own) < len(row):
        return _has_spans(above) or _is_bold(layout, own)
    if len(own) == 1 and own[0].start == 0:
        return False
    if _is_all_tagged(own):
        return not _is_all_tagged(below[-1])
    if len(row) < len(above) and _has_spans(row):
        return False
    if _is_bolder(layout, row, below):
        return _has_spans(above) or bool(contrasts(layout, row, below))
    undivided = {one.start for one in above if one.end - one.start == 1}
    if _is_all_tagged(above) and any(one.start in undivided for one in row):
        return False
    return _has_spans(above) and _names_what_is_below(layout, row, below, declared=True)


def _opens_with_label(layout: Layout, row: PlacedRow) -> bool:
    first, last = row[0].cell, row[-1].cell
    if row[0].start > 0 or len(row) < 2:
        return False
    marked = is_emphasised(layout, first.element) and not is_emphasised(layout, last.element)
    if first.element.tag == "th" and last.element.tag != "th":
        marked = not is_tagged(last.element)
    return marked or first.text.endswith(COLONS)
