"""Laying a page out: one walk that turns elements and their styles into areas, lines and runs."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from extraction.css.cascade import compute_styles
from extraction.css.sheets import Stylesheets
from extraction.css.style import Style
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.visual.areas import Area, Line, Run
from extraction.visual.layout import Layout
from extraction.vocabulary import fold

NEVER_TEXT = frozenset({"head", "script", "style", "template", "title", "noframes", "noembed"})
# Boxes that stand between words, and whose content is not the page's text.
OPAQUE = frozenset({"img", "svg", "input", "textarea", "iframe", "video", "audio", "canvas"})
BUTTONS = ("submit", "button")
# Side by side, these still read as separate things.
SPACED = frozenset({"button", "select", "label", "li", "dt", "dd", "td", "th"})
BOXES = frozenset({"div", "li", "p", "ul", "dl", "dt", "dd", "td", "table", "article", "section"})
BOXES |= {"h1", "h2", "h3", "h4", "h5", "h6"}
IN_LINE = frozenset({"inline", "contents"})
UNSEEN_CHARACTERS = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
# Adding to a run copies it, so a very long one is left as it is.
LONGEST_MERGE = 1000


def lay_out(document: Document, stylesheets: Stylesheets | None = None) -> Layout:
    """The page as a reader sees it. `stylesheets` holds linked sheets by their address."""
    styles = compute_styles(document, stylesheets or {})
    flow = _Flow(document, styles)
    flow.walk()
    return Layout(
        document=document,
        root=flow.area,
        lines=flow.lines,
        runs=flow.runs,
        styles=styles,
        run_starts=flow.run_starts,
        run_ends=flow.run_ends,
        default=_default_style(flow.runs),
    )


def opens_area(element: Element, style: Style) -> bool:
    """Blocks do; so do boxes that are merely set side by side, as cards often are."""
    display = style.display
    return display not in IN_LINE and (not display.startswith("inline") or element.tag in BOXES)


class _Flow:
    """Text flowing into lines, in reading order."""

    def __init__(self, document: Document, styles: list[Style]) -> None:
        self.lines: list[Line] = []
        self.runs: list[Run] = []
        self.run_starts = [0] * len(styles)
        self.run_ends = [0] * len(styles)
        self.area = Area(document.root, None)
        self._styles = styles
        self._line: Line | None = None
        self._links: list[Element | None] = [None]
        self._gap = False
        # For each area with an `<hr>`: how many children it had at each.
        self._cuts: dict[Area, list[int]] = {}

    def walk(self) -> None:
        element, styles = self.area.element, self._styles
        parts = iter(element.content)
        waiting: list[tuple[Element, Iterator[Element | str]]] = []
        while True:
            for part in parts:
                if not isinstance(part, str):
                    if self._enter(part):
                        waiting.append((element, parts))
                        element, parts = part, iter(part.content)
                        break
                elif not part.isspace() or styles[element.index].keeps_line_breaks:
                    self._write(part, element)
                else:
                    self._gap = True
            else:
                self._leave(element)
                if not waiting:
                    return
                element, parts = waiting.pop()

    def _enter(self, element: Element) -> bool:
        """Begin an element, and say whether to go inside it."""
        tag, style = element.tag, self._styles[element.index]
        if tag in NEVER_TEXT or (tag in OPAQUE and not _is_button(element)):
            self._pass_over(element)
            return False
        self.run_starts[element.index] = len(self.runs)
        if tag == "hr" and not style.hidden:
            self._end_line()
            self._cuts.setdefault(self.area, []).append(len(self.area.children))
        elif tag == "br":
            self._end_line()
        elif style.display == "block" or (style.display != "inline" and opens_area(element, style)):
            if self._line:
                self._end_line()
            self.area = Area(element, self.area, [], len(self.lines))
        elif tag in SPACED:
            self._gap = True
        if tag == "a" and "href" in element.attrs:
            self._links.append(element)
        elif tag == "input":
            self._write(f" {element.attrs.get('value', '')} ", element)
        if style.before:
            self._write(style.before, element)
        return True

    def _pass_over(self, element: Element) -> None:
        here = [len(self.runs)] * (element.end - element.index)
        self.run_starts[element.index : element.end] = here
        self.run_ends[element.index : element.end] = here
        self._gap |= element.tag in OPAQUE

    def _leave(self, element: Element) -> None:
        if after := self._styles[element.index].after:
            self._write(after, element)
        self.run_ends[element.index] = len(self.runs)
        if self._links[-1] is element:
            self._links.pop()
        area = self.area
        if area.element is not element:
            self._gap |= element.tag in SPACED
            return
        if self._line:
            self._end_line()
        area.end = len(self.lines)
        if area in self._cuts:
            _cut(area, self._cuts.pop(area))
        if area.parent:
            self.area = area.parent
            if area.children:
                area.parent.children.append(area)

    def _write(self, text: str, element: Element) -> None:
        style = self._styles[element.index]
        if style.keeps_line_breaks and "\n" in text:
            *ended, text = text.split("\n")
            for line in ended:
                self._write(line, element)
                self._end_line()
        if not text or text.isspace():
            self._gap |= bool(text)
            return
        if not text.isascii() and not text.isprintable():
            text = text.translate(UNSEEN_CHARACTERS)
        if words := " ".join(text.split()):
            self._add(words, element, style, self._gap or text[0].isspace())
            self._gap = text[-1].isspace()

    def _add(self, words: str, element: Element, style: Style, gap: bool) -> None:
        line, link = self._line, self._links[-1]
        if line is None:
            line = self._line = Line(self.area, len(self.lines))
            gap = False
        elif (last := line.runs[-1]).element is element and len(last.text) < LONGEST_MERGE:
            # A comment or an empty element parts the source's text, but not what is seen.
            last.text += " " + words if gap else words
            return
        elif link and last.link and link is not last.link:
            gap = True
        run = Run(words, element, style, line, link, len(self.runs), gap)
        line.runs.append(run)
        self.runs.append(run)

    def _end_line(self) -> None:
        if line := self._line:
            _compose(line)
            self.lines.append(line)
            self.area.children.append(line)
            self._line = None


def _is_button(element: Element) -> bool:
    return element.tag == "input" and element.attrs.get("type", "").lower() in BUTTONS


def _compose(line: Line) -> None:
    """Give the line its text: that of its least hidden runs."""
    runs = line.runs
    if len(runs) == 1:
        line.text, line.hidden, runs[0].offset = runs[0].text, runs[0].style.hidden, 0
    else:
        line.hidden = min(run.style.hidden for run in runs)
        line.runs, parts, size, gap = [], [], 0, False
        for run in runs:
            gap |= run.space_before
            if run.style.hidden == line.hidden:
                run.space_before = gap and size > 0
                run.offset = size + run.space_before
                parts.append(" " + run.text if run.space_before else run.text)
                size, gap = run.offset + len(run.text), False
                line.runs.append(run)
        line.text = "".join(parts)
    line.folded = fold(line.text)


def _cut(area: Area, cuts: list[int]) -> None:
    """Put the stretches between the area's rules into areas of their own."""
    stretches = [area.children[a:b] for a, b in pairwise([0, *cuts, len(area.children)]) if a < b]
    if len(stretches) < 2:
        return
    area.children = []
    start = area.start
    for stretch in stretches:
        last = stretch[-1]
        end = last.end if isinstance(last, Area) else last.index + 1
        part = Area(area.element, area, stretch, start, end)
        for child in stretch:
            if isinstance(child, Area):
                child.parent = part
            else:
                child.area = part
        area.children.append(part)
        start = end


def _default_style(runs: list[Run]) -> Style:
    """The size and the colour of most of the text that shows."""
    amounts: Counter[Style] = Counter()
    for run in runs:
        amounts[run.style] += len(run.text)
    sizes: Counter[float] = Counter()
    colors: Counter[str] = Counter()
    for style, amount in amounts.items():
        if not style.hidden:
            sizes[style.size] += amount
            colors[style.color] += amount
    if not sizes:
        return Style()
    return Style(size=sizes.most_common(1)[0][0], color=colors.most_common(1)[0][0])
