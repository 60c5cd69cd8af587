"""Terms that hold other terms: an employer with its name and town, or a list of editions."""

from collections.abc import Iterator
from typing import Any

from extraction.schemas import CLOSE, Term
from extraction.sdom.candidate import Candidate
from extraction.sdom.finders.labelled import labelled_among
from extraction.sdom.finders.shapes import find_by_shape
from extraction.sdom.ranking import rank, score
from extraction.sdom.scope import Scope
from extraction.structure.node import Node


def find_nested(scope: Scope, term: Term) -> Iterator[Candidate]:
    """One for each section that the term's label rules, or one for all where it has none."""
    labels: list[Node | None] = [
        node for node in scope.nodes if node.children and _is_label(scope, node, term)
    ]
    for label in labels or [None]:
        nodes = label.beneath() if label else scope.nodes
        inner = list(labelled_among(scope, nodes, term.terms, term.terminology))
        for part in term.terms.values():
            if not any(one.term == part.name for one in inner):
                inner += find_by_shape(scope, part, nodes)
            score([one for one in inner if one.term == part.name], (part.type, "any"))
        inner = sorted((one for one in inner if one.score > 0), key=lambda one: one.line or 0)
        if not inner:
            continue
        items = [_item(term, own) for own in (_split(inner) if term.repeated else [inner])]
        first = inner[0]
        found = Candidate(
            term.name, items if term.repeated else items[0], first.text, first.element
        )
        found.features = {"headed": 1} if label else {"recognised": 1}
        found.line, found.method, found.label = (
            first.line,
            first.method,
            label.text if label else None,
        )
        if label:
            scope.nested_lines.update(one.line for one in inner if one.line is not None)
        yield found


def _is_label(scope: Scope, node: Node, term: Term) -> bool:
    match = scope.schema.match(node.label or node.text)
    return match is not None and match.meaning is term and match.closeness >= CLOSE


def _item(term: Term, candidates: list[Candidate]) -> dict[str, Any]:
    winners = (rank(one for one in candidates if one.term == name).winner for name in term.terms)
    return {one.term: one.value for one in winners if one}


def _split(candidates: list[Candidate]) -> list[list[Candidate]]:
    """A new item begins where one of its terms comes again on another line."""
    items: list[list[Candidate]] = []
    lines: dict[str, int | None] = {}
    for one in candidates:
        if not items or lines.get(one.term, one.line) != one.line:
            items.append([])
            lines = {}
        items[-1].append(one)
        lines[one.term] = one.line
    return items
