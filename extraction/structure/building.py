"""Building the logical structure tree.

Phase one nests the texts as their areas nest: each area becomes a `Part` of its parent. Phase two
orders the parts within each area, so that a heavier one rules the lighter ones after it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from extraction.html.element import HEADINGS, Element
from extraction.schemas import Term
from extraction.schemas.labels import Terminology
from extraction.structure.excerpt import Excerpt
from extraction.structure.node import Node, NodeKind, make_node
from extraction.structure.pairs import Pair, find_pairs, is_control
from extraction.structure.rows import lines_of
from extraction.structure.tables import TableTree, is_headed
from extraction.visual.areas import Area, Line, Run
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.visual.text import COLON_WEIGHT, COLONS

# A term and a row header name what follows them, whatever their look.
NAMED_BY = {"dd": "dt", "td": "th"}
# What a sentence that ends in a colon announces.
ANNOUNCED = ("ul", "ol", "dl", "pre", "table")
# A badge or a trail of links may stand before the heading that leads an area.
OPENING_PARTS = 3
MAX_HEADING_LINES, MAX_HEADING_LENGTH = 4, 120
MAX_LABEL_WORDS = 4
# Below any heading: a short label with a colon, and a link that opens its box.
LIGHTEST = 0.5
SENTENCE_ENDS = (".", "!", "。", "！", ";")


@dataclass(slots=True, eq=False)
class Part:
    """A line or an area, as its parent sees it."""

    roots: list[Node]
    # It ends the rule of what weighs no more. Running text weighs nothing, and ends none.
    weight: float = 0.0
    # The node that rules what follows. A larger area has none: its rule ends with it.
    ruler: Node | None = None
    hidden: int = 0
    tag: str = ""


def build_forest(
    layout: Layout,
    tables: Sequence[Table],
    terminology: Terminology[Term],
    sums: Sequence[Sequence[Run]],
    leave_out: Callable[[Element], bool] = lambda element: False,
) -> list[Node]:
    """The page's nodes that nothing rules. `sums` holds the runs of each sum of money."""
    return _Builder(layout, terminology, sums).build(tables, leave_out)


