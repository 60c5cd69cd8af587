"""A part of a line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from extraction.blocks.measures import element_of
from extraction.html.element import Element
from extraction.sdom.described.page.wording import is_furniture
from extraction.values.characters import WORD_CHARACTER
from extraction.visual.areas import Line, Run

# What sites put between the facts that share a line.
SEPARATOR = re.compile(r"[|•·｜»›]|\s(?:/|>>?)\s")
# Those of them that no value holds.
BAR = re.compile(r"[|•｜»]| · ")
# Evidence shows the whole text that a value was read in, unless that is a paragraph.
MAX_EVIDENCE_LENGTH = 120


class Excerpt(NamedTuple):
    """`line.text[start:end]`."""

    line: Line
    start: int
    end: int

    @classmethod
    def whole(cls, line: Line) -> Excerpt:
        return cls(line, 0, len(line.text))

    @classmethod
    def of(cls, run: Run) -> Excerpt:
        return cls(run.line, run.offset, run.offset + len(run.text))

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
        if len(runs) == 1:
            return runs
        within = self.line.runs_between(self.start, self.end)
        return within or self.line.runs_between(0, self.end)[-1:] or runs[:1]

    @property
    def element(self) -> Element:
        runs = self.runs
        return element_of(runs)

    @property
    def link(self) -> Element | None:
        return next((run.link for run in self.runs if run.link), None)

    @property
    def shown(self) -> str:
        """The text as evidence: all of its run, where it is part of a short one."""
        first, *others = self.runs
        return self.text if others or len(first.text) > MAX_EVIDENCE_LENGTH else first.text

    def part(self, start: int, end: int) -> Excerpt:
        """A part of it, counted from its own start."""
        return Excerpt(self.line, self.start + start, self.start + end)

    def until_other_link(self) -> Excerpt:
        """The excerpt up to where something else begins: a button, a new link, or "(14 jobs)"."""
        for previous, run in pairwise(self.runs):
            before = self._replace(end=run.offset)
            begins_link = run.link is not None and run.link is not previous.link
            last_word = before.text.split()[-1] if before.has_words else ","
            is_joined = last_word[-1] in ",/&-" or last_word.islower() or run.text.isdigit()
            is_remark = previous.link is not None and run.text.startswith("(")
            if is_furniture(run.text) or is_remark or (begins_link and not is_joined):
                return before if before.has_words else self
        return self

    def without_raised(self) -> Iterator[Excerpt]:
        """Its parts between footnote marks."""
        start = self.start
        for run in self.runs:
            if run.style.raised:
                yield self._replace(start=start, end=max(run.offset, start))
                start = min(Excerpt.of(run).end, self.end)
        yield self._replace(start=start)

    def split(self, separator: re.Pattern[str] = SEPARATOR) -> Iterator[Excerpt]:
        """Its parts that hold words."""
        start = self.start
        for found in separator.finditer(self.line.text, self.start, self.end):
            if (part := Excerpt(self.line, start, found.start())).has_words:
                yield part
            start = found.end()
        if (last := Excerpt(self.line, start, self.end)).has_words:
            yield last


def lowered(line: Line) -> str:
    """The line's text as phrases are looked for in it, each character in its place."""
    return line.folded if len(line.folded) == len(line.text) else line.text.lower()
