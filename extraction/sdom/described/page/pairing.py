"""Which line holds the value of a label that has a line to itself."""

from extraction.blocks.measures import row_of
from extraction.sdom.described.page.excerpt import Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.visual.areas import Area, Line

# Hidden lines and lone colons may stand between a label and its value.
LINES_TO_VALUE = 4
MAX_PARALLEL_LINES = 40


def value_line(sheet: Sheet, line: Line) -> Line | None:
    """The line that a label on a line of its own rules."""
    if (across := _counterpart(sheet, line)) is not None:
        return across
    worded = (
        one for one in sheet.lines_after(line, LINES_TO_VALUE) if Excerpt.whole(one).has_words
    )
    following = next(worded, None)
    if following is None or _is_label(sheet, following, like=line):
        return None
    return following


def _is_label(sheet: Sheet, line: Line, like: Line) -> bool:
    """Whether the line is the next label. "Dune: Part Two", in a value's look, is not."""
    if not sheet.begins_with_label(line):
        return False
    first = sheet.labels[line.index][0]
    same_look = line.runs[0].style == like.runs[0].style
    same_tag = line.runs[0].element.tag == like.runs[0].element.tag
    if not first.has_colon:
        return same_look and same_tag
    stands_apart = first.ends_line or len(line.runs) > 1
    return stands_apart or first.match is not None or (same_look and line.area is like.area)


def _counterpart(sheet: Sheet, line: Line) -> Line | None:
    """Where a block of labels stands beside or above a block of values, the label's own value."""
    area = row_of(line)
    if area.end >= len(sheet.lines) or not _holds_only_labels(sheet, area):
        return None
    count = area.end - area.start
    beside: Area | None = sheet.lines[area.end].area
    while beside and beside.start == area.end and beside.end - beside.start < count:
        beside = beside.parent
    if beside is None or (beside.start, beside.end) != (area.end, area.end + count):
        return None
    across = sheet.lines[line.index + count]
    return across if across.runs and not sheet.begins_with_label(across) else None


def _holds_only_labels(sheet: Sheet, area: Area) -> bool:
    """Whether most of its lines are a label and no more, and all of them look alike."""
    first, second = sheet.lines[area.start : area.start + 2]
    if not (first.runs and second.runs and first.runs[0].style == second.runs[0].style):
        return False
    if area.end - area.start > MAX_PARALLEL_LINES:
        return False
    lines = sheet.lines[area.start : area.end]
    bare = sum(
        labels[0].place == Excerpt.whole(line)
        for line in lines
        if (labels := sheet.labels.get(line.index))
    )
    return bare * 2 > len(lines)
