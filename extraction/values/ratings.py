"""Ratings, always out of five, and counts of reviews."""

import re
from decimal import Decimal
from functools import lru_cache

from extraction.values.numbers import parse_count
from extraction.vocabulary import Occurrence, fold, phrases

BEST = 5
SCALES = (5, 10, 100)
MAX_REMARK_LENGTH = 100
SCORE = re.compile(r"(?<![\d.,/])\d{1,3}(?:[.,]\d{1,2})?(?![\d%]|[.,]\d)")
SCALE = re.compile(r" ?(5|10|100)(?:[.,]0+)?(?![\d/]|[.,]\d)")
STARS = re.compile(r"(?<![★☆])(?=[★☆]{5}(?![★☆]))(★+)☆*")
COUNT = r"(\d{1,3}(?:[., ]\d{3})+|\d{1,7})"
COUNT_BEFORE = re.compile(rf"(?<![\d.,/]){COUNT}\+?\)? ?$")
COUNT_AFTER = re.compile(rf" ?(?:\( ?{COUNT} ?\)|:? ?{COUNT}$)")


def out_of_five(score: Decimal, best: Decimal | int = BEST) -> float | None:
    """The score on a scale of five. Zero stands for "not yet rated"."""
    return round(float(score * BEST / best), 2) if 0 < score <= best else None


def parse_rating(text: str) -> float | None:
    """The rating in a text that is known to be one, so that a bare number will do."""
    folded = fold(text)
    if SCORE.fullmatch(folded):
        return out_of_five(Decimal(folded.replace(",", ".")))
    return find_rating(f"rating {folded}")


@lru_cache(maxsize=2048)
def find_rating(folded: str) -> float | None:
    """The rating of "4.5 out of 5", "rated 9/10", "4,5 Sterne" or "★★★★☆"."""
    if len(folded) > MAX_REMARK_LENGTH:
        return None
    word = phrases("offers", "rating").search(folded)
    # An "energy rating" is a specification.
    if word and folded[: word.start].rstrip()[-1:].isalpha() and ":" in folded[word.end :]:
        return None
    for number in SCORE.finditer(folded):
        score, rest = Decimal(number[0].replace(",", ".")), folded[number.end() :].lstrip()
        joint = phrases("offers", "out_of").starts(rest)
        if scale := joint and SCALE.match(rest, joint.end):
            is_plain = number.start() == 0 and (not number[0].isdigit() or "out of" in rest)
            if word or phrases("offers", "reviews").search(folded) or is_plain:
                return out_of_five(score, int(scale[1]))
        elif word and _is_beside(folded, number, word) and find_review_count(folded) != score:
            return out_of_five(score)
    stars = STARS.search(folded)
    return float(len(stars[1])) if stars else None


def _is_beside(folded: str, number: re.Match[str], word: Occurrence) -> bool:
    """A whole number before a word, as in "5 star hotel", needs the remark to end there."""
    if number.start() >= word.end:
        is_next = not folded[word.end : number.start()].strip(" :★☆")
        goes_on = folded[number.end() :].strip()[:1].isalpha()
        return is_next and not goes_on
    is_next = not folded[number.end() : word.start].strip()
    goes_on = folded[word.end :].strip(" ★☆")[:1].isalpha()
    return is_next and not (number[0].isdigit() and goes_on)


@lru_cache(maxsize=2048)
def find_review_count(folded: str) -> int | None:
    """The count of "128 reviews" or "Reviews (128)"."""
    if len(folded) > MAX_REMARK_LENGTH:
        return None
    words, start = phrases("offers", "reviews"), 0
    while word := words.search(folded[start:]):
        before = COUNT_BEFORE.search(folded[: start + word.start])
        start += word.end
        after = (
            None if word[0] in phrases("offers", "rating").all else COUNT_AFTER.match(folded, start)
        )
        if count := before or after:
            return parse_count(count[0])
    return None
