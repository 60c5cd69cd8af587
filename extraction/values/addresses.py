"""Postal addresses: the line with the street, and the line with the town."""

import re
from functools import cache

from extraction.values.found import Found
from extraction.vocabulary import phrases

MAX_ADDRESS_LENGTH = 160
POSTCODE_AND_TOWN = re.compile(
    r"""
      \b[A-Z][\w.'’ -]{1,30},?\ [A-Z][A-Za-z. ]{1,20},?\ \d{5}(?:-\d{4})?\b     # Salem, OR 97301
    | ^[A-Z][\w.'’ -]{1,30}\ ?,\ ?[A-Z]{2}\b                                    # Salem, OR
    | \b[A-Z]{1,2}\d[A-Z\d]?\ \d[A-Z]{2}\b | \b[A-Z]\d[A-Z]\ ?\d[A-Z]\d\b       # LS1 4AP, K1A 0B1
    | \b[A-Z]{2,3}\ \d{4}$                                                      # NSW 2000
    | (?:^|,\ )(?:[A-Z]{1,2}-)?(?:\d{4,6}|\d\d-\d{3}|\d{3}\ \d\d|\d{4}-\d{3})   # 10115 Berlin
      \ (?![a-z])[^\W\d]{2}
    """,
    re.VERBOSE,
)
STREET_LIKE = re.compile(
    r"(?:[NSEW]\d{1,3} ?)?[NSEW]?\d{1,6}[\w/-]{0,4},? \w.{2,60}|\D{4,40} \d{1,4}\w?,?"
)
# "Mill Lane, Oakham, LE15 6AA": a street, a town and a postcode, with no house number.
UNNUMBERED = re.compile(
    r"(?:[A-Z][\w'’. -]{2,30}, ){2,4}(?:[A-Z][a-z]+ )?[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}"
)
# "1 Broadway, Salem, OR 97301": the town shows what the words before it are.
BEFORE_TOWN = re.compile(r"\d{1,6} [A-Z][^,]{2,40}(?=, [A-Z][^,]{2,30}, [A-Z]{2},? \d{5})")
# Where an address that shares its line ends.
BEYOND = re.compile(r" ?(?:[|•·]| [-–—] |\(?\+?\d{3}\)?[-. ]\d{3}[-. ]\d{4}|\S+:)")


def find_street(text: str) -> Found | None:
    """The address that begins with a street in the text, as far as this line gives it."""
    if len(text) > MAX_ADDRESS_LENGTH:
        return None
    found = _street().search(text) or UNNUMBERED.match(text) or BEFORE_TOWN.match(text)
    if not found:
        return None
    beyond = BEYOND.search(text, found.end())
    end = beyond.start() if beyond else len(text)
    return Found(text[found.start() : end].rstrip(" ,;"), found.start(), end)


def names_town(text: str) -> bool:
    """Whether the text has a town with its postcode or state."""
    return len(text) <= MAX_ADDRESS_LENGTH and bool(POSTCODE_AND_TOWN.search(text))


def may_be_street(text: str) -> bool:
    """Whether a line above a town's could be a street with no telling word: "12 Broadway"."""
    openings = (phrases("described", concept) for concept in ("house_numbers", "street_before"))
    return bool(STREET_LIKE.fullmatch(text)) or any(one.starts(text.lower()) for one in openings)


@cache
def _street() -> re.Pattern[str]:
    def either(concept: str) -> str:
        words = sorted(phrases("described", concept).all, key=lambda word: (-len(word), word))
        return f"(?i:{'|'.join(map(re.escape, words))})"

    number = r"\d{1,6}(?:[-/]\d{1,4}|[A-Za-z])?"
    proper = r"(?![a-zà-ÿ])[\w.'’-]{1,24}"
    return re.compile(
        rf"(?<![\w$.,:/-])(?:{number},? (?:{proper} ){{1,5}}{either('street_after')}(?![\w'])"
        rf"|{number},? {either('street_before')}\.? \w"
        rf"|(?![a-z]){either('street_before')}\.? (?:[^\W\d][\w.'’-]{{0,24}},? ){{1,5}}{number}\b"
        rf"|(?:{proper} )?[\w-]{{0,30}}{either('street_glued')}\.? {number}\b"
        rf"|(?:〒 ?\d{{3}}-\d{{4}} ?)?[\u4e00-\u9fff]{{2,10}}[市区區县]"
        rf"[\u3040-\u9fff]{{1,16}}\d+[号號丁番-]"
        r"|(?:[가-힣]{2,8} ){1,3}[가-힣\d]{1,10}[로길] \d)"
    )
