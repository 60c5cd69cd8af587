"""Records by a schema's explicit query tree, on one page or on the joined tree of several."""

from collections.abc import Iterator

from extraction.query.matching import Match, Matcher
from extraction.schemas import Query, Schema
from extraction.sdom.candidate import Candidate
from extraction.sdom.context import Context
from extraction.sdom.reader import add, draft_of, rank_term, read_title, read_values
from extraction.sdom.reading import DETAIL, ENTRY, LIST, PAGE, Draft, Reading
from extraction.sdom.scope import Scope
from extraction.structure.outline import outline_of

# The query has the user's word for it.
SURE = 10.0


def read_by_query(page: Context, schema: Schema, query: Query) -> Reading:
    """The query alone gives its own terms. The others are read in each match's subtree."""
    tree = page.own_tree(schema.terminology)
    paths = len(query.paths())
    drafts = []
    matcher = Matcher(query, schema.lenient_tolerances, page.reader, schema.terms)
    matches = matcher.best_matches(tree)
    if any(match.root.place is tree.place and len(match.missing) < paths for match in matches):
        # The page is about one thing, so a bare link that fits the root leads to a part of it.
        matches = [match for match in matches if len(match.missing) < paths]
    for match in matches:
        is_begun = len(match.missing) < paths or match.root.link or match.root is tree
        may_be_completed = is_begun and all(path[-1].capture for path in match.missing)
        if may_be_completed or len(match.missing) <= schema.tolerances.diff:
            drafts.append(_draft(page, schema, query, match))
    is_listed = len(drafts) > 1 or any(draft.url != page.document.url for draft in drafts)
    kind = Candidate("kind", LIST if is_listed else DETAIL, "", score=SURE)
    subject = drafts[0] if drafts and not is_listed else _draft(page, schema, query, None)
    subject.outline = outline_of(tree)
    return Reading(
        subject=subject, entries=drafts if is_listed else [], kinds=[kind] if drafts else []
    )


def _draft(page: Context, schema: Schema, query: Query, match: Match | None) -> Draft:
    nodes = [node for _, node in match.root.walk()] if match else []
    indexes = sorted({excerpt.line.index for node in nodes for excerpt in node.excerpts})
    lines = [page.lines[index] for index in indexes] if match else page.lines
    scope = Scope(page, schema, ENTRY if match else PAGE, lines)
    read_title(scope)
    read_values(scope)
    for name in filter(None, (node.capture for node in query.nodes())):
        scope.candidates[name] = [
            one for one in scope.candidates.get(name, ()) if one.method == "override"
        ]
        found = [one for one in candidates_of(schema, match) if one.term == name] if match else []
        for one in found:
            one.element = match.nodes[name].element if match else None
            if schema.terms[name].type == "money" and "currency" in schema.terms:
                one.extras = (
                    {"currency": page.reader.currency(one.text)}
                    if page.reader.currency(one.text)
                    else {}
                )
        add(scope, found)
        rank_term(scope, schema.terms[name])
    draft = draft_of(scope, (match and match.root.link) or page.document.url)
    draft.outline = outline_of(match.root) if match else []
    return draft


def candidates_of(schema: Schema, match: Match) -> Iterator[Candidate]:
    for name, node in match.nodes.items():
        value = [match.values[name]] if schema.terms[name].repeated else match.values[name]
        found = Candidate(name, value, node.text, None, {"matched_by_the_query": 1}, None, "query")
        found.label, found.page, found.xpath = match.labels.get(name), node.page, node.xpath
        yield found
