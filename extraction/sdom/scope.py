"""The part of a page that one record is read from: its subject, a list's entry or a table's row."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from extraction.blocks.buttons import Button
from extraction.blocks.cards import Cards
from extraction.blocks.measures import count_runs, line_at
from extraction.blocks.model import Entry, PriceTable
from extraction.blocks.prices import Price
from extraction.blocks.regions import Region
from extraction.html.element import Element
from extraction.html.markup import Product
from extraction.schemas import Schema
from extraction.sdom.candidate import Candidate
from extraction.sdom.context import Context, Tree
from extraction.sdom.ranking import NOTHING, Ranking
from extraction.sdom.reading import ENTRY, PAGE, ROW
from extraction.structure.node import Node
from extraction.visual.areas import Line
from extraction.visual.tables import Row, Table
from extraction.vocabulary import fold, phrases

# A brand, a code or a rating may stand this many lines above the title.
LINES_ABOVE = 4
# Remarks on the offer follow the last of title, price and button within this many lines.
LINES_BELOW = 12
MAX_NEAR_LINES = 600
MAX_BUTTON_LINES, MAX_BUTTONS = 250, 20
# A button above the title is as far off as one this many times further below it.
ABOVE_FACTOR, ABOVE_COST = 4, 25
# A box of more runs than this is most of the page, and being in it says nothing.
MAX_BOX_RUNS = 300
MAX_ASIDE_TITLE_LENGTH = 40
# What the box with the price and the button may be taken for. It never stands in the others.
BUY_BOX_REGIONS = frozenset({Region.SIDEBAR, Region.HEADER, Region.BASKET})
FOREIGN = frozenset({Region.RELATED, Region.FOOTER, Region.FILTER, Region.ADVERT, Region.MENU})


@dataclass(eq=False, repr=False)
class Scope:
    """Its lazy parts rest on the title and the price, so ask for them once those are ranked."""

    page: Context
    schema: Schema
    kind: str
    lines: list[Line]
    entry: Entry | None = None
    table: Table | None = None
    row: Row | None = None
    # What the columns of a row's table mean, if its rows are goods.
    goods: PriceTable | None = None
    # The listing or the table that holds it.
    holder: Element | None = None
    candidates: dict[str, list[Candidate]] = field(default_factory=dict)
    rankings: dict[str, Ranking] = field(default_factory=dict)
    # What the markup says of it, the most trusted first.
    stated: list[Product] = field(default_factory=list)
    # The lines that speak of one variant only.
    variant_lines: set[Line] = field(default_factory=set)
    # The indexes of those that belong to a nested term, and to the entries beside the subject.
    nested_lines: set[int] = field(default_factory=set)
    listed_lines: set[int] = field(default_factory=set)

    @property
    def tree(self) -> Tree:
        return self.page.tree(self.schema)

    def winner(self, term: str) -> Candidate | None:
        return self.rankings.get(term, NOTHING).winner

    @property
    def title(self) -> Candidate | None:
        return self.winner(self.schema.title.name) if self.schema.title else None

    @property
    def name(self) -> str:
        return title.words if (title := self.title) else ""

    @cached_property
    def title_line(self) -> int | None:
        """Where the title is shown, or else the likeliest heading."""
        if self.title and self.title.line is not None:
            return self.title.line
        term = self.schema.title
        shown = [one for one in self.candidates.get(term.name if term else "", ()) if one.line]
        best = max(shown, key=lambda one: one.score, default=None)
        return best.line if best and best.score > 0 else None

    @cached_property
    def title_element(self) -> Element:
        line = self.title_line
        return self.page.document.body if line is None else self.page.lines[line].element

    @property
    def fact_lines(self) -> list[int]:
        """The lines of the values that were found before the title."""
        found = (one for listed in self.candidates.values() for one in listed)
        return sorted({one.line for one in found if one.line is not None})

    @cached_property
    def ruled_lines(self) -> set[int]:
        """The lines beneath the title in the tree, before that is made its root."""
        nodes = self.tree.in_line.get(self.title_line, []) if self.title_line is not None else []
        return {
            one.line.index for top in nodes[:1] for _, node in top.walk() for one in node.excerpts
        }

    @property
    def price(self) -> Price | None:
        """The sum that shows the price."""
        winner = self.winner("price")
        return winner.source if winner and isinstance(winner.source, Price) else None

    @cached_property
    def nodes(self) -> list[Node]:
        if self.kind == PAGE:
            return self.tree.nodes
        in_line = self.tree.in_line
        nodes = [node for line in self.lines for node in in_line.get(line.index, ())]
        if self.entry is None or not self.entry.runs or self.kind == ROW:
            return nodes
        first, last = self.entry.runs[0].index, self.entry.runs[-1].index
        return [one for one in nodes if first <= _value_run(one) <= last]

    @cached_property
    def sums(self) -> list[Price]:
        prices = self.page.view.prices
        if self.kind == PAGE:
            return prices.all
        if self.kind == ENTRY and self.entry:
            return prices.among(self.entry.runs)
        return [price for line in self.lines for price in prices.among(line.runs)]

    @cached_property
    def cards(self) -> Cards:
        return Cards(self.page.view, self.page.size, self.title_element)

    def is_foreign(self, element: Element) -> bool:
        """Whether the element belongs to another product, or to the site."""
        if self.kind != PAGE:
            return False
        return self.page.view.regions.of(element) in FOREIGN or element in self.cards

    @cached_property
    def button(self) -> Button | None:
        """What one presses to buy it."""
        page = self.page
        if self.kind != PAGE:
            return page.button_among(self.elements)

        def remoteness(button: Button) -> int:
            distance = page.distance(self.title_line or 0, button.line.index)
            return distance if distance >= 0 else ABOVE_COST - ABOVE_FACTOR * distance

        for button in sorted(page.buttons, key=remoteness)[:MAX_BUTTONS]:
            if remoteness(button) <= MAX_BUTTON_LINES and not self.is_foreign(button.element):
                return button
        return None

    @cached_property
    def block(self) -> Element:
        """The smallest element that holds the title, the price and the button."""
        if self.holder:
            return self.holder
        block = self.title_element.parent or self.title_element
        for part in (self.price, self.button):
            block = block.common_ancestor(part.element) if part else block
        return block

    @cached_property
    def asides(self) -> set[int]:
        """The lines of reviews, terms of sale and size guides, which speak of other things."""
        if self.kind != PAGE:
            return set()
        layout, words = self.page.layout, phrases("offers", "asides")
        parts: list[list[Line]] = []
        for node in self.tree.nodes:
            is_title = node.children and len(node.text) <= MAX_ASIDE_TITLE_LENGTH
            if is_title and words.is_all_of(fold(node.text).rstrip("0123456789() ")):
                parts.append([one.line for _, part in node.walk() for one in part.excerpts])
        parts += map(layout.lines_in, self.page.named("offers", "aside_class"))
        own = {self.title_line, self.price and self.price.line.index}
        found: set[int] = set()
        for lines in parts:
            indexes = {line.index for line in lines}
            found |= indexes if own.isdisjoint(indexes) else set()
        return found

    @cached_property
    def own_lines(self) -> list[Line]:
        """The content from the thing's block on, with its buy box, less asides and other things."""
        if self.kind != PAGE:
            return self.lines
        page, block = self.page, self.block
        if self.title_line is None or self.schema.base != "product":
            return [line for line in page.view.content_lines if line.index not in self.asides]
        is_box = count_runs(page.layout, block) <= MAX_BOX_RUNS
        start = min(self.title_line - LINES_ABOVE, line_at(page.layout, block).index)
        own, region_of = [], page.view.regions.by_index
        for line in page.lines[max(start, 0) :]:
            element = line.runs[0].element
            region = region_of[element.index]
            in_buy_box = is_box and region in BUY_BOX_REGIONS and element in block
            is_own = region is Region.CONTENT or in_buy_box
            if is_own and line.index not in self.asides and element not in self.cards:
                own.append(line)
        return own

    @cached_property
    def near(self) -> list[Line]:
        """The own lines round the title, the price and the button, where a remark is about it."""
        if self.kind != PAGE:
            return self.lines
        marks = [self.title_line or 0]
        marks += [part.line.index for part in (self.price, self.button) if part]
        start, end = min(marks) - LINES_ABOVE, max(marks)
        among = [line for line in self.own_lines if start <= line.index <= end]
        below = [line for line in self.own_lines if line.index > end and not line.hidden]
        return among[:MAX_NEAR_LINES] + below[:LINES_BELOW]

    @cached_property
    def elements(self) -> list[Element]:
        """Those from the first of the near lines to the last, or to the end of the buy form."""
        everything = self.page.document.elements
        if self.entry:
            found = self.entry.elements
            if self.kind == ROW:
                return [one for cell in found for one in everything[cell.index : cell.end]]
            return everything[found[0].index : found[-1].end]
        if not self.near:
            return []
        start, end = self.near[0].element.index, self.near[-1].runs[-1].element.end
        if self.kind == PAGE:
            form = self.button.element.closest("form") if self.button else None
            for box in (form, self.block):
                if box and count_runs(self.page.layout, box) <= MAX_BOX_RUNS:
                    end = max(end, box.end)
        region_of = self.page.view.regions.by_index
        return [one for one in everything[start:end] if region_of[one.index] not in FOREIGN]


def _value_run(node: Node) -> int:
    shown = node.children[0] if node.label is not None and node.children else node
    return shown.excerpts[0].runs[0].index
