"""The rating and the count of reviews: in words, in the label of a row of stars, or in markup."""

import re
from decimal import Decimal

from extraction.blocks.measures import spaced_out
from extraction.html.element import Element
from extraction.html.markup import Item
from extraction.sdom.product.draft import Draft
from extraction.values.numbers import NUMBER, parse_count, to_decimal
from extraction.values.ratings import BEST, SCALES, find_rating, find_review_count, out_of_five
from extraction.vocabulary import fold

HAS_FIGURE = re.compile(r"[\d★]")
BRACKETED_COUNT = re.compile(r"\((\d[\d,.]*)\)$")
# Stars are pictures, so their meaning is in the text given for those who cannot see them.
DESCRIBING_ATTRIBUTES = ("aria-label", "title", "alt")


def read_rating(draft: Draft) -> None:
    name = fold(draft.record.fields.get("name", ""))
    for line in draft.near:
        text = line.folded
        if line.hidden or text == name or not HAS_FIGURE.search(text):
            continue
        text = spaced_out(line)
        rating, count = find_rating(text), find_review_count(text)
        if rating and count is None and (bracketed := BRACKETED_COUNT.search(text)):
            count = parse_count(bracketed[1])
        if rating or count is not None:
            draft.put("rating", rating, line.text, line.element)
            draft.put("review_count", count, line.text, line.element)
    for item in draft.stated:
        for summary in item.items("aggregaterating"):
            _read_stated(draft, summary)
    if not draft.has("rating") and draft.record.fields.get("review_count") != 0:
        _read_described(draft, name)


def _read_described(draft: Draft, name: str) -> None:
    for element in draft.elements:
        if not element.attrs or element.tag in ("input", "label"):
            continue
        for text in filter(None, map(element.attrs.get, DESCRIBING_ATTRIBUTES)):
            folded = fold(text) if HAS_FIGURE.search(text) else name
            if folded != name and (rating := find_rating(folded)):
                draft.put("rating", rating, text, element, method="markup")
                _read_count_after(draft, element)
                return


def _read_count_after(draft: Draft, stars: Element) -> None:
    layout = draft.view.layout
    place = layout.run_ends[stars.index]
    for run in layout.runs[place : place + 1]:
        if count := BRACKETED_COUNT.fullmatch(run.text):
            draft.put("review_count", parse_count(count[1]), run.text, run.element)


def _read_stated(draft: Draft, summary: Item) -> None:
    score, best = summary.value("ratingvalue"), summary.value("bestrating")
    if score and (number := _number(score.text)):
        scale = (best and _number(best.text)) or next(
            (one for one in SCALES if number <= one), BEST
        )
        draft.put_stated("rating", out_of_five(number, scale), score)
    if count := summary.value("reviewcount", "ratingcount"):
        draft.put_stated("review_count", parse_count(count.text), count)


def _number(text: str) -> Decimal | None:
    found = NUMBER.search(text)
    return to_decimal(found[0], ".") if found else None
