"""The page as a reader sees it, and ways to ask what stands where."""

from collections.abc import Sequence
from dataclasses import dataclass

from extraction.css.style import Style
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.visual.areas import Area, Line, Run


@dataclass(eq=False, repr=False)
class Layout:
    """Lines and runs are in reading order, hidden ones included."""

    document: Document
    root: Area
    lines: list[Line]
    runs: list[Run]
    # By element index: its style, its first run, and the run after its last.
    styles: list[Style]
    run_starts: list[int]
    run_ends: list[int]
    # The look of most of the page's text.
    default: Style

    def style(self, element: Element) -> Style:
        return self.styles[element.index]

    def has_text(self, element: Element) -> bool:
        return self.run_ends[element.index] > self.run_starts[element.index]

    def runs_in(self, element: Element) -> list[Run]:
        """Every run inside the element, hidden or not."""
        return self.runs[self.run_starts[element.index] : self.run_ends[element.index]]

    def lines_in(self, element: Element) -> list[Line]:
        """The lines to which the element gives text, hidden or not."""
        start, end = self.run_starts[element.index], self.run_ends[element.index]
        if start == end:
            return []
        return self.lines[self.runs[start].line.index : self.runs[end - 1].line.index + 1]

    def text(self, element: Element) -> str:
        """What a reader sees in the element, once it is itself opened to view."""
        hidden = self.styles[element.index].hidden
        return join_runs([run for run in self.runs_in(element) if run.style.hidden <= hidden])

    def dismantle(self) -> None:
        """Cut the cycles of a page that is done with, so that it is freed without the collector."""
        for element in self.document.elements:
            element.parent = None
        for line in self.lines:
            line.runs.clear()
        areas = [self.root]
        for area in areas:
            areas += [child for child in area.children if isinstance(child, Area)]
            area.children.clear()


def join_runs(runs: Sequence[Run]) -> str:
    """The runs' text, with a space wherever the page shows a gap or begins a line."""
    parts = []
    previous = None
    for run in runs:
        if previous and (run.space_before or run.line is not previous.line):
            parts.append(" ")
        parts.append(run.text)
        previous = run
    return "".join(parts)
