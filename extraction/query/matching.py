"""Pathfix: a query tree is matched unordered, one root-to-leaf path at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from extraction.errors import SchemaError
from extraction.query.paths import Alignment, best_alignment
from extraction.query.typed import DISTINCTIVE, ValueReader
from extraction.query.unfolding import unfold
from extraction.schemas import Query, Term, Tolerances
from extraction.schemas.checking import nearest
from extraction.schemas.model import TYPES
from extraction.structure.node import Node
from extraction.values.characters import without_colon
from extraction.values.context import Conventions
from extraction.values.patterns import compile_pattern


@dataclass(slots=True, eq=False)
class Match:
    """A subtree that answers a query. The dictionaries are keyed by `capture`."""

    root: Node
    values: dict[str, Any] = field(default_factory=dict)
    nodes: dict[str, Node] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    # The query's paths that were not found.
    missing: list[tuple[Query, ...]] = field(default_factory=list)
    skips: int = 0


def pathfix(
    query: Query, tree: Node, *, diff: int = 0, qskip: int = 0, mskip: int = 1
) -> list[Match]:
    """The query's matches in reading order. Of those that want the same value, the best has it."""
    if min(diff, qskip, mskip) < 0:
        raise SchemaError("diff, qskip and mskip must be 0 or more")
    for node in query.nodes():
        _check(node)
    tolerances = Tolerances(diff=diff, qskip=qskip, mskip=mskip)
    return Matcher(query, tolerances, ValueReader(Conventions())).best_matches(tree)


def _check(node: Query) -> None:
    if node.type not in TYPES:
        raise SchemaError(f"unknown type '{node.type}' in the query; {nearest(node.type, TYPES)}")
    try:
        compile_pattern(node.pattern)
    except ValueError as error:
        raise SchemaError(f"the query's pattern '{node.pattern}' is not usable: {error}") from None


class Matcher:
    """Matches one query against one tree. A schema's `terms` say more of what is captured."""

    def __init__(
        self,
        query: Query,
        tolerances: Tolerances,
        reader: ValueReader,
        terms: dict[str, Term] | None = None,
    ) -> None:
        self._query = query
        self._paths = query.paths()
        self._tolerances = tolerances
        self._reader = reader
        self._terms = terms or {}
        self._label_patterns = {
            node.pattern for path in self._paths for node in path[:-1] if node.pattern
        }
        self._read: dict[tuple[int, Node, bool], Any] = {}

    def best_matches(self, tree: Node) -> list[Match]:
        """Matches in the unfolded tree, less those that borrow a better one's values."""
        matches = list(self.all_matches(unfold(tree, self._find_label)))
        taken: set[Node] = set()
        kept = set()
        # A list's heading also reaches its first entry's values, but with more skips.
        for match in sorted(matches, key=_rank):
            if taken.isdisjoint(match.nodes.values()):
                taken.update(match.nodes.values())
                kept.add(match)
        return [match for match in matches if match in kept]

    def all_matches(self, tree: Node) -> Iterator[Match]:
        """Every subtree whose root fits the query's, and that lacks no more than DIFF paths."""
        for _, node in tree.walk():
            if self._fits(self._query, node):
                match = self._match_at(node)
                if len(match.missing) <= self._tolerances.diff:
                    yield match

    def _match_at(self, root: Node) -> Match:
        match = Match(root)
        self._capture(match, (self._query,), (root,))
        for path in self._paths:
            found = best_alignment(path, root, self._fits, self._tolerances)
            found = found or self._without_labels(path, root)
            if found is None:
                match.missing.append(path)
            else:
                match.skips += found.qskips + found.mskips
                self._capture(match, path, found.nodes)
        return match

    def _without_labels(self, path: tuple[Query, ...], root: Node) -> Alignment | None:
        """A value of a distinctive type needs no label."""
        if path[-1].type not in DISTINCTIVE:
            return None
        tolerances = Tolerances(mskip=self._tolerances.mskip)
        found = best_alignment(path[-1:], root, self._is_unmistakable, tolerances)
        labels = len(path) - 1
        return found and found._replace(nodes=(*[None] * labels, *found.nodes), qskips=labels)

    def _capture(
        self, match: Match, path: tuple[Query, ...], nodes: tuple[Node | None, ...]
    ) -> None:
        for query, node, above in zip(path, nodes, (None, *nodes), strict=False):
            if query.capture and node and query.capture not in match.values:
                match.values[query.capture] = self._value(query, node, expected=True)
                match.nodes[query.capture] = node
                if above:
                    match.labels[query.capture] = without_colon(above.text)

    def _fits(self, query: Query, node: Node) -> bool:
        # A root has no label to announce it, so its text must tell what it is.
        return self._value(query, node, expected=query is not self._query) is not None

    def _is_unmistakable(self, query: Query, node: Node) -> bool:
        return self._value(query, node, expected=False) is not None

    def _value(self, query: Query, node: Node, expected: bool) -> Any:
        key = (id(query), node, expected)
        if key not in self._read:
            self._read[key] = self._read_value(query, node, expected)
        return self._read[key]

    def _read_value(self, query: Query, node: Node, expected: bool) -> Any:
        text = node.text
        if query.pattern:
            if (span := self._reader.searcher.search(query.pattern, text)) is None:
                return None
            # Without a group, a pattern only picks the node, and all its text is the value.
            text = text[slice(*span)] if compile_pattern(query.pattern).groups else text
        if query.capture is None and query.type == "text":
            return text
        term = self._terms.get(query.capture or "") or Term(name="", type=query.type)
        if found := self._reader.read(term, text, expected):
            return found.value
        return node.link if term.type == "url" and expected else None

    def _find_label(self, text: str) -> int | None:
        search = self._reader.searcher.search
        # An anchored pattern fits only once the words before the label are gone.
        for start in (0, *(place + 1 for place, letter in enumerate(text) if letter == " ")):
            spans = [span for one in self._label_patterns if (span := search(one, text[start:]))]
            if spans:
                return start + min(spans)[0]
        return None


def _rank(match: Match) -> tuple[int, int, float]:
    return len(match.missing), match.skips, -match.root.markedness
