"""A node of the logical structure tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from extraction.html.document import Document
from extraction.html.element import Element
from extraction.structure.drawing import draw
from extraction.structure.excerpt import Excerpt
from extraction.visual.areas import Run
from extraction.visual.layout import Layout
from extraction.visual.text import COLONS, markedness, weight


class NodeKind(StrEnum):
    TEXT = "text"
    HEADING = "heading"
    CODE = "code"
    # The first cell of a table's row, above the others.
    ROW = "row"
    # Labels, by what shows them to be so: a colon, a place in a row, a column's head, or a
    # known word before a value.
    COLON_LABEL = "colon label"
    ROW_LABEL = "row label"
    COLUMN_LABEL = "column label"
    WORD_LABEL = "word label"


@dataclass(slots=True, eq=False)
class Node:
    """A text, above the texts that it rules."""

    text: str
    # A node that was stored has only the element's address.
    place: Element | str = field(repr=False)
    page: str | None = None
    # Where it leads, when all of it is one link.
    link: str | None = None
    markedness: float = 0.0
    weight: float = 0.0
    hidden: bool = False
    children: list[Node] = field(default_factory=list, repr=False)
    kind: NodeKind = NodeKind.TEXT
    # Of a label: its words, less colon and leaders.
    label: str | None = None
    # Each of its links, by its anchor.
    links: dict[Element, str] | None = field(default=None, repr=False)
    # Where it stands: one excerpt for each line.
    excerpts: Sequence[Excerpt] = field(default=(), repr=False)
    # Of a table's row: the header and the text of each column.
    cells: Sequence[tuple[str, str]] = field(default=(), repr=False)

    @property
    def element(self) -> Element:
        assert isinstance(self.place, Element), "a stored node has no element"
        return self.place

    @property
    def xpath(self) -> str:
        return self.place if isinstance(self.place, str) else self.place.xpath

    @property
    def runs(self) -> list[Run]:
        return [run for excerpt in self.excerpts for run in excerpt.runs]

    def walk(self) -> Iterator[tuple[int, Node]]:
        """This node and all beneath it in reading order, each after its depth."""
        waiting = [(0, self)]
        while waiting:
            depth, node = waiting.pop()
            yield depth, node
            if node.children:
                waiting += [(depth + 1, child) for child in reversed(node.children)]

    def beneath(self) -> list[Node]:
        return [node for depth, node in self.walk() if depth]

    def __str__(self) -> str:
        """The tree drawn as text, one node a line."""
        return "\n".join(draw(self))


def prune(root: Node, is_left_out: Callable[[Node], bool]) -> None:
    """Take nodes out from beneath the root. What each ruled rises to take its place."""
    for _, node in reversed(list(root.walk())):
        kept: list[Node] = []
        for child in node.children:
            kept += child.children if is_left_out(child) else [child]
        node.children = kept


def make_node(layout: Layout, excerpts: Sequence[Excerpt], kind: NodeKind = NodeKind.TEXT) -> Node:
    """The node of a text. Its look is that of its longest run."""
    first = excerpts[0]
    if len(excerpts) == 1:
        text, runs = first.text, first.runs
    else:
        text = " ".join([excerpt.text for excerpt in excerpts])
        runs = [run for excerpt in excerpts for run in excerpt.runs]
    main, element = runs[0], runs[0].element
    if len(runs) > 1:
        main = max(runs, key=_length)
        element = element.common_ancestor(runs[-1].element)
    style, default, document = main.style, layout.default, layout.document
    node = Node(text, element, document.url, kind=kind, excerpts=excerpts)
    node.markedness = markedness(style, default)
    node.weight = weight(
        style, default, starts_line=first.start == 0, ends_in_colon=text.endswith(COLONS)
    )
    node.hidden = style.hidden > 0
    if any(run.link for run in runs):
        _add_links(document, node, runs)
    return node


def _length(run: Run) -> int:
    return len(run.text)


def _add_links(document: Document, node: Node, runs: Sequence[Run]) -> None:
    node.links = {}
    for run in runs:
        if run.link and (address := document.resolve(run.link.attrs["href"])):
            node.links[run.link] = address
    anchors = {run.link for run in runs if run.link or any(map(str.isalpha, run.text))}
    if len(anchors) == len(node.links) == 1:
        [node.link] = node.links.values()
