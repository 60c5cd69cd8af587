"""A page's information blocks, and the view of the page that all later stages take."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from extraction.blocks.regions import Regions
from extraction.html.element import Element
from extraction.visual.areas import Line, Run
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.vocabulary import fold

if TYPE_CHECKING:
    from extraction.blocks.prices import Prices
    from extraction.values.context import Options

Kind = Literal["table", "list", "detail", "other"]


@dataclass(slots=True, eq=False)
class Entry:
    """One thing in a listing: a card, a row, or a run of siblings."""

    # Neighbouring siblings, in order; there is at least one.
    elements: list[Element]
    # All its text, hidden or not. Bare text between the elements is here too.
    runs: list[Run] = field(repr=False)
    # The address of its own page, and the `<a>` that gives it.
    link: str | None = None
    anchor: Element | None = None
    image: str | None = None
    image_element: Element | None = None

    def __contains__(self, element: Element) -> bool:
        return self.elements[0].index <= element.index < self.elements[-1].end

    @property
    def lines(self) -> list[Line]:
        """Its lines, cut to its own part where it shares one with its neighbours."""
        lines = list(dict.fromkeys(run.line for run in self.runs))
        for place in {0, len(lines) - 1} if lines else ():
            lines[place] = _clipped(lines[place], self.runs)
        return lines


def _clipped(line: Line, runs: list[Run]) -> Line:
    if runs[0].index <= line.runs[0].index and line.runs[-1].index <= runs[-1].index:
        return line
    own = [run for run in runs if run.line is line and run.offset >= 0]
    if not own:
        return Line(line.area, line.index, runs[:1], hidden=line.hidden + 1)
    start = own[0].offset
    text = line.text[start : own[-1].offset + len(own[-1].text)]
    part = Line(line.area, line.index, [], text, fold(text), line.hidden)
    part.runs = [replace(run, line=part, offset=run.offset - start) for run in own]
    return part


@dataclass(slots=True, eq=False)
class Listing:
    """Entries of like look. `element` is the smallest that holds them all."""

    element: Element
    entries: list[Entry]
    # Whether the entries are things for sale, and not articles, people or categories.
    sells: bool = False


@dataclass(slots=True, eq=False)
class PriceTable:
    """A table whose rows are goods."""

    table: Table
    # The column of each `product` term that it has. Without a name, a row's group names it.
    columns: dict[str, int]
    # Whether a header says that the rows are goods, and not the sizes or options of one.
    names_goods: bool


@dataclass(eq=False, repr=False)
class View:
    """What a reader makes of a page at a glance."""

    layout: Layout
    options: Options
    # Every data table, wherever it stands.
    tables: list[Table]
    prices: Prices
    regions: Regions
    # The rest is settled by the reader. What the page is called, and the element that shows it.
    name: str = ""
    title: Element | None = None
    # Whether a button buys the page's own subject.
    has_button: bool = False
    # The listings of the page's own content, in order. A detail page has none.
    listings: list[Listing] = field(default_factory=list)
    price_tables: list[PriceTable] = field(default_factory=list)
    kind: Kind = "other"

    @cached_property
    def content_lines(self) -> list[Line]:
        """The lines outside the site's furniture, hidden ones too."""
        is_content = self.regions.is_content
        return [
            line for line in self.layout.lines if line.runs and is_content(line.runs[0].element)
        ]
