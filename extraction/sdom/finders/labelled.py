"""Values under their labels, found by the queries that the terminology compiles to."""

from collections.abc import Iterator, Mapping, Sequence

from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.query.terms import WORDED_TYPES, TermMatch, match_terms
from extraction.schemas import CLOSE, Term
from extraction.schemas.labels import Terminology
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.finders.values import in_excerpts
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt
from extraction.structure.node import Node, NodeKind
from extraction.structure.pairs import is_control

MAX_ITEMS = 30
# The place among a term's synonyms at which one is half as good as the first.
HALF_RANK = 4
ELEMENTS_TO_FIELD = 12
FORM_FIELDS = ("input", "select", "textarea")
BUTTONS = ("hidden", "submit", "button", "image")
BY_KIND = {
    NodeKind.COLON_LABEL: "labelled",
    NodeKind.ROW_LABEL: "labelled",
    NodeKind.ROW: "labelled",
    NodeKind.COLUMN_LABEL: "in_its_column",
    NodeKind.WORD_LABEL: "after_its_name",
}


def find_labelled(scope: Scope) -> Iterator[Candidate]:
    return labelled_among(scope, scope.nodes, scope.schema.terms, scope.schema.terminology)


def labelled_among(
    scope: Scope, nodes: Sequence[Node], terms: Mapping[str, Term], terminology: Terminology[Term]
) -> Iterator[Candidate]:
    def read(term: Term, node: Node, label: Node) -> Candidate | None:
        if term.terms or not node.excerpts:
            return None
        excerpts = _value_lines(scope, term, node, label)
        # A bare word may be a heading or a tab, so what follows must look like a name to be one.
        is_expected = label.label is not None or term.type != "person"
        return in_excerpts(scope, term, excerpts, is_expected, label.label or "")

    for match in match_terms(nodes, terms, terminology, read):
        found = match.value
        found.method, found.label = "query", match.label.label or match.label.text.rstrip(":： ")
        found.features = _features(scope, match)
        yield found
        if found.term in ("availability", "stock_quantity") and scope.schema.is_built_in(
            terms[found.term]
        ):
            yield from _other_stock_term(scope, found)


def _value_lines(scope: Scope, term: Term, node: Node, label: Node) -> list[Excerpt]:
    """A label's value is all beneath it. Under a heading, it is one text or a list of its like."""
    if term.title and len(node.excerpts) > 1:
        return list(node.excerpts[:1])
    run = label.runs[-1] if label.kind is NodeKind.WORD_LABEL else None
    if run and run is node.runs[0] and run.element is not run.line.area.element:
        # What shares an element with its label ends with that element.
        return [node.excerpts[0]._replace(end=min(Excerpt.of(run).end, node.excerpts[0].end))]
    if label.label is not None and node is label.children[0]:
        return [one for child in label.children for one in child.excerpts]
    excerpts = list(node.excerpts)
    if node.children and node.children[0].excerpts and node.kind is not NodeKind.HEADING:
        rest = node.children[0].excerpts[0]
        if rest.line is excerpts[-1].line:
            excerpts[-1] = excerpts[-1]._replace(end=rest.end)
    if term.looks_like and (span := scope.page.reader.searcher.search(term.looks_like, node.text)):
        return [excerpts[0].part(*span)] if len(excerpts) == 1 else excerpts
    line = excerpts[0].line
    for other in scope.page.lines_after(line, MAX_ITEMS) if term.repeated else ():
        own, element = line.area.element, other.area.element
        is_item = own.tag == element.tag == "li" and own.parent is element.parent
        if not (is_item or other.area is line.area) or scope.tree.opens_with_label(other):
            break
        excerpts.append(Excerpt.whole(other))
    if excerpts[1:] and term.repeated:
        excerpts[0] = Excerpt.whole(line)
    return excerpts


def _features(scope: Scope, match: TermMatch[Candidate]) -> Features:
    label, node, fit = match.label, match.node, match.fit
    kind = BY_KIND.get(label.kind) or ("labelled" if label.text.endswith(":") else "headed")
    # A value of the right type shows that the word before it is a label.
    if kind == "after_its_name" and fit.meaning.type not in WORDED_TYPES:
        kind = "labelled"
    is_word = kind in ("headed", "after_its_name") and fit.meaning.type in WORDED_TYPES
    return {
        kind: 1,
        "loose_label": fit.closeness < CLOSE and kind != "in_its_column",
        "inexact_label": fit.closeness < 1,
        "late_synonym": fit.rank / (fit.rank + HALF_RANK),
        "skips": match.skips,
        "form_field": is_control(node.runs[0]) or _asks_for_it(scope, label, node),
        "in_a_menu_row": is_word and _is_menu_like(label, node),
    }


def _other_stock_term(scope: Scope, found: Candidate) -> Iterator[Candidate]:
    """Under a label of stock, "7" says both how many there are and that there are some."""
    name = "stock_quantity" if found.term == "availability" else "availability"
    if other := in_excerpts(scope, scope.schema.terms[name], found.source, label=found.label or ""):
        other.method, other.label, other.features = "query", found.label, dict(found.features)
        yield other


def _asks_for_it(scope: Scope, label: Node, value: Node) -> bool:
    """A label before a box to fill in asks for a value; it gives none."""
    start = label.element.index
    between = scope.page.document.elements[
        start : min(value.element.index, start + ELEMENTS_TO_FIELD)
    ]
    if label.kind is NodeKind.COLUMN_LABEL:
        return False
    return any(one.tag in FORM_FIELDS and one.attrs.get("type") not in BUTTONS for one in between)


def _is_menu_like(label: Node, value: Node) -> bool:
    """A word that leads elsewhere, or heads a column of links, labels nothing."""
    first, second = label.runs[0], value.runs[0]
    if first.link and not first.link.attrs["href"].startswith(SCRIPTED_LINKS):
        return first.style == second.style
    links = [child for child in label.children[:2] if child.link and child.element.closest("li")]
    return len(links) > 1
