"""Drawing a tree as text."""

from collections.abc import Iterable, Iterator
from typing import Protocol


class Drawable(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def children(self) -> Iterable["Drawable"]: ...


def draw(root: Drawable) -> Iterator[str]:
    """One line a node. It looks only one child ahead, so a tree may grow as it is drawn."""
    yield root.text
    waiting = [("", next(children := iter(root.children), None), children)]
    while waiting:
        indent, node, siblings = waiting.pop()
        if node is not None:
            following = next(siblings, None)
            fork, rail = ("└─ ", "   ") if following is None else ("├─ ", "│  ")
            yield indent + fork + node.text
            waiting.append((indent, following, siblings))
            waiting.append((indent + rail, next(children := iter(node.children), None), children))
