"""Making a record of the chosen values, with their evidence and their rivals."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from extraction.html.element import Element
from extraction.records import Attribute, Evidence, Record, Rival
from extraction.schemas import Schema
from extraction.sdom.described.candidates import MIN_SCORE, Candidate
from extraction.sdom.described.lists.entries import Entry
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.ranking.choosing import Choice
from extraction.sdom.pairs import find_pairs
from extraction.visual.areas import Line

# The score at which a value is as sure as values get.
SURE_SCORE = 6.5
MIN_CONFIDENCE = 0.4
MAX_CONFIDENCE = 0.97
MAX_RIVALS = 4


def page_record(sheet: Sheet, schema: Schema, choice: Choice, entries: list[Entry]) -> Record:
    """The record of what the page is about. Its entries' labels are not its attributes."""
    listed = {line for entry in entries for line in entry.scope.lines}
    record = bare_record(sheet, schema, choice)
    record.attributes = _attributes(
        sheet, [one for one in sheet.view.content_lines if one not in listed]
    )
    return record


def entry_record(sheet: Sheet, schema: Schema, entry: Entry) -> Record:
    record = bare_record(sheet, schema, entry.choice, entry.block)
    record.attributes = entry.scope.attributes or _attributes(sheet, entry.scope.lines)
    record.url = entry.link or record.url
    return record


def as_fragment(sheet: Sheet, schema: Schema, record: Record) -> Record:
    """What a sub-page adds to its parent's record: all but its heading, such as "Contact"."""
    title = schema.title.name if schema.title else ""
    rivals = record.rivals
    if title in record.evidence and sheet.view.options.explain:
        proof = record.evidence[title]
        reason = "the title, were the page a record"
        rivals = [Rival(term=title, text=proof.text, xpath=proof.xpath, reason=reason), *rivals]
    return replace(
        record,
        rivals=rivals,
        fields={name: value for name, value in record.fields.items() if name != title},
        evidence={name: proof for name, proof in record.evidence.items() if name != title},
    )


def bare_record(
    sheet: Sheet, schema: Schema, choice: Choice, block: Element | None = None
) -> Record:
    """A record with no attributes. By default its block is what holds all its values."""
    if block is None:
        shown = [one.element for one in choice.winners.values() if one.line is not None]
        block = reduce(Element.common_ancestor, shown) if shown else sheet.document.body
    record = Record(schema=schema.name, url=sheet.document.url, block=block.xpath)
    fill(sheet, schema, record, choice)
    scores = [choice.score(one) for one in choice.winners.values()]
    sureness = sum(min(score / SURE_SCORE, 1) for score in scores) / max(len(scores), 1)
    record.confidence = MIN_CONFIDENCE + (MAX_CONFIDENCE - MIN_CONFIDENCE) * sureness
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


def _attributes(sheet: Sheet, lines: list[Line]) -> list[Attribute]:
    pairs = find_pairs(sheet.layout, lines, lambda text: bool(sheet.terminology.exact(text)))
    return [Attribute(pair.label, pair.value) for pair in pairs]


def _sets_currency(record: Record, priced: Candidate) -> bool:
    """A price and its currency come from the same place."""
    return "currency" not in record.fields or priced.term.name == "price"


def _rivals(choice: Choice) -> Iterable[Rival]:
    winners = choice.winners
    for name, scored in choice.ranked.items():
        winner = winners.get(name)
        bar = f"the winner's {scored[0][0]:.1f}" if winner else f"the least, {MIN_SCORE}"
        losers = {one.key: (score, one) for score, one in reversed(scored)}
        losers.pop(winner.key if winner else "", None)
        for score, one in sorted(losers.values(), key=lambda loser: -loser[0])[:MAX_RIVALS]:
            why = ", ".join(signal.wording for signal in one.signals)
            reason = f"{why}; scores {score:.1f} against {bar}"
            yield Rival(term=name, text=one.text, xpath=one.element.xpath, reason=reason)