class _Builder:
    def __init__(
        self, layout: Layout, terminology: Terminology[Term], sums: Sequence[Sequence[Run]]
    ) -> None:
        self._layout, self._terminology = layout, terminology
        self._in_sums = {run for runs in sums for run in runs}
        # The first and last line of each sum that is set in several blocks.
        self._split_sums = {
            (runs[0].line.index, runs[-1].line.index + 1)
            for runs in sums
            if runs[0].line is not runs[-1].line
        }
        self._pairs: dict[Line, list[Pair]] = defaultdict(list)
        self._paired: dict[Line, list[Excerpt]] = defaultdict(list)

    def build(self, tables: Sequence[Table], leave_out: Callable[[Element], bool]) -> list[Node]:
        layout = self._layout
        headed = {one.element: one for one in tables if is_headed(one, self._terminology)}
        parts: dict[Area, Part] = {}
        areas, lines = [layout.root], []
        for area in areas:
            for child in area.children:
                if isinstance(child, Line):
                    lines.append(child)
                elif leave_out(child.element):
                    parts[child] = Part([])
                elif whole := self._whole(child, headed):
                    parts[child] = whole
                else:
                    areas.append(child)
        areas.reverse()
        self._note_pairs([area for area in areas if area.children[1:]], lines, tables)
        for area in areas:
            children = [
                parts.pop(child) if isinstance(child, Area) else self._line(child)
                for child in area.children
            ]
            parts[area] = _area_part(area, [part for part in children if part.roots])
        return parts[layout.root].roots

    def _note_pairs(self, areas: list[Area], lines: list[Line], tables: Sequence[Table]) -> None:
        lines.sort(key=lambda line: line.index)
        for pair in find_pairs(self._layout, areas, lines, tables, self._terminology):
            self._pairs[pair.label.line].append(pair)
            for excerpt in (pair.label, *pair.value):
                self._paired[excerpt.line].append(excerpt)

    def _whole(self, area: Area, headed: dict[Element, Table]) -> Part | None:
        """The part of an area that is read as one: a table, code, a long heading or a split sum."""
        layout, tag, size = self._layout, area.element.tag, area.end - area.start
        hidden = layout.style(area.element).hidden
        if table := headed.pop(area.element, None):
            return Part(
                TableTree(layout, table, self._terminology).roots(), 0, None, hidden, "table"
            )
        if tag == "pre" and not _is_plain_text(layout, area):
            lines = layout.lines[area.start : area.end]
            node = make_node(layout, list(map(Excerpt.whole, lines)), NodeKind.CODE)
            node.text = _source_text(area.element)
            return Part([node], hidden=hidden, tag=tag)
        is_heading = tag in HEADINGS and 1 < size <= MAX_HEADING_LINES
        if is_heading or (area.start, area.end) in self._split_sums:
            lines = lines_of(layout, area)
            return self._text(make_node(layout, list(map(Excerpt.whole, lines))), lines[0], tag)
        return None

    def _line(self, line: Line) -> Part:
        layout, whole = self._layout, Excerpt.whole(line)
        if line in self._paired:
            return self._labelled(line)
        if len(line.runs) > 1 and line.area.element.tag not in HEADINGS:
            if links := _row_of_links(line):
                return Part([make_node(layout, [link]) for link in links], hidden=line.hidden)
            if lead := self._lead(line):
                node = make_node(layout, [lead])
                rest = whole._replace(start=lead.end).stripped()
                node.children.append(make_node(layout, [rest]))
                return self._text(node, line, "")
        return self._text(make_node(layout, [whole]), line, line.area.element.tag)

    def _labelled(self, line: Line) -> Part:
        """The line's pairs, and its other words. Those before the first label rule the labels."""
        nodes = [(pair.label.start, pair.node(self._layout)) for pair in self._pairs.get(line, ())]
        start = 0
        for taken in (*sorted(self._paired[line], key=_start), Excerpt(line, len(line.text), 0)):
            if (rest := Excerpt(line, start, taken.start)).has_words:
                nodes.append((start, make_node(self._layout, [rest.stripped(" ,;|，；")])))
            start = taken.end
        roots = [node for _, node in sorted(nodes, key=lambda placed: placed[0])]
        if roots[1:] and roots[0].label is None:
            roots[0].children, roots[1:] = roots[1:], []
        return Part(roots, LIGHTEST, hidden=line.hidden)

    def _lead(self, line: Line) -> Excerpt | None:
        """A link or bold words that open a line which is no sentence: a name before its facts."""
        first = line.runs[0]
        if not (first.link or first.style.bold) or line.text.endswith(SENTENCE_ENDS):
            return None
        for last, run in zip(line.runs, line.runs[1:], strict=False):
            if run.link is not first.link or run.style.bold != first.style.bold:
                is_one_sum = last in self._in_sums and run in self._in_sums
                goes_on = run.text[0].islower() and "@" not in run.text
                is_apart = run.space_before or not run.text[0].isalnum()
                rest = Excerpt.of(run, line.runs[-1])
                if is_one_sum or goes_on or not is_apart or not rest.has_words:
                    return None
                return Excerpt.of(first, last)
        return None

    def _text(self, node: Node, line: Line, tag: str) -> Part:
        """A heading rules, and so does short text that stands out. A sum or a button never does."""
        part, text, run = Part([node], hidden=line.hidden), node.text, line.runs[0]
        weight = node.weight - COLON_WEIGHT * text.endswith(COLONS)
        if tag not in HEADINGS and (parent := line.area.element.parent):
            tag = parent.tag
        if run in self._in_sums and len(text) <= MAX_HEADING_LENGTH / 3:
            return part
        if tag in HEADINGS:
            # Where a stylesheet has levelled the headings, their tags still rank them.
            part.weight = max(weight, 1) + (len(HEADINGS) - HEADINGS.index(tag)) / 10
            node.kind = NodeKind.HEADING
        elif len(text) > MAX_HEADING_LENGTH or text.endswith(SENTENCE_ENDS) or is_control(run):
            return part
        elif weight > 0 and self._stands_out(node):
            part.weight = weight
        elif text.endswith(COLONS) and text.count(" ") < MAX_LABEL_WORDS:
            part.weight = LIGHTEST
        elif node.link and line.index == _opening_line(line):
            part.weight = LIGHTEST / 2
        part.ruler = node if part.weight else None
        return part

    def _stands_out(self, node: Node) -> bool:
        size = self._layout.default.size
        for run in node.runs:
            if run.element.tag in ("code", "tt", "kbd"):
                return False
            if not (run.style.bold or run.style.size > size) and len(run.text) > 1:
                return False
        return True


