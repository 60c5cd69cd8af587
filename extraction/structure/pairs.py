"""Labels with their values, however a page sets them out: in rows, in boxes or in one line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.html.element import HEADINGS
from extraction.schemas import Term
from extraction.schemas.labels import Terminology
from extraction.structure import rows
from extraction.structure.excerpt import Excerpt
from extraction.structure.labels import MAX_KNOWN_LENGTH, Label, find_labels
from extraction.structure.node import Node, NodeKind, make_node
from extraction.values.characters import has_letter
from extraction.visual.areas import Area, Line, Run
from extraction.visual.layout import Layout
from extraction.visual.tables import Table

MAX_LABEL_LENGTH, MAX_LABEL_WORDS = 100, 12
MAX_VALUE_LENGTH = 600
# Under a lone label, more than this is a section and not a value.
MAX_LOOSE_LINES, MAX_LOOSE_LENGTH = 2, 120
# A colon, a row of dots that leads to the value, or the mark of a tooltip.
LABEL_END = re.compile(r"(?:[-–:：…ⓘ\s]|\.{2,}+|(?<= )\?)++$")
BULLETS = "•·▪●■*-–—✓✔>? "
VALUE_EDGES = " :：;；,，|｜、"
BRACKETS = {"(": ")", "[": "]", "（": "）", "〈": "〉", "【": "】"}
CONTROLS = ("option", "button", "select", "input")
NO_ADDRESS = ("", "#", "javascript")


@dataclass(slots=True, eq=False)
class Pair:
    label: Excerpt
    # One excerpt for each line of the value. There is none after "Origin:" with nothing to follow.
    value: list[Excerpt]
    kind: NodeKind
    # The label's words.
    name: str

    def node(self, layout: Layout) -> Node:
        """The label above its value."""
        label = make_node(layout, [self.label], self.kind)
        label.label = self.name
        label.children = [make_node(layout, [excerpt]) for excerpt in self.value]
        return label


def find_pairs(
    layout: Layout,
    areas: Iterable[Area],
    lines: Sequence[Line],
    tables: Iterable[Table],
    terminology: Terminology[Term],
) -> list[Pair]:
    """The pairs among the lines, each line used once. `areas` come innermost first."""
    free = set(lines)
    pairs = []

    def take(label: Excerpt, value: list[Excerpt], kind: NodeKind) -> None:
        used = {label.line, *(excerpt.line for excerpt in value)}
        if value and used <= free and (pair := _pair(label, value, kind)):
            free.difference_update(used)
            pairs.append(pair)

    for table in tables:
        for label, value in rows.under_headers(layout, table):
            take(label, value, NodeKind.ROW_LABEL)
    for area in areas:
        for label, value in rows.in_area(layout, area):
            take(label, value, NodeKind.ROW_LABEL)
    for line in lines:
        if line not in free:
            continue
        labels = find_labels(line, terminology)
        if _is_lone_label(line, labels, terminology):
            kind = NodeKind.COLON_LABEL if labels else NodeKind.WORD_LABEL
            take(Excerpt.whole(line), _value_beneath(layout, line, bool(labels)), kind)
        elif labels:
            pairs += pairs_in_line(line, labels)
    rows.qualify_repeated(layout, pairs)
    return pairs


def pairs_in_line(line: Line, labels: list[Label]) -> Iterator[Pair]:
    """Each value runs to the next label."""
    last = Label(len(line.text), 0, False)
    for label, following in pairwise([*labels, last]):
        value = Excerpt(line, label.end, following.start).stripped(VALUE_EDGES)
        kind = NodeKind.COLON_LABEL if label.has_colon else NodeKind.WORD_LABEL
        words = Excerpt(line, label.start, label.end).stripped()
        if pair := _pair(words, [value] if value.text else [], kind):
            yield pair


def _is_lone_label(line: Line, labels: list[Label], terminology: Terminology[Term]) -> bool:
    if labels:
        return labels[0].start == 0 and labels[0].end == len(line.text)
    if len(line.text) > MAX_KNOWN_LENGTH or line.area.element.tag in HEADINGS[:3]:
        return False
    return terminology.exact(line.folded.partition("(")[0]) is not None


def _value_beneath(layout: Layout, line: Line, has_colon: bool) -> list[Excerpt]:
    """A label on a line of its own names the small block that follows it in the same box."""
    if line.runs[0].link or line.index + 1 == len(layout.lines):
        return []
    following = layout.lines[line.index + 1]
    # In a row of several cells the value is in the same row, though it be a picture.
    row = line.area.element.parent
    if row and row.tag == "tr" and row.children[1:] and following.runs[0].element not in row:
        return []
    value: Area | Line = following
    holder = following.area
    while holder.start > line.index and holder.parent:
        value, holder = holder, holder.parent
    box = line.area
    while box is not holder and box.end - box.start == 1 and box.parent:
        box = box.parent
    if box is not holder or following.hidden != line.hidden:
        return []
    lines = rows.lines_of(layout, value)
    is_long = len(lines) > MAX_LOOSE_LINES or len(following.text) > MAX_LOOSE_LENGTH
    if is_long or ":" in following.folded.replace("://", "") or rows.is_code(following):
        return []
    stands_out = line.runs[0].style.bold and not following.runs[0].style.bold
    is_alone = holder.end - holder.start == 2 and following.area.element.tag not in HEADINGS
    return list(map(Excerpt.whole, lines)) if has_colon or is_alone or stands_out else []


def _pair(label: Excerpt, value: list[Excerpt], kind: NodeKind) -> Pair | None:
    """The pair, if the label is a few words and no sentence."""
    if label.end - label.start > 2 * MAX_LABEL_LENGTH:
        return None
    if sum(one.end - one.start for one in value) > MAX_VALUE_LENGTH:
        return None
    label = _without_controls([label])[0]
    value = _without_controls(value)
    name = LABEL_END.sub("", label.text.lstrip(BULLETS))
    if value and name[:1] in BRACKETS and value[-1].text.endswith(BRACKETS[name[0]]):
        name, value[-1] = name[1:], value[-1]._replace(end=value[-1].end - 1)
    is_short = len(name) <= MAX_LABEL_LENGTH and name.count(" ") < MAX_LABEL_WORDS
    is_whole = name.count("(") == name.count(")") and not name.endswith(("!", '"'))
    return Pair(label, value, kind, name) if is_short and is_whole and has_letter(name) else None


def _without_controls(excerpts: list[Excerpt]) -> list[Excerpt]:
    """A label or a value, less the button that follows it: "Help", "Follow", "Show more"."""
    kept = list(excerpts)
    if not kept or is_control(kept[0].runs[0]):
        return kept
    while is_control((runs := kept[-1].runs)[-1]):
        last = kept.pop()
        if runs[1:]:
            kept.append(last._replace(end=Excerpt.of(runs[-2]).end))
    return kept


def is_control(run: Run) -> bool:
    is_action = run.link is not None and run.link.attrs["href"].partition(":")[0] in NO_ADDRESS
    holder = run.element.parent or run.element
    return is_action or run.element.tag in CONTROLS or holder.tag == "button"
