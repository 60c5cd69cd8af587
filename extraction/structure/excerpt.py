"""A part of a line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.html.element import Element
from extraction.values.characters import WORD_CHARACTER
from extraction.visual.areas import Line, Run


class Excerpt(NamedTuple):
    """`line.text[start:end]`."""

    line: Line
    start: int
    end: int

    @classmethod
    def whole(cls, line: Line) -> Excerpt:
        return cls(line, 0, len(line.text))

    @classmethod
    def of(cls, run: Run, last: Run | None = None) -> Excerpt:
        """A run, or all from it to a later one of its line."""
        last = last or run
        return cls(run.line, run.offset, last.offset + len(last.text))

    @property
    def text(self) -> str:
        return self.line.text[self.start : self.end]

    @property
    def has_words(self) -> bool:
        return bool(WORD_CHARACTER.search(self.line.text, self.start, self.end))

    @property
    def runs(self) -> list[Run]:
        """Never empty: an excerpt of mere space belongs to the run before it."""
        runs = self.line.runs
        if len(runs) == 1 or (self.start == 0 and self.end == len(self.line.text)):
            return runs
        within = self.line.runs_between(self.start, self.end)
        return within or self.line.runs_between(0, self.end)[-1:] or runs[:1]

    @property
    def element(self) -> Element:
        runs = self.runs
        return runs[0].element.common_ancestor(runs[-1].element)

    @property
    def link(self) -> Element | None:
        return next((run.link for run in self.runs if run.link), None)

    def part(self, start: int, end: int) -> Excerpt:
        """A part of it, counted from its own start."""
        return Excerpt(self.line, self.start + start, self.start + end)

    def stripped(self, characters: str = " ") -> Excerpt:
        rest = self.text.lstrip(characters)
        start = self.end - len(rest)
        return Excerpt(self.line, start, start + len(rest.rstrip(characters)))

    def split(self, separator: re.Pattern[str]) -> Iterator[Excerpt]:
        """Its parts that hold words."""
        start = self.start
        for found in separator.finditer(self.line.text, self.start, self.end):
            if (part := Excerpt(self.line, start, found.start())).has_words:
                yield part
            start = found.end()
        if (last := Excerpt(self.line, start, self.end)).has_words:
            yield last


def excerpts_of(runs: Sequence[Run]) -> list[Excerpt]:
    """Shown runs, as one excerpt for each line that they reach."""
    found: list[Excerpt] = []
    for run in runs:
        if run.offset < 0:
            continue
        if found and found[-1].line is run.line:
            found[-1] = found[-1]._replace(end=run.offset + len(run.text))
        else:
            found.append(Excerpt.of(run))
    return found


def lowered(line: Line) -> str:
    """The line's text as phrases are looked for in it, each character in its place."""
    if len(line.folded) == len(line.text):
        return line.folded
    return "".join(letter.lower()[0] for letter in line.text)