def _area_part(area: Area, parts: list[Part]) -> Part:
    """An area of one line competes in its parent as that line; a larger one rules nothing more."""
    tag = area.element.tag
    if len(parts) == 1:
        part = parts[0]
        if area.end - area.start > MAX_HEADING_LINES or tag in ("li", "td", "dd"):
            part.ruler = part.ruler if tag == "td" and not _has_neighbours(area) else None
        if tag in (*ANNOUNCED, *NAMED_BY, *NAMED_BY.values()):
            part.tag = tag
        return part
    hidden = min((part.hidden for part in parts), default=0)
    opening = [part.weight for part in parts[:OPENING_PARTS] if part.hidden == hidden]
    weight = 0 if tag in ANNOUNCED[:3] else max(opening, default=0)
    return Part(_ordered(_with_announced(parts), hidden), weight, None, hidden, tag)


def _has_neighbours(cell: Area) -> bool:
    return cell.parent is not None and len(cell.parent.children) > 1


def _with_announced(parts: list[Part]) -> list[Part]:
    """The parts, with each under the term, header or sentence with a colon that announces it."""
    kept: list[Part] = []
    for part in parts:
        last = kept[-1] if kept else None
        if last and NAMED_BY.get(part.tag) == last.tag:
            last.roots[-1].children += part.roots
            last.ruler, last.weight = None, 0
        elif last and part.tag in ANNOUNCED and _announces(last):
            last.roots[-1].children += part.roots
            last.ruler = None
        else:
            kept.append(part)
    return kept


def _announces(part: Part) -> bool:
    node = part.roots[-1]
    is_open = not node.children and part.weight <= LIGHTEST
    return is_open and node.text.endswith(COLONS) and node.kind is not NodeKind.CODE


def _ordered(parts: list[Part], hidden: int) -> list[Node]:
    """Put each part under the nearest heavier one before it, and give the nodes left on top."""
    roots: list[Node] = []
    rulers: list[tuple[float, Node]] = []
    for part in parts:
        depth = len(rulers)
        while depth and rulers[depth - 1][0] <= part.weight:
            depth -= 1
        (rulers[depth - 1][1].children if depth else roots).extend(part.roots)
        # What cannot be seen neither rules what can, nor ends a rule.
        if part.hidden <= hidden:
            rulers[depth:] = [(part.weight, part.ruler)] if part.ruler else []
    return roots


def _start(excerpt: Excerpt) -> int:
    return excerpt.start


def _opening_line(line: Line) -> int:
    """The first line of the smallest area that holds this one and another."""
    area = line.area
    while area.end - area.start == 1 and area.parent:
        area = area.parent
    return area.start


def _row_of_links(line: Line) -> list[Excerpt]:
    """Each link, where several stand in a line with no words between them."""
    links: dict[Element, Excerpt] = {}
    for run in line.runs:
        if run.link:
            start = links[run.link].start if run.link in links else run.offset
            links[run.link] = Excerpt(line, start, run.offset + len(run.text))
        elif any(map(str.isalnum, run.text)):
            return []
    return list(links.values()) if len(links) > 1 else []


def _is_plain_text(layout: Layout, area: Area) -> bool:
    """A whole page in `<pre>` is typed text, with labels of its own, and no listing of code."""
    return area.end - area.start == len(layout.lines) > 1


def _source_text(block: Element) -> str:
    """Code keeps its indents and its empty lines."""
    texts = []
    waiting: list[Element | str] = [block]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str):
            texts.append(part)
        elif part.tag == "br":
            texts.append("\n")
        elif part.tag not in ("script", "style", "button"):
            waiting += reversed(part.content)
    return "".join(texts).strip("\n").rstrip()
