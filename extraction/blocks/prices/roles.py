"""Giving each sum its role, from its look and the words of its own line and its neighbours."""

from itertools import zip_longest

from extraction.blocks.measures import row_of
from extraction.blocks.prices import wording
from extraction.blocks.prices.model import Price, Role
from extraction.html.element import HEADINGS
from extraction.visual.areas import Line
from extraction.visual.layout import Layout
from extraction.visual.text import COLONS
from extraction.vocabulary import fold

# How far from a sum words still bear on it, in characters.
REACH = 60
MAX_LABEL_LENGTH = 40
MAX_DELIVERY_LABEL_WORDS = 3
# A sum with this many characters of plain text round it is part of a sentence.
SENTENCE_LENGTH = 70
# With fewer of them in its own run, it is set off from the sentence.
MIN_RUN_OF_WORDS = 20
LABEL_CONCEPTS = ("price", "former", "saving", "tax_excluded", "tax_included")


def assign_roles(layout: Layout, prices: list[Price]) -> None:
    """Fill in each price's role, label, unit and tax."""
    # Lines that hold a sum, or have been read as a remark on one, label no other.
    spoken_for = {price.line for price in prices}
    previous, tax_is_taken = None, False
    for price, following in zip_longest(prices, prices[1:]):
        is_last = following is None or following.line is not price.runs[-1].line
        label = price.before[-REACH:]
        if not label or label.endswith(("%", "%)")):
            label = _label_above(layout, price.line, spoken_for) or label
        after = fold(price.after[:REACH] if is_last else _own_part(price.after[:REACH]))
        price.tax_included = None if tax_is_taken else wording.states_tax(fold(label))
        tax_is_taken = price.tax_included is None and wording.states_tax(after) is not None
        if tax_is_taken:
            price.tax_included, tax_is_taken = wording.states_tax(after), not is_last
        if is_last and not after:
            after = _remark_below(layout, price, following, spoken_for)
        _settle(price, label, after, is_last)
        if previous and _replaces(price, label or price.after, previous):
            previous.role = Role.FORMER
        previous = price


def _settle(price: Price, label: str, after: str, is_last: bool) -> None:
    """Give the price its label, unit and role. `is_last` says that no sum follows on its line."""
    told = wording.role_before(fold(label)) if label else None
    if told:
        price.label = label.strip(" :：([") or None
    unit = wording.unit_after(after) if after else None
    if unit or told is Role.UNIT:
        price.unit = unit.name if unit else wording.unit_before(fold(label))
    # "That is £120 with tax" and "price for 1 piece" name no measure to compare by.
    is_for_one = price.tax_included or wording.ends_with("piece", fold(label).rstrip(" :"))
    if told is Role.UNIT and not price.unit and is_for_one:
        told = Role.CURRENT
    if not price.amount:
        price.role = Role.TOTAL
    elif price.struck:
        price.role = Role.FORMER
    elif told and told is not Role.CURRENT:
        price.role = told
    elif after and (trailing := _trailing_role(price, after, is_last)):
        price.role = trailing
    elif unit and (unit.is_measure or price.before.endswith("(")):
        price.role = Role.UNIT
    elif not told and _is_in_sentence(price):
        price.role = Role.MENTION
    elif price.tax_included is False:
        price.role = Role.NET
    elif told:
        price.role = Role.CURRENT


def _trailing_role(price: Price, after: str, is_last: bool) -> Role | None:
    """Words between two sums may as well label the second: "£55 RRP £70", "£55 Delivery £4"."""
    role = wording.role_after(after)
    if role is Role.FORMER:
        return role if is_last and price.after in price.runs[-1].text else None
    return role if is_last or role is Role.INSTALMENT or " " in after else None


def _replaces(price: Price, label: str, previous: Price) -> bool:
    """Whether it says "now" or the like, and is lower than the price straight before it."""
    if not label or price.role is not Role.CURRENT or previous.role is not Role.CURRENT:
        return False
    lines_between = price.line.index - previous.line.index - (not price.before)
    is_lower = price.amount < previous.amount and price.currency == previous.currency
    is_next = lines_between <= 1 and price.hidden == previous.hidden
    return is_lower and is_next and wording.words("reduced").is_all_of(fold(label))


def _own_part(between: str) -> str:
    """Of the words between two sums, a label with its colon or an open bracket is the second's."""
    if between.count("(") > between.count(")"):
        return between.rpartition("(")[0]
    return "" if between.endswith(COLONS) else between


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
    known = (wording.words(concept).is_all_of(text) for concept in LABEL_CONCEPTS)
    if text.endswith(":") or any(known):
        return True
    if line.runs[0].link or line.area.element.tag in HEADINGS:
        return False
    if wording.words("price").starts(text) or wording.words("former").starts(text):
        return wording.role_before(text) is not None
    is_short = len(text.split()) <= MAX_DELIVERY_LABEL_WORDS
    return is_short and bool(wording.ends_with("delivery", text))


def _remark_below(
    layout: Layout, price: Price, following: Price | None, spoken_for: set[Line]
) -> str:
    """A short line under a sum may give its tax or unit, unless it is boxed with the next sum."""
    place = price.runs[-1].line.index + 1
    below = layout.lines[place] if place < len(layout.lines) else None
    if not below or below in spoken_for or below.hidden > price.line.hidden:
        return ""
    text = below.folded
    if len(text) > REACH or text.endswith(":"):
        return ""
    if following and not following.before and _labels_next(below, following.line, price.line):
        return ""
    if price.tax_included is None and (tax := wording.states_tax(text)) is not None:
        price.tax_included = tax
    elif not text.startswith("/") and not wording.words("instalment_after").is_all_of(text):
        return ""
    spoken_for.add(below)
    return text


def _labels_next(line: Line, below: Line, above: Line) -> bool:
    return below.index == line.index + 1 and row_of(line) is row_of(below) is not row_of(above)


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
    plain_text = len(run.text) - len(price.text)
    if plain_text < MIN_RUN_OF_WORDS:
        return False
    return max(len(price.before) + len(price.after), plain_text / 2) > SENTENCE_LENGTH
