"""Giving each sum its role, from its look and the words of its own line and its neighbours."""

import re
from itertools import islice

from extraction.blocks.prices import wording
from extraction.blocks.prices.model import Price, Role
from extraction.html.element import HEADINGS, Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout
from extraction.vocabulary import fold

# How far from a sum words still bear on it, in characters.
REACH = 60
MAX_LABEL_LENGTH = 40
MAX_DELIVERY_LABEL_WORDS = 3
# A sum with this many characters of plain text round it is part of a sentence.
SENTENCE_LENGTH = 70
# Class names bear on a sum from its own element and this many above it.
CLASS_LEVELS = 2
CLASS_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def assign_roles(layout: Layout, prices: list[Price]) -> None:
    """Fill in each price's role, label, unit and tax."""
    # Lines that hold a sum, or have been read as a remark on one, label no other.
    spoken_for = {price.line for price in prices}
    tax_is_taken = False
    for place, price in enumerate(prices):
        following = prices[place + 1] if place + 1 < len(prices) else None
        is_last = following is None or following.line is not price.runs[-1].line
        label = price.before[-REACH:] or _label_above(layout, price.line, spoken_for)
        before = fold(label)
        after = fold(price.after[:REACH] if is_last else _own_part(price.after[:REACH]))
        if not tax_is_taken:
            price.tax_included = wording.states_tax(before)
        tax_is_taken = price.tax_included is None and wording.states_tax(after) is not None
        if tax_is_taken:
            price.tax_included = wording.states_tax(after)
        if is_last:
            tax_is_taken = False
            after = after or _remark_below(layout, price, spoken_for)
        _settle(price, label, before, after, is_last)


def _settle(price: Price, label: str, before: str, after: str, is_last: bool) -> None:
    told = wording.role_before(before) if before else None
    price.label = label.strip(" :：([") or None if told else None
    unit = wording.unit_after(after) if after else None
    price.unit = unit[0] if unit else wording.unit_before(before) if told is Role.UNIT else None
    trailing = wording.role_after(after) if after else None
    if trailing is not Role.INSTALMENT and not is_last and len(after.split()) == 1:
        trailing = None
    if not price.amount:
        price.role = Role.TOTAL
    elif price.struck:
        price.role = Role.FORMER
    elif told not in (None, Role.CURRENT) or trailing:
        price.role = told if told and told is not Role.CURRENT else trailing or price.role
    elif unit and unit[1]:
        price.role = Role.UNIT
    elif not told and _is_in_sentence(price):
        price.role = Role.MENTION
    elif price.tax_included is False:
        price.role = Role.NET
    elif told:
        price.role = Role.CURRENT


def _own_part(between: str) -> str:
    """Of the words between two sums, a label with its colon or an open bracket is the second's."""
    if between.count("(") > between.count(")"):
        return between.rpartition("(")[0]
    return "" if between.endswith((":", "：")) else between


def _label_above(layout: Layout, line: Line, spoken_for: set[Line]) -> str:
    above = layout.lines[line.index - 1] if line.index else None
    if not above or above in spoken_for or above.hidden > line.hidden:
        return ""
    return above.text if is_label(above) else ""


def is_label(line: Line) -> bool:
    """A line labels the sum beneath it by a colon, or by being nothing but words about prices."""
    if len(line.text) > MAX_LABEL_LENGTH:
        return False
    text = line.folded
    if text.endswith(":") or any(
        wording.words(concept).is_all_of(text) for concept in ("price", "former", "saving")
    ):
        return True
    if line.runs[0].link or line.area.element.tag in HEADINGS:
        return False
    if wording.words("price").starts(text) or wording.words("former").starts(text):
        return wording.role_before(text) is not None
    is_short = len(text.split()) <= MAX_DELIVERY_LABEL_WORDS
    return is_short and bool(wording.ends_with("delivery", text))


def _remark_below(layout: Layout, price: Price, spoken_for: set[Line]) -> str:
    """A short line under a sum may give its tax or unit."""
    place = price.runs[-1].line.index + 1
    below = layout.lines[place] if place < len(layout.lines) else None
    if not below or below in spoken_for or below.hidden > price.line.hidden:
        return ""
    text = below.folded
    if len(text) > REACH or text.endswith(":"):
        return ""
    if price.tax_included is None and (tax := wording.states_tax(text)) is not None:
        price.tax_included = tax
    elif not text.startswith("/") and not wording.words("instalment_after").is_all_of(text):
        return ""
    spoken_for.add(below)
    return text


def _is_in_sentence(price: Price) -> bool:
    """A sum that is set off by a look or an element of its own is not lost in the sentence.

    One in the middle of a headline always is.
    """
    run = price.figure
    if run.line.area.element.tag == "h1" and price.before and price.after[:1].isalpha():
        return True
    # "Oiled by hand. $32" closes its line after the sentence has ended.
    if not price.after and run.text.removesuffix(price.text).endswith((". ", "- ", "– ", "— ")):
        return False
    is_set_off = len(run.text) - len(price.text) < MAX_LABEL_LENGTH // 2
    return not is_set_off and len(price.before) + len(price.after) > SENTENCE_LENGTH


def class_words(element: Element, levels: int = CLASS_LEVELS) -> set[str]:
    """The words in the class names and ids of a sum's element and those close round it."""
    names = " ".join(
        f"{one.attrs.get('class', '')} {one.attrs.get('id', '')}"
        for one in (element, *islice(element.ancestors(), levels))
    )
    return {word.lower() for word in CLASS_WORD.findall(names)}
