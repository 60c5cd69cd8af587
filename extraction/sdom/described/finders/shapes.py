"""Where a text holds something that looks like a term's value."""

import re
from collections.abc import Iterator

from extraction.schemas import Term
from extraction.sdom.described.page.excerpt import SEPARATOR, Excerpt
from extraction.sdom.described.page.sheet import Sheet
from extraction.values.addresses import may_be_street
from extraction.values.characters import SPACED_WORD
from extraction.vocabulary import phrases

# Longer lines are paragraphs, in which only an unmistakable value counts.
MAX_FACT_LINE_LENGTH = 160
CLAUSE = re.compile(rf"{SEPARATOR.pattern}|;|\s[–—-]\s")
MAX_SHAPES = 4
MAX_ABBREVIATION_LENGTH = len("Corp.")
# How far before a value a word like "fax" still speaks of it, and what ends its reach.
REACH_BEFORE = 24
EARLIER_FACT = re.compile(r"\d\)?[ ,;]|\)|[|•]")
ASIDE_AFTER = re.compile(r" ?\([^()]{1,24}\)| ?[^\W\d]{3,9}(?=$|[,;|])")


def shape_in(sheet: Sheet, term: Term, text: str, expected: bool) -> tuple[int, int] | None:
    """The span of the term's shape, of one of its examples, or of a value of its type."""
    if term.looks_like and (span := sheet.reader.searcher.search(term.looks_like, text)):
        return span
    if term.examples and (example := term.known_values.search(text.lower())):
        return example.span()
    if term.looks_like or term.type in ("text", "person"):
        return None
    if term.type == "address":
        expected = expected and may_be_street(text.strip())
    found = sheet.reader.read(term, text, expected)
    return found and (found.start, found.end)


def shapes_in(sheet: Sheet, term: Term, clause: Excerpt) -> Iterator[Excerpt]:
    """The places where the clause holds something like the term's values, with no label."""
    span = shape_in(sheet, term, clause.text, expected=False)
    for _ in range(MAX_SHAPES):
        if span is None:
            return
        yield _in_own_element(sheet, term, clause.part(*span))
        pattern = term.looks_like
        span = sheet.reader.searcher.search(pattern, clause.text, span[1]) if pattern else None


def _in_own_element(sheet: Sheet, term: Term, place: Excerpt) -> Excerpt:
    """In "<a>Acme</a> Salem, OR", the first element is no part of the town's name."""
    first, *others = place.runs
    if not term.looks_like or not others:
        return place
    if not (first.text[-1].isalpha() and others[0].text[0].isupper()):
        return place
    rest = place._replace(start=others[0].offset)
    is_whole = sheet.reader.searcher.search(term.looks_like, rest.text) == (0, len(rest.text))
    return rest if is_whole and first.element is not others[0].element else place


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


def proper_name(term: Term, excerpt: Excerpt) -> Excerpt:
    """The capitalised words with which the excerpt begins, and the small words between them."""
    first = next(excerpt.split(CLAUSE), excerpt)
    small = phrases("described", "minor_words").all | phrases("described", "and").all
    if term.type == "person" and not term.repeated:
        small = phrases("described", "name_particles").all
    end = 0
    for word in SPACED_WORD.finditer(first.text):
        if (end and word[0] in small) or not any(map(str.isalnum, word[0])):
            continue
        if word[0][0].islower() or not word[0][0].isalpha():
            break
        end = word.end()
        is_family_name = term.type == "person" and word.start() and len(word[0]) > len("Jr.")
        if word[0].endswith(".") and (is_family_name or len(word[0]) > MAX_ABBREVIATION_LENGTH):
            return first.part(0, end - 1)
    return first.part(0, end)
