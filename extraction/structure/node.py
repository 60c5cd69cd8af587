"""A node of the logical structure tree."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from extraction.html.element import Element
from extraction.structure.drawing import draw


@dataclass(slots=True, eq=False)
class Node:
    """A text element, above the text elements that it rules."""

    text: str
    element: Element = field(repr=False)
    page: str | None = None
    link: str | None = None
    markedness: float = 0.0
    weight: float = 0.0
    hidden: bool = False
    children: list[Node] = field(default_factory=list, repr=False)

    @property
    def xpath(self) -> str:
        return self.element.xpath

    def walk(self) -> Iterator[tuple[int, Node]]:
        """This node and all beneath it in reading order, each after its depth."""
        waiting = [(0, self)]
        while waiting:
            depth, node = waiting.pop()
            yield depth, node
            waiting.extend((depth + 1, child) for child in reversed(node.children))

    def __str__(self) -> str:
        """The tree drawn as text, one node a line."""
        return "\n".join(draw(self))
