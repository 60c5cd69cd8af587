"""A page is a tree of areas; an area holds lines and smaller areas; a line holds runs."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from extraction.css.style import Style
from extraction.html.element import Element


@dataclass(slots=True, eq=False)
class Run:
    """The text that one element gives a line without a break, with its spaces collapsed."""

    text: str
    element: Element
    style: Style
    line: Line = field(repr=False)
    # The `<a href>` that holds it.
    link: Element | None
    # Its place in `Layout.runs`.
    index: int
    space_before: bool
    # Where it begins in its line's text; -1 when it is hidden more deeply than the line.
    offset: int = -1


@dataclass(slots=True, eq=False)
class Line:
    """The text between two block borders or line breaks."""

    area: Area = field(repr=False)
    # Its place in `Layout.lines`.
    index: int
    # The runs that make up `text`. Those hidden within the line are only in `Layout.runs`.
    runs: list[Run] = field(default_factory=list, repr=False)
    text: str = ""
    # The text after `vocabulary.fold`.
    folded: str = field(default="", repr=False)
    hidden: int = 0

    @property
    def element(self) -> Element:
        """The smallest element that holds the whole line."""
        return self.runs[0].element.common_ancestor(self.runs[-1].element)

    def runs_between(self, start: int, end: int) -> list[Run]:
        """The runs that `text[start:end]` is made of."""
        first = bisect_right(self.runs, start, key=lambda run: run.offset + len(run.text))
        return self.runs[first : bisect_left(self.runs, end, first, key=lambda run: run.offset)]


@dataclass(slots=True, eq=False)
class Area:
    """A block that holds text. `<hr>` cuts one into parts, which share its element."""

    element: Element
    parent: Area | None = field(repr=False)
    children: list[Area | Line] = field(default_factory=list, repr=False)
    # Its lines are `Layout.lines[start:end]`.
    start: int = 0
    end: int = 0
