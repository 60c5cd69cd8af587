"""Chapter and section numbers: 2.3 belongs to 2."""

import re
from functools import lru_cache

from extraction.vocabulary import fold, phrases

Number = tuple[str, ...]

NUMBER = re.compile(r"(\d{1,3}|[a-z](?=\.))((?:\.\d{1,3})*)(?![\d.]*\d)(?:[.:)\s章节節장]|$)")
NAMED_NUMBER = re.compile(r"\s*(\d{1,3}|[a-z](?![a-z]))((?:\.\d{1,3})*)(?!\d)")


@lru_cache(maxsize=4096)
def number_of(title: str) -> Number:
    """The number with which a title begins, or nothing."""
    folded = fold(title)
    word = phrases("navigation", "chapter").starts(folded)
    found = NAMED_NUMBER.match(folded, word.end) if word else NUMBER.match(folded)
    return (found[1], *found[2].split(".")[1:]) if found else ()


def are_peers(title: str, other: str) -> bool:
    """Whether the titles are numbered in one series: "Chapter 2" and "Chapter 5", 3.1 and 3.4."""
    number, others = number_of(title), number_of(other)
    if not number or not others or number[:-1] != others[:-1]:
        return False
    return fold(title).partition(number[0])[0] == fold(other).partition(others[0])[0]


def is_within(number: Number, chapter: Number) -> bool:
    return bool(chapter) and number[: len(chapter)] == chapter
