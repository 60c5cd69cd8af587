"""Telling from its tags alone where a page may pass a limit, before the parser pays for it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from extraction.limits import Limits, enforce

# The parser's time grows with the square of the nesting. This many open tags cost it 0.1 s.
AFFORDABLE_OPEN_TAGS = 10_000
# This many elements cost it about 150 MB.
AFFORDABLE_COPIES = 400_000
# This many on one tag cost it a second.
AFFORDABLE_ATTRIBUTES = 20_000
MAX_SUSPECTS = 10
TAG = re.compile(
    r"<(?: !--.*?(?:-->|\Z) | (script|style)\b.*?(?:</\1|\Z) | (/?)([a-z][^\s/<>]*) )",
    re.I | re.S | re.X,
)
ATTRIBUTE = r"""[\s/]*+[^\s/<>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+"""
NEVER_LEFT_OPEN = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source"}
    | {"track", "wbr", "p", "li", "dt", "dd", "tr", "td", "th", "option"}
)
# A browser copies these into every later block until they are closed, but only three alike.
FORMATTING = frozenset(
    {"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
)
# One that is closed before any other tag, as an icon is, is never copied.
FORMATTING_TAG = re.compile(
    rf"<(?=[bcefinstuBCEFINSTU])((?i:({'|'.join(sorted(FORMATTING))}))[\s/][^<>]*+)(?!>[^<]*+</\2>)"
)
COPIES_ALIKE = 3


def enforce_attributes(source: str, limits: Limits) -> None:
    """Refuse a tag with too many attributes: the parser compares each with all before it."""
    most = max(limits.attributes, 1)
    crowded = re.compile(rf"<[a-zA-Z][^\s/<>]*+(?:{ATTRIBUTE}){{{most + 1}}}")
    # Marks in quoted values can hide a tag's length, but each such value has its `=`.
    if source.count("=") > AFFORDABLE_ATTRIBUTES:
        starts: Iterable[int] = (found.start() for found in crowded.finditer(source))
    else:
        starts = (start for start in _long_tags(source, most) if crowded.match(source, start))
    if any(_is_a_tag(source, start) for start in islice(starts, MAX_SUSPECTS)):
        enforce(limits, "attributes", most + 1)


def _long_tags(source: str, length: int) -> Iterator[int]:
    """Where each tag of twice this length begins, and some that are shorter."""
    place = 0
    while (end := source.find(">", place)) >= 0:
        if end - place >= length:
            yield source.find("<", source.rfind(">", 0, place) + 1)
        place = max(end, place + length)


def _is_a_tag(source: str, start: int) -> bool:
    """What looks like a tag in a script or a comment is none."""
    first = next((tag for tag in TAG.finditer(source) if tag.end() > start), None)
    return first is not None and first.start() == start


def checkpoints(source: str, limits: Limits) -> Iterator[int]:
    """The places at which to build the tree so far: browsers close and add many tags unasked."""
    tags = source.count("<") - source.count("</")
    if tags * tags <= AFFORDABLE_COPIES:
        return
    formatting = FORMATTING_TAG.findall(source)
    most_copied = min(len(formatting), COPIES_ALIKE * len(set(formatting)))
    if tags > AFFORDABLE_OPEN_TAGS or tags * most_copied > AFFORDABLE_COPIES:
        yield from _count_tags(source, limits, most_copied + COPIES_ALIKE * len(FORMATTING))


def _count_tags(source: str, limits: Limits, most_copied: int) -> Iterator[int]:
    left_open: Counter[str] = Counter()
    elements = depth = formatting = copies = 0
    suspect_depth = limits.nesting + AFFORDABLE_OPEN_TAGS
    for tag in TAG.finditer(source):
        name = (tag[3] or "").lower()
        elements += not tag[2]
        if elements > limits.elements:
            enforce(limits, "elements", elements)
        if name and name not in NEVER_LEFT_OPEN:
            step = -min(1, left_open[name]) if tag[2] else 1
            left_open[name] += step
            depth += step
            formatting += step * (name in FORMATTING)
        if formatting and name not in FORMATTING:
            copies += min(formatting, most_copied)
        if depth > suspect_depth or copies > AFFORDABLE_COPIES:
            yield tag.start()
            suspect_depth, copies = max(suspect_depth, 2 * depth), 0
