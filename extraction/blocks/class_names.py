"""The words of class names and ids: weak hints, for pages whose stylesheets cannot be had."""

import re
from functools import lru_cache
from itertools import pairwise

from extraction.html.element import Element
from extraction.vocabulary import Phrases

WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_in(names: str) -> list[str]:
    """`oldPrice` and `old-price` are both `old` and `price`."""
    return [word.lower() for word in WORD.findall(names)]


@lru_cache(maxsize=8192)
def terms_in(names: str) -> frozenset[str]:
    """The words of the names, and each two neighbouring ones of a name written together."""
    parted = [words_in(name) for name in names.split()]
    return frozenset(term for words in parted for term in (*words, *map("".join, pairwise(words))))


def is_named(element: Element, terms: Phrases, levels: int = 0) -> bool:
    """Whether the element, or one up to `levels` above it, has one of the terms in its names."""
    attrs = element.attrs
    if "class" in attrs and not terms.all.isdisjoint(terms_in(attrs["class"])):
        return True
    if "id" in attrs and not terms.all.isdisjoint(terms_in(attrs["id"])):
        return True
    return levels > 0 and element.parent is not None and is_named(element.parent, terms, levels - 1)
