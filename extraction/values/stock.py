"""Availability, from the wording of any language or from schema.org's names."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.values.characters import has_digit
from extraction.values.numbers import parse_count
from extraction.vocabulary import Occurrence, Phrases, phrases

IN_STOCK, OUT_OF_STOCK = "InStock", "OutOfStock"
# In the order in which they win: "out of stock, available on backorder" can be ordered.
STATES = {
    "discontinued": "Discontinued",
    "pre_order": "PreOrder",
    "back_order": "BackOrder",
    "sold_out": OUT_OF_STOCK,
    "unavailable": OUT_OF_STOCK,
    "in_stock": IN_STOCK,
    "available": IN_STOCK,
}
# Everyday words, which speak of stock only when no more than so many words come before them.
EVERYDAY = {"available": 1, "unavailable": 2}
MAX_NOTICE_LENGTH = 200
MAX_REMARK_LENGTH = 80
SENTENCE_END = re.compile(r"(?<=\w{4})[.!] |。")
# How many characters before the wording a negation may stand: "not currently in stock".
NEGATION_REACH = 18
CLAUSE_BREAK = re.compile(r"[.,;:!|–—(]| - ")
COUNT = r"(?<![\d.,-])(\d{1,3}(?:[.,]\d{3})+|\d{1,7})(?![\d-]|[.,]\d)"
COUNT_BEFORE = re.compile(COUNT + r"\+? ?([^\W\d]*)\.? ?$")
COUNT_AFTER = re.compile(r"[ :(>]*" + COUNT + r"\+? ?([^\W\d]*)")
MARKUP_STATES = {
    **dict.fromkeys(("instock", "limitedavailability", "onlineonly", "instoreonly"), IN_STOCK),
    **dict.fromkeys(("outofstock", "soldout", "oos", "reserved", "unavailable"), OUT_OF_STOCK),
    **dict.fromkeys(("preorder", "presale"), "PreOrder"),
    **dict.fromkeys(("backorder", "availablefororder", "madetoorder"), "BackOrder"),
    "discontinued": "Discontinued",
    # Embedded state answers "is it available?".
    "available": IN_STOCK,
    "true": IN_STOCK,
    "false": OUT_OF_STOCK,
}


class Stock(NamedTuple):
    availability: str
    quantity: int | None = None


def _words(concept: str) -> Phrases:
    return phrases("offers", concept)


@cache
def _any_wording() -> Phrases:
    concepts = (*STATES, "left", "stock_label")
    return Phrases(phrase for concept in concepts for phrase in _words(concept).all)


@lru_cache(maxsize=4096)
def read_stock(folded: str) -> Stock | None:
    """What a short remark says of the stock, such as "only 3 left" or "not in stock"."""
    if len(folded) > MAX_NOTICE_LENGTH or not _any_wording().search(folded):
        return None
    remarks = (one for one in SENTENCE_END.split(folded) if len(one) <= MAX_REMARK_LENGTH)
    return next(filter(None, map(_read_remark, remarks)), None)


def _read_remark(folded: str) -> Stock | None:
    # "5 in stock (can be backordered)" is in stock.
    if "(" in folded and (stock := _read_remark(folded.partition("(")[0])) and stock.quantity:
        return stock
    for concept, state in STATES.items():
        found = _words(concept).search(folded)
        if not found or _is_conditional(folded, found):
            continue
        if concept in EVERYDAY and not _is_terse(folded, found, concept):
            continue
        if _is_negated(folded, found):
            if state != IN_STOCK:
                continue
            return Stock(OUT_OF_STOCK)
        if state == IN_STOCK and _words("soon").search(_clause(folded, found)):
            return Stock(OUT_OF_STOCK)
        counted = _counted(folded, found) if state == IN_STOCK else None
        return counted or Stock(state)
    label = _words("stock_label").search if ":" in folded else _words("stock_label").starts
    counter = _words("left").search(folded) or label(folded)
    return _counted(folded, counter) if counter else None


def stock_from_markup(text: str) -> str | None:
    """The state that `https://schema.org/InStock` or `in stock` stands for."""
    return MARKUP_STATES.get(re.sub("[^a-z]", "", re.split("[/:#]", text.rstrip("/"))[-1].lower()))


def _is_conditional(folded: str, found: Occurrence) -> bool:
    """Only the wording's own clause counts: "Sold out. Tell me when it is back" is plain."""
    return bool(_words("conditional").search(_clause(folded, found))) or folded.endswith("?")


def _clause(folded: str, found: Occurrence) -> str:
    before = CLAUSE_BREAK.split(folded[: found.start])[-1]
    return f"{before} {CLAUSE_BREAK.split(folded[found.end :])[0]}"


def _is_terse(folded: str, found: Occurrence, concept: str) -> bool:
    before = CLAUSE_BREAK.split(folded[: found.start])[-1].split()
    after = CLAUSE_BREAK.split(folded[found.end :])[0].split()
    if concept == "unavailable" and has_digit(folded):
        return False
    if _is_negated(folded, found):
        is_about_delivery = phrases("prices", "delivery").search(folded[: found.start])
        return len(after) <= 1 and not is_about_delivery
    counts = any(word[0].isdigit() for word in before + after)
    if counts:
        return _counted(folded, found) is not None
    return not after and len(before) <= EVERYDAY[concept]


def _is_negated(folded: str, found: Occurrence) -> bool:
    before = CLAUSE_BREAK.split(folded[max(0, found.start - NEGATION_REACH) : found.start])[-1]
    denial = folded[found.end :].strip(" :.")
    return bool(_words("negation").search(before)) or _words("negation").is_all_of(denial)


def _counted(folded: str, found: Occurrence) -> Stock | None:
    """The number beside the wording, when it counts pieces and not days or colours."""
    before = COUNT_BEFORE.search(folded[: found.start])
    for count in filter(None, (before, COUNT_AFTER.match(folded, found.end))):
        if not count[2] or _is_piece(count[2]) or _any_wording().starts(folded[count.start(2) :]):
            quantity = parse_count(count[1])
            return Stock(IN_STOCK if quantity else OUT_OF_STOCK, quantity)
    return None


def _is_piece(noun: str) -> bool:
    pieces = phrases("prices", "piece")
    return bool(pieces.starts(noun) or pieces.starts(noun.removesuffix("s")))
