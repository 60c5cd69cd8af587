"""The parts of a page that could each be a record of a schema other than `product`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from extraction.html.element import Element
from extraction.sdom.reading import ENTRY, ROW
from extraction.sdom.scope import Scope
from extraction.structure.tables import is_headed
from extraction.visual.areas import Line

MAX_ENTRY_LINES = 40
MAX_SERIES = 4


def find_series(subject: Scope, heading: int | None) -> Iterator[list[Scope]]:
    """A table's rows, a listing's entries, and the stretches in which a term's values repeat."""
    page, schema = subject.page, subject.schema
    for table in page.view.tables:
        is_data = (
            is_headed(table, schema.terminology) or len(table.rows) == 1 or not table.has_headers
        )
        if is_data and page.view.regions.is_content(table.element):
            rows = []
            for row in table.rows:
                cells = filter(None, row.cells)
                lines = dict.fromkeys(
                    one for cell in cells for one in page.layout.lines_in(cell.element)
                )
                rows.append(
                    Scope(page, schema, ROW, list(lines), None, table, row, holder=table.element)
                )
            yield rows
    for listing in page.view.listings:
        scopes = [
            Scope(page, schema, ENTRY, one.lines, one, holder=listing.element)
            for one in listing.entries
        ]
        # Entries that share a line are the items of one value, such as its authors.
        if all(a.lines[-1].index != b.lines[0].index for a, b in pairwise(scopes)):
            yield scopes
    yield from _repeated(subject, heading)


def _repeated(subject: Scope, heading: int | None) -> Iterator[list[Scope]]:
    """A series for each of the longest rows of like values. None runs past the page's heading."""
    page = subject.page
    rows: defaultdict[tuple[object, ...], dict[int, Element]] = defaultdict(dict)
    for found in subject.candidates.values():
        for one in sorted(found, key=lambda one: one.line or 0):
            has = one.features.get
            is_plain = has("labelled") or has("recognised") or has("led_in") or has("plain_price")
            if one.line is None or not is_plain or has("one_of_many") or has("of_another"):
                continue
            if page.view.regions.is_content(one.place):
                block = page.lines[one.line].area.element
                look = block.tag, block.attrs.get("class")
                rows[one.term, one.label, look, one.line < (heading or 0)].setdefault(
                    one.line, block
                )
    for row in sorted(rows.values(), key=len, reverse=True)[:MAX_SERIES]:
        anchors = list(row)
        gaps = [second - first for first, second in pairwise(anchors)]
        if gaps and sorted(gaps)[len(gaps) // 2] <= MAX_ENTRY_LINES:
            holder = row[anchors[0]].common_ancestor(row[anchors[-1]])
            parts = _entries(subject, anchors, holder)
            yield [Scope(page, subject.schema, ENTRY, lines, holder=holder) for lines in parts]


def _entries(subject: Scope, anchors: list[int], holder: Element) -> list[list[Line]]:
    everything = subject.page.lines
    lines = subject.page.layout.lines_in(holder)
    breaks = {
        line.index: _break_before(subject, previous, line) for previous, line in pairwise(lines)
    }
    # Between two values, the entries part where the break is greatest.
    cuts = [
        max(range(first + 1, second + 1), key=breaks.__getitem__)
        for first, second in pairwise(anchors)
    ]
    # A value of the page's own may stand in the row; its part of the page opens in another look.
    look = Counter(_look(everything[cut]) for cut in reversed(cuts)).most_common(1)[0][0]
    weakest = min(breaks[cut] for cut in cuts if _look(everything[cut]) == look)
    entries: list[list[Line]] = []
    for line in lines:
        if line.index not in breaks or breaks[line.index] >= weakest:
            # What opens in another look, such as a heading or a pager, is no entry.
            entries.append([line] if _look(line) == look else [])
        elif entries[-1] and len(entries[-1]) < MAX_ENTRY_LINES:
            entries[-1].append(line)
    return [entry for entry in entries if entry]


def _break_before(subject: Scope, previous: Line, line: Line) -> tuple[float, ...]:
    """How strong the break between two lines is: by how little they share, then by their look."""
    # The nearer to the root the lines meet, the less they share.
    depth = len(list(previous.area.element.common_ancestor(line.area.element).ancestors()))
    run, is_plain = line.runs[0], not subject.tree.opens_with_label(line)
    is_cut = previous.area is not line.area
    return -depth, is_cut and is_plain, run.style.size, run.style.bold and is_plain, bool(run.link)


def _look(line: Line) -> tuple[str, float, bool]:
    style = line.runs[0].style
    return line.area.element.tag, style.size, style.bold
