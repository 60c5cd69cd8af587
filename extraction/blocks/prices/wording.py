"""What the words round a sum say it is. Lists repeat their wording, so answers are cached."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.blocks.prices.model import Role
from extraction.vocabulary import Phrases, phrases

# What may stand between a cue and its sum.
FILLER = re.compile(r"(?:\([^()]{0,30}\)|[\s:=*.(\[|·•¹²³]|[-–—]\s)+$")
SHARE = re.compile(r"\d ?% ?[(/]$")
TIMES = re.compile(r"(?<![\d.,])\d{1,2} ?[x×](?: de| of| di)?$")
TIMES_AFTER = re.compile(r"[x×] ?\d{1,2}(?![\d.,])")
QUANTITY = re.compile(r" ?(\d[\d.,]* ?)?")
EQUATION = re.compile(r"\d ?([^\W\d]+\d?) ?=$")
COUNT_AND_WORD = re.compile(r"(?:\w{1,5} )?[2-9] (\w+)")
POWERS = {"m2": "m²", "m3": "m³", "м2": "м²", "м3": "м³"}
SHORT_LABEL = 50
CACHED = 2048
# In the order in which they are tried, each against the last words before the sum.
CLOSING_CUES = (
    ("saving", Role.SAVING),
    ("former", Role.FORMER),
    ("restricted", Role.RESTRICTED),
    ("base_price", Role.UNIT),
    ("surcharge", Role.SURCHARGE),
)
OPENING_CUES = (
    ("saving_after", Role.SAVING),
    ("instalment_after", Role.INSTALMENT),
    ("delivery_after", Role.DELIVERY),
)


class Unit(NamedTuple):
    """What a price is given for: a measure such as "kg", or else a piece or a period."""

    name: str
    is_measure: bool


def words(concept: str) -> Phrases:
    return phrases("prices", concept)


def ends_with(concept: str, folded: str) -> int:
    """The length of the concept's longest phrase that closes the text, or 0."""
    known, start = words(concept), 0
    while found := known.search(folded[start:]):
        if start + found.end == len(folded):
            return len(found.text)
        start += found.end
    return 0


@lru_cache(maxsize=CACHED)
def role_before(folded: str) -> Role | None:
    """The role that the words before a sum give it, if any."""
    if folded.endswith(("-", "−", "–", "+")) and not folded[-2:-1].isalnum():
        return Role.SURCHARGE if folded.endswith("+") else Role.SAVING
    cue = FILLER.sub("", folded)
    if SHARE.search(folded) and words("saving").search(folded):
        return Role.SAVING
    if _is_conditional(cue):
        return Role.RESTRICTED
    if TIMES.search(cue) or words("instalment").search(cue):
        return Role.INSTALMENT
    if _is_about_delivery(cue) or ends_with("threshold", cue):
        return Role.DELIVERY
    if words("total").is_all_of(cue.partition(":")[0].lstrip("0123456789 ")):
        return Role.TOTAL
    if role := _closing_role(cue):
        return role
    if folded.endswith(":") and len(cue) <= SHORT_LABEL:
        # All of a label with a colon is about its sum, wherever the cue stands in it.
        role = next((role for concept, role in CLOSING_CUES if words(concept).search(cue)), None)
    return role or (Role.UNIT if unit_before(folded) else None)


def _is_conditional(cue: str) -> bool:
    """As in "any 2 for" and "members save 10%"."""
    if counted := COUNT_AND_WORD.fullmatch(cue):
        return counted[1] in words("multibuy").all
    return cue.endswith("%") and words("restricted").starts(cue) is not None


def _closing_role(cue: str) -> Role | None:
    """The longest cue wins, so that "regular price" is not taken for "price"."""
    if states_tax(cue) is not None:
        return Role.FORMER if words("former").search(cue) else Role.CURRENT
    label = ends_with("price", cue)
    may_be_qualified = label and cue[-label:] not in words("reduced").all
    qualifier = cue[:-label].rstrip() if may_be_qualified else ""
    for concept, role in CLOSING_CUES:
        if ends_with(concept, cue) > label:
            return role
        if qualifier and role is not Role.SURCHARGE and ends_with(concept, qualifier):
            return role
    return Role.CURRENT if label else None


def _is_about_delivery(cue: str) -> bool:
    """Not so "price including delivery", nor a remark that has ended, like "free delivery"."""
    found = words("delivery").search(cue)
    if ends_with("free", cue):
        return False
    if not found:
        return bool(words("free").starts(cue) and ends_with("from", cue))
    return (
        not words("price").starts(cue)
        or found.start <= ends_with("price", cue[: found.start].rstrip()) + 1
    )


@lru_cache(maxsize=CACHED)
def role_after(folded: str) -> Role | None:
    """The role that the words after a sum give it, if any."""
    text = folded.replace("/ ", "/").lstrip("* ")
    if TIMES_AFTER.match(text) and not unit_after(text[1:]):
        return Role.INSTALMENT
    for concept, role in OPENING_CUES:
        found = words(concept).starts(text)
        if found and not (role is Role.DELIVERY and _goes_on(text[found.end :])):
            return role
    return Role.FORMER if words("former").is_all_of(text) else None


def _goes_on(rest: str) -> bool:
    """Whether more words follow: "£4 delivery" is a cost, and "£40 delivery included" is not."""
    return bool(rest.strip(" .)*")) and not rest.startswith((",", "."))


@lru_cache(maxsize=CACHED)
def unit_after(folded: str) -> Unit | None:
    """The unit of "/kg", "per box" or "each"."""
    text = folded.lstrip("*( ")
    per = words("per").starts(text)
    quantity = QUANTITY.match(text, per.end) if per else None
    if not quantity:
        return Unit(text, is_measure=False) if text in words("each").all else None
    for concept in ("measure", "piece", "period"):
        if unit := words(concept).starts(text[quantity.end() :]):
            count = quantity[1] if quantity[1] and quantity[1].strip() != "1" else ""
            return Unit(count + POWERS.get(unit[0], unit[0]), is_measure=concept == "measure")
    return None


def unit_before(folded: str) -> str | None:
    """The measure of "1 kg =" or "price per kg:"."""
    if (equation := EQUATION.search(folded)) and equation[1] in words("measure").all:
        return equation[1]
    cue = folded.rstrip(" :)")
    if length := ends_with("measure", cue):
        rest = cue[:-length].rstrip("0123456789 ")
        return cue[-length:] if ends_with("per", rest) else None
    return None


@cache
def _tax_words() -> Phrases:
    return Phrases(words("tax_excluded").all | words("tax_included").all)


@lru_cache(maxsize=CACHED)
def states_tax(folded: str) -> bool | None:
    """Whether the words say that tax is included, or that it is not; None when they are silent."""
    found = _tax_words().search(folded)
    return found[0] not in words("tax_excluded").all if found else None
