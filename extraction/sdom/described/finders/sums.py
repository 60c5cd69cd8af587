"""Candidates among the page's prices, for a term of the type `money`."""

from collections.abc import Iterator

from extraction.blocks.prices import Price
from extraction.schemas import Term
from extraction.sdom.described.candidates import Candidate, Signal
from extraction.sdom.described.page.sheet import Sheet
from extraction.values.money import format_amount
from extraction.vocabulary import fold


def sums(sheet: Sheet, term: Term) -> Iterator[Candidate]:
    """The sums that something costs, and not those struck out, saved or paid for delivery."""
    for price in sheet.view.prices.all:
        if price.is_asked and not term.false_friends.search(_words_before(sheet, price)):
            amount = format_amount(price.amount)
            yield Candidate(
                term=term,
                value=[amount] if term.repeated else amount,
                shown=price.text,
                element=price.element,
                line=price.line.index,
                signals=[Signal.RECOGNISED],
                currency=price.currency,
            )


def _words_before(sheet: Sheet, price: Price) -> str:
    """What a sum is said to be, in its own line or in a label that stands just above."""
    above = sheet.labels.get(price.line.index - 1, [])[-1:]
    labels = [one.text for one in above if one.ends_line]
    return fold(price.label or price.before or " ".join(labels))
