"""The queries that a terminology compiles to: a label among a term's synonyms, above its value.

There is one for each term, and all run in one walk: the terminology says which root a node fits.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from extraction.query.paths import best_alignment
from extraction.schemas import Query, Term, Tolerances
from extraction.schemas.labels import LOOSE, LabelMatch, Terminology
from extraction.structure.node import Node, NodeKind
from extraction.vocabulary import fold

T = TypeVar("T")

# A heading stands above more than its value, which is among the first things beneath it.
FIRST_CHILDREN = 3
# Any words would pass for a text, so it must stand straight under its label.
WORDED_TYPES = frozenset({"text", "person", "address"})
STRICT, PUBLISHED = Tolerances(mskip=0), Tolerances()


@dataclass(frozen=True, slots=True)
class TermMatch(Generic[T]):
    fit: LabelMatch[Term]
    label: Node
    node: Node
    value: T
    skips: int


@lru_cache(maxsize=256)
def _path(term: str, type_: str) -> tuple[Query, ...]:
    """The one path of a term's query, less its root."""
    [path] = Query(children=[Query(capture=term, type=type_)]).paths()
    return path


def match_terms(
    nodes: Iterable[Node],
    terms: Mapping[str, Term],
    terminology: Terminology[Term],
    read: Callable[[Term, Node, Node], T | None],
) -> Iterator[TermMatch[T]]:
    """The best match beneath each label. `read` gives a term's value in a node under a label."""
    for node in nodes:
        for label in _labels_at(node):
            for fit in _meanings(label, terms, terminology):
                if fit.meaning.name in terms and (match := _beneath(label, fit, read)):
                    yield match


def _labels_at(node: Node) -> Iterator[Node]:
    if node.kind is NodeKind.ROW:
        # The cell that leads a row stands under its header too.
        header = next(header for header, text in node.cells if text)
        cell = Node(node.text, node.place, excerpts=node.excerpts)
        yield Node(header, node.place, children=[cell], kind=NodeKind.COLUMN_LABEL, label=header)
    if node.children and (node.label or not node.link):
        yield node


def _meanings(
    label: Node, terms: Mapping[str, Term], terminology: Terminology[Term]
) -> list[LabelMatch[Term]]:
    if label.label is None:
        is_heading = label.kind in (NodeKind.HEADING, NodeKind.TEXT)
        found = terminology.closest(label.text) if is_heading else None
        return [found] if found and found.closeness > LOOSE else []
    folded = fold(label.label)
    # "Height / Weight" names two terms, if each can pick out its own value.
    parts = filter(None, map(terminology.exact, folded.split("/"))) if "/" in folded else ()
    picky = [one for one in parts if one.meaning.pattern or one.meaning.type != "text"]
    if len(picky) > 1:
        return picky
    found = terminology.closest(label.label)
    return [found] if found else []


def _beneath(
    label: Node, fit: LabelMatch[Term], read: Callable[[Term, Node, Node], T | None]
) -> TermMatch[T] | None:
    term = fit.meaning
    values: dict[Node, T] = {}

    def fits(_: Query, node: Node) -> bool:
        value = None if node.label is not None else read(term, node, label)
        if value is not None:
            values[node] = value
        return value is not None

    is_worded = term.type in WORDED_TYPES
    near = Node(
        label.text, label.place, children=label.children[: 1 if is_worded else FIRST_CHILDREN]
    )
    found = best_alignment(
        _path(term.name, term.type), near, fits, STRICT if is_worded else PUBLISHED
    )
    if found is None or (node := found.nodes[-1]) is None:
        return None
    return TermMatch(fit, label, node, values[node], found.mskips + found.distance)
