"""What cells hold, and whether a row holds something else than the columns beneath it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto

from extraction.values.characters import has_letter
from extraction.visual.layout import Layout
from extraction.visual.tables.spans import Placed, PlacedRow

# The share of a row's or column's cells that makes a trait the row's or the column's.
CLEAR_MAJORITY = 0.7
YEAR = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?!\d|[.,]\d+$)")
BAND = re.compile(r"\d+ ?(?:\+|[-–~] ?\d+)")


class Content(Enum):
    WORDS = auto()
    LINK = auto()
    NUMBER = auto()
    # "3 m", "1 month", "15-64".
    MEASURE = auto()
    # "2019", "Q1 2019", "31/12/2019".
    DATE = auto()


def content_of(layout: Layout, placed: Placed) -> Content:
    text = placed.cell.text
    if digits := sum(map(str.isdigit, text)):
        letters = sum(map(str.isalpha, text))
        if text[0].isdigit() or 2 * digits >= letters:
            if YEAR.search(text):
                return Content.DATE
            return Content.MEASURE if letters or BAND.fullmatch(text) else Content.NUMBER
    is_link = "@" in text or layout.runs_in(placed.cell.element)[0].link
    return Content.LINK if is_link else Content.WORDS


def contrasts(layout: Layout, row: PlacedRow, below: Sequence[PlacedRow]) -> list[Content] | None:
    """What the row's columns hold beneath it, words aside; None when the row is data itself."""
    own = {one.start: content_of(layout, one) for one in row}
    # Years and bands head columns only in a series.
    bare = [one for one in row if one.cell.text[0].isdigit() and not has_letter(one.cell.text)]
    if Content.NUMBER in own.values() or len(bare) == 1:
        return None
    usual = _usual_data(layout, below)
    linked = [usual.get(start) for start, content in own.items() if content is Content.LINK]
    # A link over figures sorts them, and then so do the row's other links.
    sorts = Content.NUMBER in linked or Content.DATE in linked
    for start, content in own.items():
        is_name = content is Content.WORDS or (content is Content.LINK and sorts)
        if not is_name and usual.get(start) in (None, content):
            return None
    return [content for start, content in usual.items() if start in own]


def _usual_data(layout: Layout, rows: Sequence[PlacedRow]) -> dict[int, Content]:
    """By its place, what each column mostly holds, unless that is words."""
    columns: defaultdict[int, Counter[Content]] = defaultdict(Counter)
    full = [row for row in rows if len(row) > 1]
    for row in full:
        for one in row:
            if (content := content_of(layout, one)) is not Content.WORDS:
                columns[one.start][content] += 1
    return {
        start: counts.most_common(1)[0][0]
        for start, counts in columns.items()
        if counts.total() > CLEAR_MAJORITY * len(full)
    }
