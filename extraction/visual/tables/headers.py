"""Telling headers from data: by tag, by look, and by what the cells beneath them hold."""

from collections.abc import Sequence
from itertools import dropwhile

from extraction.html.element import Element
from extraction.schemas import load_schema
from extraction.visual.layout import Layout, join_runs
from extraction.visual.tables.spans import Placed
from extraction.vocabulary import phrases

HEADER_ROLES = ("columnheader", "rowheader")
SORT_MARKS = " ▲▼△▽▴▾↑↓↕⇅⇵"
MAX_HEADER_ROWS = 6
MAX_LABEL_LENGTH = 60
# How many rows are enough to see what the data looks like.
SAMPLE_ROWS = 12
# The share of a row's or column's cells that makes a trait the row's or the column's.
MOST = 0.7

Line = Sequence[Placed]


def count_header_rows(layout: Layout, rows: Sequence[Line], declared: bool) -> int:
    """How many of the rows, from the top, are headers. Each row holds only cells with text."""
    if len(rows) < 2 or not _is_top_header(layout, rows[0], rows[1 : 1 + SAMPLE_ROWS], declared):
        return 0
    count = 1
    while count < min(len(rows) - 1, MAX_HEADER_ROWS) and _continues_header(layout, rows, count):
        count += 1
    return count


def has_row_headers(layout: Layout, rows: Sequence[Line]) -> bool:
    """Whether each row opens with a label: a header cell, a bold one, or one with a colon."""
    sample = [row for row in rows[:SAMPLE_ROWS] if len(row) > 1]
    labelled = sum(_opens_with_label(layout, row) for row in sample)
    return labelled > MOST * len(sample)


def is_emphasised(layout: Layout, element: Element) -> bool:
    runs = layout.runs_in(element)
    return _is_tagged(element) or (bool(runs) and runs[0].style.bold)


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


def group_tag(cell: Element) -> str:
    """Whether the cell is in the table's `thead`, `tbody` or `tfoot`."""
    group = cell.parent.parent if cell.parent else None
    return group.tag if group else ""


def _is_tagged(cell: Element) -> bool:
    return cell.tag == "th" or group_tag(cell) == "thead" or cell.attrs.get("role") in HEADER_ROLES


def _is_top_header(layout: Layout, row: Line, below: Sequence[Line], declared: bool) -> bool:
    if all(_is_tagged(one.cell.element) for one in row):
        return len(row) > 1 or not _is_tagged(below[0][0].cell.element) or row[0].start > 0
    if len(row) < 2 or not all(len(one.cell.text) <= MAX_LABEL_LENGTH for one in row):
        return False
    if _opens_with_label(layout, row) and _opens_with_label(layout, below[0]):
        return False
    if _stands_out(layout, row, below):
        return declared or not any(_is_figure(one.cell.text) for one in row)
    return _names_what_is_below(layout, row, below, declared)


def _stands_out(layout: Layout, row: Line, below: Sequence[Line]) -> bool:
    """Bold, or of another colour, or styled as a head, where the rows beneath are not."""
    for trait in (_is_bold, _is_named_a_head, _is_tinted):
        if not trait(layout, row):
            continue
        # Further rows of headers may follow.
        data = list(dropwhile(bool, (trait(layout, other) for other in below)))
        if len(data) > len(below) / 2 and sum(data) <= len(data) / 4:
            return trait is _is_bold or not any(_is_figure(one.cell.text) for one in row[1:2])
    return False


def _is_bold(layout: Layout, row: Line) -> bool:
    return sum(is_emphasised(layout, one.cell.element) for one in row) > MOST * len(row)


def _is_named_a_head(layout: Layout, row: Line) -> bool:
    cell = row[-1].cell.element
    names = cell.attrs.get("class", "") + (
        cell.parent.attrs.get("class", "") if cell.parent else ""
    )
    return any(word in names.lower() for word in phrases("tables", "head_class").all)


def _is_tinted(layout: Layout, row: Line) -> bool:
    cell = row[-1].cell.element
    return "bgcolor" in cell.attrs or (cell.parent is not None and "bgcolor" in cell.parent.attrs)


def _names_what_is_below(layout: Layout, row: Line, below: Sequence[Line], declared: bool) -> bool:
    """Words over a column of figures or links name that column."""
    if len(below) < 2 or any(_is_datum(layout, one) for one in row):
        return False
    starts = {one.start for one in row}
    if declared and len(row) > 2:
        return any(_is_column_of_data(layout, start, below) for start in starts)
    # A pair of words over pairs of label and value is itself such a pair, unless it is known.
    terms = (load_schema("product").term_for(one.cell.text) for one in row)
    known = {"name", "price"} <= {term.name for term in terms if term}
    return known and any(_is_column_of_data(layout, start, below) for start in starts)


def _is_column_of_data(layout: Layout, start: int, rows: Sequence[Line]) -> bool:
    data = sum(_is_datum(layout, one) for row in rows for one in row if one.start == start)
    return data > MOST * len(rows)


def _is_datum(layout: Layout, placed: Placed) -> bool:
    text, runs = placed.cell.text, layout.runs_in(placed.cell.element)
    return _is_figure(text) or "@" in text or runs[0].link is not None


def _is_figure(text: str) -> bool:
    digits = sum(map(str.isdigit, text[:MAX_LABEL_LENGTH]))
    return digits > 0 and (text[0].isdigit() or 2 * digits >= sum(map(str.isalpha, text)))


def _continues_header(layout: Layout, rows: Sequence[Line], number: int) -> bool:
    """A row under a header divides it further when it looks the same, or a header spans it."""
    row, above = rows[number], rows[number - 1]
    own = [one for one in row if one not in above]
    if not own:
        return True
    if group_tag(own[0].cell.element) == "thead":
        return True
    divides = any(one.end - one.start > 1 for one in above)
    if len(own) < len(row):
        return divides or _is_bold(layout, own)
    below = rows[number + 1 : number + 1 + SAMPLE_ROWS]
    if len(own) == 1 and own[0].start == 0:
        return False
    if all(_is_tagged(one.cell.element) for one in own):
        return not all(_is_tagged(one.cell.element) for one in below[-1])
    return divides and _stands_out(layout, row, below)


def _opens_with_label(layout: Layout, row: Line) -> bool:
    first, last = row[0].cell, row[-1].cell
    if row[0].start > 0 or len(row) < 2:
        return False
    marked = is_emphasised(layout, first.element) and not is_emphasised(layout, last.element)
    if first.element.tag == "th" and last.element.tag != "th":
        marked = not _is_tagged(last.element)
    return marked or first.text.endswith((":", "："))
