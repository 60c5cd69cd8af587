"""Making a record of the chosen values, with their evidence and their rivals."""

from collections.abc import Iterable

from extraction.html.element import Element
from extraction.records import Evidence, Record, Rival
from extraction.schemas import Schema
from extraction.sdom.described.candidates import LEAST_SCORE, Candidate
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import Choice

# The score at which a value is as sure as values get.
SURE_SCORE = 6.5
LEAST_CONFIDENCE = 0.4
MOST_CONFIDENCE = 0.97
MOST_RIVALS = 4


def make_record(sheet: Sheet, schema: Schema, choice: Choice, block: Element) -> Record:
    record = Record(schema=schema.name, url=sheet.document.url, block=block.xpath)
    fill(sheet, schema, record, choice)
    scores = [choice.score(one) for one in choice.winners.values()]
    sureness = sum(min(score / SURE_SCORE, 1) for score in scores) / max(len(scores), 1)
    record.confidence = LEAST_CONFIDENCE + (MOST_CONFIDENCE - LEAST_CONFIDENCE) * sureness
    return record


def fill(sheet: Sheet, schema: Schema, record: Record, choice: Choice) -> None:
    """Write the winners into the record, in the schema's order."""
    winners = choice.winners
    for name in schema.terms:
        if winner := winners.get(name):
            record.fields[name] = winner.value
            record.evidence[name] = Evidence(
                text=winner.shown,
                label=winner.label,
                page=sheet.document.url,
                xpath=winner.element.xpath,
                method=winner.method,
            )
    sums = (one for one in winners.values() if one.currency)
    priced = next(sums, None)
    if priced and "currency" in schema.terms and _sets_currency(record, priced):
        record.fields["currency"] = priced.currency
        record.evidence["currency"] = record.evidence[priced.term.name]
    if sheet.view.options.explain:
        record.rivals += _rivals(choice)


def _sets_currency(record: Record, priced: Candidate) -> bool:
    """A price and its currency come from the same place."""
    return "currency" not in record.fields or priced.term.name == "price"


def _rivals(choice: Choice) -> Iterable[Rival]:
    winners = choice.winners
    for name, scored in choice.ranked.items():
        winner = winners.get(name)
        bar = f"the winner's {scored[0][0]:.1f}" if winner else f"the least, {LEAST_SCORE}"
        losers = {one.key: (score, one) for score, one in reversed(scored)}
        losers.pop(winner.key if winner else "", None)
        for score, one in sorted(losers.values(), key=lambda loser: -loser[0])[:MOST_RIVALS]:
            why = ", ".join(signal.wording for signal in one.signals)
            reason = f"{why}; scores {score:.1f} against {bar}"
            yield Rival(term=name, text=one.text, xpath=one.element.xpath, reason=reason)
