"""Phase two: within an area, heavier text rules the lighter text that follows it."""

from dataclasses import dataclass

from extraction.structure.node import Node

# A badge or a trail of links may stand before the element that leads an area.
OPENING_ELEMENTS = 3


@dataclass(slots=True, eq=False)
class Part:
    """A line or an area, as its parent sees it."""

    roots: list[Node]
    # The node that may rule what follows. A larger area has none: its rule ends with it.
    heir: Node | None = None
    hidden: int = 0

    @property
    def weight(self) -> float:
        """That of its heaviest opening element."""
        return max(root.weight for root in self.roots[:OPENING_ELEMENTS])


def order_by_weight(parts: list[Part], hidden: int) -> list[Node]:
    """Put each part under the nearest heavier one before it, and give the nodes left on top."""
    roots: list[Node] = []
    rulers: list[Node] = []
    for part in parts:
        weight, depth = part.weight, len(rulers)
        while depth and rulers[depth - 1].weight <= weight:
            depth -= 1
        (rulers[depth - 1].children if depth else roots).extend(part.roots)
        # What cannot be seen neither rules what can, nor ends a rule.
        if part.hidden <= hidden:
            rulers[depth:] = [part.heir] if part.heir else []
    return roots
