"""Price tags: the sums that stand beside a thing to say what it costs."""

from extraction.blocks.prices import Price, Role
from extraction.vocabulary import fold, phrases

TAG_ROLES = frozenset(
    {Role.CURRENT, Role.NET, Role.UNIT, Role.FORMER, Role.RESTRICTED, Role.UNSIGNED}
)
# "from", "only", "each": a run with no more words than this is there for its sum.
MAX_WORDS_BESIDE = 14
SEPARATORS = (":", "：", "-", "–", "—", "…", "..", "|", "=", "(", ",", "，", "@", "·")
REACH = 30
# With this many characters round it, even "costs $5" is told in passing.
PROSE = 120


def is_price_tag(price: Price) -> bool:
    if price.role not in TAG_ROLES or price.hidden:
        return False
    if not price.before and not price.after:
        return True
    return not _is_pay(price) and not _is_part_of_a_phrase(price)


def _is_pay(price: Price) -> bool:
    """A job's wage is no price."""
    beside = fold(f"{price.before[-REACH:]} {price.after[:REACH]}")
    return phrases("listings", "pay").search(beside) is not None


def _is_part_of_a_phrase(price: Price) -> bool:
    """In "Firm fined $500 over leak" the sum is a word of the headline."""
    run = price.figure
    if len(run.text) - len(price.text) <= MAX_WORDS_BESIDE:
        return False
    if price.label:
        is_labelled_text = ":" in price.line.text or "：" in price.line.text
        return len(run.text) > (2 * PROSE if is_labelled_text else PROSE) or (
            not is_labelled_text and len(price.after) > REACH
        )
    before = run.text.partition(price.text)[0].rstrip()
    if not before:
        return price.after[:1].islower() and not price.unit and price.tax_included is None
    if before.endswith(SEPARATORS):
        return run.link is not None and bool(price.after)
    remarked = price.unit or price.tax_included is not None
    return run.link is not None or (bool(price.after) and not remarked)
