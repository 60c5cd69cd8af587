"""Records by a schema's explicit query tree."""

from collections.abc import Iterator
from dataclasses import replace

from extraction.blocks.regions import Region
from extraction.query.matching import Match, Matcher
from extraction.schemas import Query, Schema
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.lists.entries import Entry, Shares
from extraction.sdom.described.lists.scopes import Scope
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import choose
from extraction.sdom.described.recording import bare_record, entry_record
from extraction.sdom.reading import Reading
from extraction.structure.building import build_tree
from extraction.structure.node import Node

OWN_REGIONS = (Region.CONTENT, Region.SIDEBAR, Region.FEATURED)


def read_by_query(
    sheet: Sheet, schema: Schema, query: Query, candidates: list[Candidate]
) -> Reading:
    """The query alone gives its own terms. The others are read in each match's subtree."""
    own = {node.capture for node in query.nodes()}
    shares = Shares(
        one for one in candidates if one.term.name not in own or one.source is Signal.OVERRIDDEN
    )
    matches, anywhere = _query_page(sheet, schema, query)
    entries = []
    for match in matches:
        scope = _scope_of(sheet, match)
        choice = choose([*_candidates_of(sheet, schema, match), *shares.within(scope)])
        entries.append(Entry(scope, choice, None, scope.link))
    part = choose(_candidates_of(sheet, schema, anywhere) if anywhere else ())
    return Reading(
        records=[entry_record(sheet, schema, entry) for entry in entries],
        listed=len(entries) > 1 or any(entry.link for entry in entries),
        fragment=bare_record(sheet, schema, part),
    )


def _query_page(sheet: Sheet, schema: Schema, query: Query) -> tuple[list[Match], Match | None]:
    """The page's matches, and what it would add to a record whose root is on another page."""
    tree = _without_furniture(sheet, build_tree(sheet.layout, sheet.view.tables))
    paths = len(query.paths())
    # What a linked page may yet supply is not missing: `Schema.admits` judges after the join.
    lenient = replace(schema.tolerances, diff=max(schema.tolerances.diff, paths - 1))
    matches = [
        match
        for match in Matcher(query, lenient, sheet.reader, schema.terms).best_matches(tree)
        if len(match.missing) <= schema.tolerances.diff
        or all(path[-1].capture for path in match.missing)
    ]
    anywhere = Matcher(Query(children=query.children), lenient, sheet.reader, schema.terms)
    return matches, max(anywhere.best_matches(tree), key=lambda one: len(one.values), default=None)


def _without_furniture(sheet: Sheet, tree: Node) -> Node:
    """The tree less the site's menus and footer. What such a node ruled moves up to its place."""
    region_of = sheet.view.regions.of
    for _, node in reversed(list(tree.walk())):
        node.children = [
            kept
            for child in node.children
            for kept in ([child] if region_of(child.element) in OWN_REGIONS else child.children)
        ]
    return tree


def _scope_of(sheet: Sheet, match: Match) -> Scope:
    """The lines of the match's subtree."""
    indexes = {index for _, node in match.root.walk() if (index := _line(sheet, node)) is not None}
    return Scope([sheet.lines[index] for index in sorted(indexes)], match.root.link)


def _candidates_of(sheet: Sheet, schema: Schema, match: Match) -> Iterator[Candidate]:
    for name, node in match.nodes.items():
        term = schema.terms[name]
        yield Candidate(
            term=term,
            value=[match.values[name]] if term.repeated else match.values[name],
            shown=node.text,
            element=node.element,
            line=_line(sheet, node),
            signals=[Signal.QUERIED],
            label=match.labels.get(name),
            currency=sheet.currency_of(term, node.text),
        )


def _line(sheet: Sheet, node: Node) -> int | None:
    lines = sheet.layout.lines_in(node.element)
    return next((line.index for line in lines if node.text in line.text), None)
