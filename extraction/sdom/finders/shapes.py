"""Values that tell what they are, and so need no label: a telephone number, a known genre."""

import re
from collections.abc import Iterator
from itertools import groupby

from extraction.query.typed import DISTINCTIVE
from extraction.schemas import Term
from extraction.sdom.candidate import Candidate
from extraction.sdom.finders.values import BAR, CLAUSE, in_excerpts, linked_value
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt
from extraction.structure.node import Node
from extraction.values.addresses import may_be_street, names_town
from extraction.values.characters import has_digit
from extraction.values.phones import is_long_number
from extraction.vocabulary import fold

# Longer lines are paragraphs, in which only an unmistakable value counts.
MAX_FACT_LINE_LENGTH, MAX_PARAGRAPH_LENGTH = 160, 2000
MAX_DAY_LENGTH = 16
MAX_SHAPES = 4
# A value that makes up this much of its text stands on its own.
OWN_SHARE = 0.6
COMMA_OR_CLAUSE = re.compile(f",|{CLAUSE.pattern}")
LIST_ITEM = re.compile(r"[,/&()]|\band\b")
# These are never a passing mention, in a line of facts.
CONTACT_TYPES = ("email", "phone", "address")
# How far before a value a word like "fax" still speaks of it, and what ends its reach.
REACH_BEFORE = 24
EARLIER_FACT = re.compile(r"\d\)?[ ,;]|\)|[|•]")
ASIDE_AFTER = re.compile(r" ?\([^()]{1,24}\)| ?[^\W\d]{3,9}(?=$|[,;|])")


def find_by_shape(scope: Scope, term: Term, nodes: list[Node]) -> Iterator[Candidate]:
    if _has_shape(term) or term.examples:
        found = [
            one
            for node in nodes
            if node.label is None and len(node.text) <= MAX_PARAGRAPH_LENGTH
            for excerpt in (node.excerpts if node.element.tag != "option" else ())
            for one in _in_text(scope, term, node, excerpt)
        ]
        yield from _as_lists(found) if term.repeated and term.type != "address" else found
    if term.type in ("email", "phone") and scope.page.lines:
        yield from _in_links(scope, term)
    if scope.kind == PAGE and term.type == "text" and term.looks_like:
        yield from _in_page_title(scope, term)


def _has_shape(term: Term) -> bool:
    return term.type in DISTINCTIVE or term.looks_like is not None


def shape_in(scope: Scope, term: Term, text: str, expected: bool) -> tuple[int, int] | None:
    """The span of the term's shape, of one of its examples, or of a value of its type."""
    reader = scope.page.reader
    if term.looks_like and (span := reader.searcher.search(term.looks_like, text)):
        return span
    if term.examples and (example := term.known_values.search(text.lower())):
        return example.span
    if term.looks_like or term.type in ("text", "person"):
        return None
    if term.type == "address":
        expected = expected and may_be_street(text.strip())
    found = reader.read(term, text, expected)
    return found and (found.start, found.end)


def is_ruled_out(term: Term, place: Excerpt) -> bool:
    """Whether a word such as "fax" stands just before the place, or alone just after it."""
    if not term.unlike:
        return False
    text = place.line.text.lower()
    before = EARLIER_FACT.split(text[max(place.start - REACH_BEFORE, 0) : place.start])[-1]
    after = ASIDE_AFTER.match(text, place.end)
    return bool(
        term.false_friends.search(before + place.text.lower() + (after[0] if after else ""))
    )


def _in_text(scope: Scope, term: Term, node: Node, excerpt: Excerpt) -> Iterator[Candidate]:
    found = []
    if _is_told_by_town(scope, term, excerpt) or _is_all_a_day(scope, term, excerpt.text):
        found.append((in_excerpts(scope, term, [excerpt]), "recognised"))
    # A shape may be anchored to a part of the line; anything else shows in the whole.
    elif term.looks_like or shape_in(scope, term, excerpt.text, expected=False):
        # A shape may hold a lesser separator, as "27 city / 36 highway" does.
        for clause in excerpt.split(BAR if _has_shape(term) else CLAUSE):
            found += _in_clause(scope, term, clause.stripped())
    label = scope.tree.label_of(node)
    match = scope.schema.match(label) if label else None
    for one, feature in found:
        if one is None or (term.type == "url" and _is_own_site(scope, one.words)):
            continue
        if not (label and term.false_friends.search(fold(label))):
            # Pages show many dates: the one after "Deadline:" is not the one that we want.
            is_other = label is not None and match is None and term.type in ("date", "url")
            one.features = {feature: 1, "under_another_label": is_other}
            yield one


def _as_lists(found: list[Candidate]) -> Iterator[Candidate]:
    """The known values of one line are the items of one value: "Crime | Drama"."""
    for _, group in groupby(found, lambda one: (one.line, one.features)):
        first, *others = group
        first.value = list(dict.fromkeys(item for one in (first, *others) for item in one.value))
        yield first


