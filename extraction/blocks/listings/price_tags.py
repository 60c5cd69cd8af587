"""Price tags: the sums that stand beside a thing to say what it costs."""

import re

from extraction.blocks.prices import Price, Role
from extraction.blocks.prices.wording import ends_with
from extraction.values.characters import contains_colon
from extraction.visual.areas import Run
from extraction.vocabulary import fold, phrases

# The roles that a price tag may have, the likeliest to be the price first.
TAG_ROLES = (Role.CURRENT, Role.NET, Role.UNIT, Role.FORMER, Role.RESTRICTED, Role.UNSIGNED)
# "from", "only", "each": a run with no more words than this is there for its sum.
MAX_WORDS_BESIDE = 14
SEPARATORS = (".", ":", "：", "-", "–", "—", "…", "|", "=", "(", ",", "，", "@", "·")
REACH = 30
CODE_TAGS = ("code", "tt", "kbd", "samp", "var")
OPERATOR = re.compile(r"[{}\\]|[<>=]=")
WITH_CENTS = re.compile(r"[.,]\d\d\b")
# In a program, `$1` to `$9` are its arguments.
MIN_TYPED_AMOUNT = 10
# In Chinese or Japanese, so many characters on each side of a sum are a headline.
UNSPACED_WORDS = re.compile(r"[\u2e80-\ua000]{2}")
LEADERS = " .…·-–—:：|,，=(@*•"
COLON = re.compile("[:：]")
LABEL_CONCEPTS = ("price", "former", "tax_excluded", "tax_included", "restricted")
SUM_CONCEPTS = (*LABEL_CONCEPTS, "saving", "delivery", "total")
MAX_LABEL_WORDS = 3
# With this many characters round it, even "costs $5" is told in passing.
PROSE = 120


def is_price_tag(price: Price) -> bool:
    if price.role not in TAG_ROLES or price.hidden or _is_code(price):
        return False
    if not price.before and not price.after:
        return True
    return not _is_pay(price) and not _is_part_of_a_phrase(price)


def words_beside(run: Run, price: Price) -> str:
    """What a run says besides its price and that price's label: "Pine board ... only $7.50"."""
    before, found, after = run.text.partition(price.text)
    if not found:
        return ""
    if not before:
        return "" if price.has_remark or price.label else after.strip(LEADERS)
    words = before.strip(LEADERS)
    if not price.label and price.tax_included is None:
        return words
    if len(words.split()) <= MAX_LABEL_WORDS and COLON.findall(before) == [before.rstrip()[-1:]]:
        return ""
    label = max(ends_with(concept, words.lower()) for concept in LABEL_CONCEPTS)
    return words[: len(words) - label].strip(LEADERS)


def is_price_label(text: str) -> bool:
    """Whether the text only says what a sum is for: "List price", "You save", "Shipping"."""
    folded = fold(text)
    return any(phrases("prices", concept).is_all_of(folded) for concept in SUM_CONCEPTS)


def _is_code(price: Price) -> bool:
    """`$1` and `price = 1.10` are a program's; a plain-text price list has signs and cents."""
    if price.currency and WITH_CENTS.search(price.text) and "=" not in price.before:
        return False
    run = price.figure
    is_typed = run.element.tag in CODE_TAGS or run.line.area.element.tag == "pre"
    has_operators = OPERATOR.search(price.before[-REACH:] + price.after[:REACH]) is not None
    return has_operators or (is_typed and (not price.currency or price.amount < MIN_TYPED_AMOUNT))


def _is_pay(price: Price) -> bool:
    """A job's wage is no price."""
    beside = fold(f"{price.before[-REACH:]} {price.after[:REACH]}")
    return phrases("listings", "pay").search(beside) is not None


def _is_part_of_a_phrase(price: Price) -> bool:
    """In "Firm fined $500 over leak" the sum is a word of the headline."""
    run = price.figure
    if len(run.text) - len(price.text) <= MAX_WORDS_BESIDE:
        return run.link is not None and _is_amid_unspaced_words(price)
    if price.label:
        if contains_colon(price.before[-PROSE:]):
            return len(run.text) > 2 * PROSE and len(price.after) > REACH
        return len(price.line.text) > PROSE or len(price.after) > REACH
    before = run.text.partition(price.text)[0].rstrip()
    if not before:
        return price.after[:1].islower() and not price.has_remark
    if before.endswith(SEPARATORS):
        return run.link is not None and bool(price.after)
    return run.link is not None or (bool(price.after) and not price.has_remark)


def _is_amid_unspaced_words(price: Price) -> bool:
    before, _, after = price.figure.text.partition(price.text)
    is_remarked = price.label or price.has_remark
    return not is_remarked and all(map(UNSPACED_WORDS.fullmatch, (before[-2:], after[:2])))
