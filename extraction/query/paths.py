"""The heart of pathfix: finding one root-to-leaf path of a query beneath a node.

A search goes no deeper than the path's length and MSKIP, so only that many candidate roots ever
visit a node, and the cost grows in line with the tree.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from extraction.schemas import Query, Tolerances
from extraction.structure.node import Node

Fits = Callable[[Query, Node], bool]


class Alignment(NamedTuple):
    """The beginning of a query path, laid along a path of the document."""

    # For each query node so far, the node that it matched, or None where it was skipped.
    nodes: tuple[Node | None, ...] = ()
    qskips: int = 0
    mskips: int = 0
    # How many elder siblings the path passes on its way down.
    distance: int = 0

    def rank(self) -> tuple[int, int, bool, int, float]:
        """The best is the least: fewest skips, nearest, most marked."""
        leaf = self.nodes[-1]
        markedness = leaf.markedness if leaf else 0.0
        return self.qskips, self.mskips, leaf is None, self.distance, -markedness


def best_alignment(
    path: tuple[Query, ...], root: Node, fits: Fits, tolerances: Tolerances
) -> Alignment | None:
    """The best way in which the path is found beneath the root, if there is one."""
    found = _alignments(path, root, fits, tolerances)
    return min(found, key=Alignment.rank, default=None)


def _alignments(
    path: tuple[Query, ...], root: Node, fits: Fits, tolerances: Tolerances
) -> Iterator[Alignment]:
    waiting = [(root, [Alignment()])]
    while waiting:
        node, arrived = waiting.pop()
        # Alignments that have come equally far at equal cost have the same future.
        open_ones: dict[tuple[int, int, int], Alignment] = {}
        for alignment in arrived:
            for one in _with_query_skips(alignment, len(path), tolerances.qskip):
                if len(one.nodes) == len(path):
                    yield one
                else:
                    open_ones.setdefault((len(one.nodes), one.qskips, one.mskips), one)
        if not open_ones:
            continue
        for place, child in reversed(list(enumerate(node.children))):
            steps = []
            for nodes, qskips, mskips, distance in open_ones.values():
                if fits(path[len(nodes)], child):
                    steps.append(Alignment((*nodes, child), qskips, mskips, distance + place))
                if mskips < tolerances.mskip and child.children:
                    steps.append(Alignment(nodes, qskips, mskips + 1, distance + place))
            if steps:
                waiting.append((child, steps))


def _with_query_skips(alignment: Alignment, length: int, qskip: int) -> Iterator[Alignment]:
    """The alignment itself, and then with each further query node left unmatched."""
    yield alignment
    nodes, qskips, mskips, distance = alignment
    for skipped in range(1, min(qskip - qskips, length - len(nodes)) + 1):
        yield Alignment((*nodes, *[None] * skipped), qskips + skipped, mskips, distance)