def _in_clause(scope: Scope, term: Term, clause: Excerpt) -> Iterator[tuple[Candidate | None, str]]:
    span = shape_in(scope, term, clause.text, expected=False)
    for _ in range(MAX_SHAPES):
        if span is None:
            return
        place = _in_own_element(scope, term, clause.part(*span))
        if is_ruled_out(term, place):
            pass
        elif _stands_alone(term, place, clause):
            is_list = term.repeated and term.type != "address"
            yield in_excerpts(scope, term, [clause if is_list else place]), "recognised"
        elif _is_worth_mention(scope, term, place, clause):
            yield in_excerpts(scope, term, [place]), "mentioned"
        pattern = term.looks_like
        span = scope.page.reader.searcher.search(pattern, clause.text, span[1]) if pattern else None


def _in_own_element(scope: Scope, term: Term, place: Excerpt) -> Excerpt:
    """In "<a>Acme</a> Salem, OR", the first element is no part of the town's name."""
    first, *others = place.runs
    if not (
        term.looks_like and others and first.text[-1].isalpha() and others[0].text[0].isupper()
    ):
        return place
    rest = place._replace(start=others[0].offset)
    is_whole = scope.page.reader.searcher.search(term.looks_like, rest.text) == (0, len(rest.text))
    return rest if is_whole and first.element is not others[0].element else place


def _stands_alone(term: Term, place: Excerpt, clause: Excerpt) -> bool:
    """Whether the value is most of its text or its own element, or one of a list of its like."""
    is_fact_line = len(clause.text) <= MAX_FACT_LINE_LENGTH
    if term.type in CONTACT_TYPES and is_fact_line:
        return True
    length = place.end - place.start
    is_shape = term.looks_like and not term.known_values.is_all_of(fold(place.text))
    parts = clause.split(COMMA_OR_CLAUSE if is_shape and is_fact_line else CLAUSE)
    around = next((one for one in parts if one.end >= place.end), clause)
    if length >= OWN_SHARE * len(around.text.strip()):
        return True
    if is_fact_line and length >= OWN_SHARE * sum(len(run.text) for run in place.runs):
        has_a_run_a_word = len(clause.runs) > len(clause.text.split()) * OWN_SHARE
        return bool(is_shape) or term.type in DISTINCTIVE or has_a_run_a_word
    items = [fold(one.text) for one in clause.split(LIST_ITEM)]
    return sum(map(term.known_values.is_all_of, items)) * 2 >= len(items) > 1


def _is_worth_mention(scope: Scope, term: Term, place: Excerpt, clause: Excerpt) -> bool:
    """A known word turns up in any prose. It counts in "Thai food", and leading the title."""
    if term.type != "choice" and not term.known_values.is_all_of(fold(place.text)):
        return True
    if term.looks_like and scope.page.reader.searcher.search(term.looks_like, clause.text):
        return True
    if term.labels.is_all_of(fold(Excerpt(place.line, clause.start, place.start).text)):
        return True
    following = fold(Excerpt(place.line, place.end, clause.end).text)
    if term.labels.starts(following) or scope.schema.subject_words.starts(following):
        return True
    return place.start == clause.start and scope.page.names.echoes(clause.text)


def _is_told_by_town(scope: Scope, term: Term, excerpt: Excerpt) -> bool:
    """The line above a town's is a street, and the digits beneath it are a telephone number."""
    line, text = excerpt.line, excerpt.text
    if term.type == "address" and may_be_street(text) and not names_town(line.text):
        return any(names_town(one.text) for one in scope.page.lines_after(line, 1))
    if term.type == "phone" and line.index and is_long_number(line.text):
        return names_town(scope.page.lines[line.index - 1].text)
    return False


def _is_all_a_day(scope: Scope, term: Term, text: str) -> bool:
    """On a line of their own, "Nov 18" and "3 days ago" are dates."""
    if term.type != "date" or len(text) > MAX_DAY_LENGTH or not has_digit(text):
        return False
    found = scope.page.reader.read(term, text, expected=True)
    # A year or a month alone names an archive or a copyright.
    return found is not None and found.value[0] == "-" and found.end - found.start == len(text)


def _is_own_site(scope: Scope, address: str) -> bool:
    """Whether the address is merely another page of this site, and no redirect to elsewhere."""
    host = scope.page.names.host
    return bool(host) and host in address.lower() and address.count("http") == 1


def _in_links(scope: Scope, term: Term) -> Iterator[Candidate]:
    """`mailto:` and `tel:` links that show something else than their address."""
    page, layout = scope.page, scope.page.layout
    links = page.document.all("a") if scope.kind == PAGE else scope.elements
    for link in links:
        value = linked_value(scope, term, link) if link.tag == "a" else None
        shown = layout.text(link) if value else ""
        if value is None or page.reader.read(term, shown, expected=False):
            continue
        if not term.false_friends.search(f"{shown.lower()} {value}"):
            # An icon belongs with the text before it.
            run = layout.runs[max(layout.run_starts[link.index] - (not shown), 0)]
            listed = [value] if term.repeated else value
            yield Candidate(
                term.name, listed, shown or value, link, {"recognised": 1}, run.line.index
            )


def _in_page_title(scope: Scope, term: Term) -> Iterator[Candidate]:
    """Such as a job's town, or a teacher's department."""
    element = scope.page.document.first("title")
    for part in scope.page.names.parts if element else ():
        span = shape_in(scope, term, part, expected=False)
        if span and (found := scope.page.reader.read(term, part[slice(*span)], expected=False)):
            value = [found.value] if term.repeated else found.value
            yield Candidate(
                term.name, value, part[slice(*span)], element, {"only_in_page_title": 1}
            )
