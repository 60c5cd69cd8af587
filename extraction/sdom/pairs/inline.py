"""Pairs within one line: `Weight: 2 kg`, or a label in an element of its own."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.schemas.labels import COLON
from extraction.sdom.pairs.model import Pair, make_pair
from extraction.values.characters import has_digit, has_letter
from extraction.visual.areas import Area, Line
from extraction.visual.layout import join_runs

SEPARATOR = re.compile(r" [|·•/] |[;；，] ?|, |\. ")
SENTENCE_BREAK = re.compile(r"[!?。，]|[a-z]{5}\. |, .*, ")
DASHED = re.compile(r"((?:[^\s:]+ ){1,3})[-–—] ([^:]{1,40})")
MIN_DASHED_LINES = 3
MAX_LABEL_WORDS = 6
MAX_LINE_LENGTH = 400


def colon_pairs(line: Line) -> Iterator[Pair]:
    """Each `label: value` of the line. A later label begins at an element or a separator."""
    text = line.text
    if len(text) > MAX_LINE_LENGTH:
        return
    in_cell = any(
        area and area.element.tag in ("td", "dd") for area in (line.area, line.area.parent)
    )
    labels: list[tuple[int, int, int]] = []
    for colon in COLON.finditer(text):
        since = labels[-1][2] + 1 if labels else 0
        bounds = _label_start(line, since, colon.start())
        if bounds and has_letter(text[bounds[1] : colon.start()]):
            labels.append((*bounds, colon.end()))
    for (_, start, end), (until, _, _) in pairwise([*labels, (len(text), 0, 0)]):
        label = text[start : end - 1]
        if label.strip().count(" ") < MAX_LABEL_WORDS and not SENTENCE_BREAK.search(label):
            value = text[end:until].strip(" |,;")
            if pair := make_pair(label, value, line, line.runs_between(end, until), in_cell):
                yield pair


def _label_start(line: Line, since: int, colon: int) -> tuple[int, int] | None:
    """Where the previous value ends and where the label begins; None if nothing shows that."""
    starts = [
        run.offset
        for run in line.runs
        if since < run.offset < colon and line.text[run.offset : colon].strip()
    ]
    breaks = [
        found for found in SEPARATOR.finditer(line.text, since, colon) if since or "|" in found[0]
    ]
    if breaks and (not starts or breaks[-1].end() >= starts[-1]):
        return breaks[-1].span()
    if starts and (since or line.runs[0].link or has_digit(line.runs[0].text)):
        return starts[-1], starts[-1]
    return None if since else (0, 0)


def dash_pairs(area: Area) -> list[Pair | None]:
    """List items that mostly read `label - value`. One such line alone is a turn of phrase."""
    items = [part for part in area.children if isinstance(part, Area) and part.element.tag == "li"]
    lines = [item.children[0] for item in items if item.end - item.start == 1]
    parted = [
        (line, found)
        for line in lines
        if isinstance(line, Line)
        and (found := DASHED.fullmatch(line.text))
        and not line.runs[0].link
    ]
    if len(parted) < MIN_DASHED_LINES or 2 * len(parted) <= len(items):
        return []
    return [
        make_pair(found[1], found[2], line, line.runs_between(*found.span(2)), True)
        for line, found in parted
    ]


def split_pair(line: Line) -> Pair | None:
    """A line whose first element is the label and whose rest is the value."""
    first, rest = line.runs[0], line.runs[1:]
    if not rest or first.link or first.element is line.area.element or rest[0].style.raised:
        return None
    return make_pair(first.text, join_runs(rest).removeprefix("- "), line, rest, True)
