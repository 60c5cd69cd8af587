"""The rating and the count of reviews: in words, in the label of a row of stars, or in markup."""

import re
from collections.abc import Iterator
from decimal import Decimal

from extraction.blocks.measures import spaced_out
from extraction.html.markup import Item, Value
from extraction.sdom.candidate import Candidate
from extraction.sdom.scope import Scope
from extraction.values.numbers import NUMBER, parse_count, to_decimal
from extraction.values.ratings import BEST, SCALES, find_rating, find_review_count, out_of_five
from extraction.vocabulary import fold

HAS_FIGURE = re.compile(r"[\d★]")
BRACKETED_COUNT = re.compile(r"\((\d[\d,.]*)\)$")
# Stars are pictures, so their meaning is in the text given for those who cannot see them.
DESCRIBING_ATTRIBUTES = ("aria-label", "title", "alt")


def find_ratings(scope: Scope) -> Iterator[Candidate]:
    name, is_unrated = fold(scope.name), False
    for line in scope.near:
        if line.hidden or line.folded == name or not HAS_FIGURE.search(line.folded):
            continue
        text = spaced_out(line)
        rating, count = find_rating(text), find_review_count(text)
        if rating and count is None and (bracketed := BRACKETED_COUNT.search(text)):
            count = parse_count(bracketed[1])
        is_unrated |= count == 0
        for term, value in (("rating", rating), ("review_count", count)):
            if value is not None:
                yield Candidate(term, value, line.text, line.element, {"remark": 1}, line.index)
    for product in scope.stated:
        for summary in product.item.items("aggregaterating"):
            yield from _stated(summary)
    if not is_unrated:
        yield from _of_stars(scope, name)


def _of_stars(scope: Scope, name: str) -> Iterator[Candidate]:
    layout = scope.page.layout
    for element in scope.elements:
        if not element.attrs or element.tag in ("input", "label"):
            continue
        for text in filter(None, map(element.attrs.get, DESCRIBING_ATTRIBUTES)):
            folded = fold(text) if HAS_FIGURE.search(text) else name
            if folded == name or not (rating := find_rating(folded)):
                continue
            yield Candidate("rating", rating, text, element, {"of_stars": 1}, method="markup")
            place = layout.run_ends[element.index]
            for run in layout.runs[place : place + 1]:
                if count := BRACKETED_COUNT.fullmatch(run.text):
                    value = parse_count(count[1])
                    yield Candidate("review_count", value, run.text, run.element, {"of_stars": 1})
            return


def _stated(summary: Item) -> Iterator[Candidate]:
    score, best = summary.value("ratingvalue"), summary.value("bestrating")
    count = summary.value("reviewcount", "ratingcount")
    rating = None
    if number := _number(score):
        scale = _number(best) or next((one for one in SCALES if number <= one), BEST)
        rating = out_of_five(number, scale)
    read = (("rating", rating, score), ("review_count", count and parse_count(count.text), count))
    for term, value, stated in read:
        if stated and value is not None:
            yield Candidate(
                term, value, stated.text, stated.element, {"stated": 1}, method="markup"
            )


def _number(stated: Value | None) -> Decimal | None:
    found = NUMBER.search(stated.text) if stated else None
    return to_decimal(found[0], ".") if found else None
