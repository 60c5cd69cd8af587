"""Finding entries where a term's values repeat, however few or loosely built the entries are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from extraction.html.element import Element
from extraction.sdom.described.candidates import MIN_SCORE, Candidate, Signal
from extraction.sdom.described.lists.scopes import Scope, Series
from extraction.sdom.described.page.sheet import Sheet
from extraction.visual.areas import Line

MAX_ENTRY_LINES = 40
MAX_SERIES = 4


def repeated_series(
    sheet: Sheet, candidates: Iterable[Candidate], heading: int | None
) -> Iterator[Series]:
    """A series for each of the longest rows of like values. None runs past the page's heading."""
    rows: defaultdict[tuple[object, ...], dict[int, Element]] = defaultdict(dict)
    for one in candidates:
        if one.line is None or one.source is Signal.BYLINE:
            continue
        if sheet.view.regions.is_content(one.element) and one.score() >= MIN_SCORE:
            block = sheet.lines[one.line].area.element
            look = block.tag, block.attrs.get("class")
            kind = (one.term.name, one.source, one.label, look, one.line < (heading or 0))
            rows[kind].setdefault(one.line, block)
    for row in sorted(rows.values(), key=len, reverse=True)[:MAX_SERIES]:
        anchors = list(row)
        gaps = [second - first for first, second in pairwise(anchors)]
        if gaps and sorted(gaps)[len(gaps) // 2] <= MAX_ENTRY_LINES:
            holder = row[anchors[0]].common_ancestor(row[anchors[-1]])
            yield Series(holder, _entries(sheet, anchors, holder))


def _entries(sheet: Sheet, anchors: list[int], holder: Element) -> list[Scope]:
    lines = [line for line in sheet.layout.lines_in(holder) if line.runs]
    breaks = {
        line.index: _break_before(sheet, previous, line) for previous, line in pairwise(lines)
    }
    # Between two values, the entries part where the break is greatest.
    cuts = [
        max((one for one in range(first + 1, second + 1) if one in breaks), key=breaks.__getitem__)
        for first, second in pairwise(anchors)
    ]
    # A value of the page's own may stand in the row; its part of the page opens in another look.
    openings = Counter(_look(sheet.lines[cut]) for cut in reversed(cuts))
    look = openings.most_common(1)[0][0]
    weakest = min(breaks[cut] for cut in cuts if _look(sheet.lines[cut]) == look)
    entries: list[list[Line]] = []
    for line in lines:
        is_break = line.index not in breaks or breaks[line.index] >= weakest
        if is_break:
            # What opens in another look, such as a heading or a pager, is no entry.
            entries.append([line] if _look(line) == look else [])
        elif entries[-1] and len(entries[-1]) < MAX_ENTRY_LINES:
            entries[-1].append(line)
    return [Scope(entry) for entry in entries if entry]


def _break_before(sheet: Sheet, previous: Line, line: Line) -> tuple[int, bool, float, bool, bool]:
    """How strong the break between two lines is: by how little they share, then by their look."""
    # The nearer to the root the lines meet, the less they share.
    meeting = previous.area.element.common_ancestor(line.area.element)
    depth = len(list(meeting.ancestors()))
    run = line.runs[0]
    is_plain_start = not sheet.begins_with_label(line)
    is_cut = previous.area is not line.area
    return (
        -depth,
        is_cut and is_plain_start,
        run.style.size,
        run.style.bold and is_plain_start,
        bool(run.link),
    )


def _look(line: Line) -> tuple[str, float, bool]:
    style = line.runs[0].style
    return line.area.element.tag, style.size, style.bold
