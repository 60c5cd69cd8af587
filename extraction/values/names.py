"""People's names, told from other short texts by their shape and their words."""

import re

from extraction.values.found import Found
from extraction.vocabulary import fold, phrases

MAX_WORDS = 6
MAX_TEXT_LENGTH = 120
WORD = re.compile(r"[^\s,;:|/]+")
NAME_WORD = re.compile(r"[(\"“]?(?:[^\W\d_]+(?:\.-|[-.'’])?){1,4}[)\"”]?")
# A family name and a given name in Chinese, Japanese or Korean.
UNSPACED_NAME = re.compile(r"[\u4e00-\u9fff]{1,3} ?[\u3041-\u9fff]{1,3}|[가-힣] ?[가-힣]{1,3}")
UNSPACED = re.compile(r"[\u3041-\u9fff가-힣]+(?: [\u3041-\u9fff가-힣]+)?")
MAX_UNSPACED_NAME_LENGTH = 5
POSSESSIVE = re.compile(r"(?:['’]s|(?<=s)['’])(?= |$)", re.IGNORECASE)
# What sets a name off from the degrees, post or employer after it.
BREAK = re.compile(
    r"""
      [,;:|/（<\[] | \ [-–—·•]\  | --
    | \ ?[\u3041-\u9fff가-힣]                       # the name again, in another script
    | \ [@\u2600-\u27bf\U0001f300-\U0001faff]       # a sign or an emoji
    | \ \( (?! [^\W\d]+ \)\ \w )                    # a bracket, unless it holds a nickname
    """,
    re.VERBOSE,
)
NUMBERING = "#0123456789.)| "
SURNAME_FIRST = re.compile(r"[^\W\d]+(?:[-' ][^\W\d]+)?, [^\W\d]+\.?(?: [^\W\d]+\.?)?")


def find_name(text: str) -> Found | None:
    """The name with which the text begins, less "Home page of", "Dr." and what follows it."""
    if len(text) > MAX_TEXT_LENGTH:
        return None
    start = _after_preamble(text)
    if unspaced := UNSPACED.match(text, start):
        return _unspaced_name(unspaced)
    ends = (BREAK.search(text, start), POSSESSIVE.search(text, start))
    end = min((found.start() for found in ends if found), default=len(text))
    name = _without_page_words(text[start:end].strip(" !"))
    # One word is a name only in "Dr. Lee" and "Lee's Home Page".
    trailer = phrases("described", "name_trailers").search(text.lower())
    if _is_name(name, fewest_words=1 if trailer or _has_honorific(text) else 2):
        return Found(name, start, start + len(name))
    inverted = SURNAME_FIRST.fullmatch(text, start)
    if inverted and _is_name(inverted[0], fewest_words=2) and not inverted[0][-2:].isupper():
        return Found(inverted[0], *inverted.span())
    return None


def _has_honorific(text: str) -> bool:
    return bool(phrases("described", "honorifics").starts(text.lower()))


def _after_preamble(text: str) -> int:
    lowered = text.lower()
    place = len(lowered) - len(lowered.lstrip(NUMBERING))
    concepts = (phrases("described", "name_preambles"), phrases("described", "honorifics"))
    while found := next(filter(None, (one.starts(lowered[place:]) for one in concepts)), None):
        place = len(lowered) - len(lowered[place + found.end :].lstrip(" .,:-!"))
    return place


def _without_page_words(name: str) -> str:
    for concept in ("name_trailers", "after_names"):
        if found := phrases("described", concept).search(name.lower()):
            name = name[: found.start].rstrip()
    return name


def _unspaced_name(found: re.Match[str]) -> Found | None:
    for text in (found[0], found[0].split()[0]):
        name = _without_page_words(text)
        is_word = phrases("described", "not_names").search(name)
        if UNSPACED_NAME.fullmatch(name) and len(name) <= MAX_UNSPACED_NAME_LENGTH and not is_word:
            return Found(name, found.start(), found.start() + len(name))
    return None


def _is_name(text: str, fewest_words: int) -> bool:
    words = WORD.findall(text)
    if not fewest_words <= len(words) <= MAX_WORDS:
        return False
    particles = phrases("described", "name_particles").all
    if not all(NAME_WORD.fullmatch(word) for word in words) or words[-1] in particles:
        return False
    if not all(word.lstrip('("“')[0].isupper() or _is_particle(word) for word in words):
        return False
    folded = fold(text)
    is_page = any(
        phrases("described", one).is_all_of(folded) for one in ("site_pages", "greetings")
    )
    endings = tuple(phrases("described", "not_name_endings").all)
    is_abstract = any(word.endswith(endings) for word in folded.split())
    return not (is_page or is_abstract or phrases("described", "not_names").search(folded))


def _is_particle(word: str) -> bool:
    return re.split("['’-]", word)[0] in phrases("described", "name_particles").all
