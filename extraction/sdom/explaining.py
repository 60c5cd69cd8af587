"""In words: what matched each term of a schema on a page, and what nearly did."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from extraction.records import Attribute, Record, Rival
from extraction.schemas import CLOSE, Schema, Term
from extraction.sdom.candidate import Candidate
from extraction.sdom.ranking import rank, reasons, weights_of
from extraction.sdom.reader import tables_of
from extraction.sdom.reading import Draft, Reading, settle_all
from extraction.vocabulary import fold

# A list's entries are alike, so the first few tell the story.
MAX_RECORDS = 3
MAX_NEAR_MISSES, MAX_RIVALS = 5, 12
MAX_QUOTE_LENGTH = 80
# How alike a label and a synonym must be for the user to wonder why they did not match.
NEARLY = 0.7


def explain_reading(reading: Reading, schema: Schema) -> Iterator[str]:
    """The explanation's lines. The reading must have been made with the `explain` option."""
    records = settle_all(reading)
    add_rivals(records, reading, schema)
    if not records:
        yield f"No record: the page shows too little of a '{schema.name}'. What was seen:"
        seen = Record(schema=schema.name, url=None, block="")
        if subject := reading.subject:
            seen.attributes = subject.attributes
            seen.rivals = list(_rivals(subject, seen, schema))
        yield from _terms(seen, schema)
    for number, record in enumerate(records[:MAX_RECORDS], 1):
        yield f"Record {number} of {len(records)}, confidence {record.confidence:.2f}"
        if not schema.admits(record.fields):
            yield "  It is left out: a required term, or a path of the query, is missing."
        yield from _terms(record, schema)
    if len(records) > MAX_RECORDS:
        yield f"And {len(records) - MAX_RECORDS} more."


def add_rivals(records: list[Record], reading: Reading, schema: Schema) -> None:
    """Give each record the candidates that lost, with what counted most against them."""
    for record, draft in zip(records, reading.drafts, strict=True):
        record.rivals = list(_rivals(draft, record, schema))


def _rivals(draft: Draft, record: Record, schema: Schema) -> Iterator[Rival]:
    for name, candidates in draft.weighed.items():
        tables = tables_of(schema, draft.scope, schema.terms[name])
        ranking = rank(candidates)
        winner = ranking.winner if name in record.fields else None
        for value in ranking.values[winner is not None :][:MAX_RIVALS]:
            loser = value.best
            reason = _why_it_lost(loser, winner, tables)
            yield Rival(term=name, text=loser.text, xpath=loser.place.xpath, reason=reason)


def _why_it_lost(loser: Candidate, winner: Candidate | None, tables: tuple[str, ...]) -> str:
    weight, because = weights_of(tables), reasons(tables)
    own, other = loser.features, winner.features if winner else {}
    costs = {
        name: weight.get(name, 0) * (own.get(name, 0) - other.get(name, 0)) for name in own | other
    }
    worst = min(costs, key=costs.__getitem__, default="")
    if costs.get(worst, 0) >= 0:
        return "it is the later of two alike" if winner else "too little speaks for it"
    if own.get(worst, 0) > other.get(worst, 0):
        return because[worst]
    # It lacks something, and what it has in its place says more than the lack.
    lesser = [name for name in own if own[name] and not other.get(name) and weight.get(name, 0) > 0]
    return (
        because[lesser[0]]
        if lesser and lesser[0] == next(iter(own))
        else f"of the winner, {because[worst]}"
    )


def _terms(record: Record, schema: Schema) -> Iterator[str]:
    for name, term in schema.terms.items():
        yield from _match(record, term)
        rivals = [
            f"{_quoted(one.text)} at {one.xpath}: {one.reason}"
            for one in record.rivals
            if one.term == name
        ]
        labels = (_near_label(record, schema, term, one) for one in record.attributes)
        for miss in [*filter(None, labels), *rivals][:MAX_NEAR_MISSES]:
            yield f"    nearly: {miss}"
    if unused := [one.name for one in record.attributes if not schema.term_for(one.name)]:
        yield f"  Labels that match no term: {', '.join(map(_quoted, dict.fromkeys(unused)))}"


def _match(record: Record, term: Term) -> Iterator[str]:
    if term.name not in record.fields:
        yield f"  {term.name}: no match{' (required)' * term.required}"
        return
    yield f"  {term.name} = {_quoted(record.fields[term.name])}"
    if proof := record.evidence.get(term.name):
        label = f"under the label {_quoted(proof.label)}" if proof.label else "with no label"
        yield f"    matched: {_quoted(proof.text)} {label} at {proof.xpath} ({proof.method})"


def _near_label(record: Record, schema: Schema, term: Term, pair: Attribute) -> str | None:
    """Why a label that is like one of the term's gave no value."""
    if term.name in record.fields:
        return None
    shown = f"{_quoted(pair.value)} under the label {_quoted(pair.name)}"
    match = schema.match(pair.name)
    if match and match.closeness >= CLOSE:
        kind = "its pattern" if term.pattern else f"the type '{term.type}'"
        return f"{shown}: the label fits, but not {kind}" if match.meaning is term else None
    matcher = SequenceMatcher(b=fold(pair.name))
    for synonym in term.synonyms:
        matcher.set_seq1(fold(synonym))
        is_alike = matcher.quick_ratio() >= NEARLY and matcher.ratio() >= NEARLY
        if is_alike or fold(synonym) in fold(pair.name).split():
            return f"{shown}: the label is only like '{synonym}'; add it to the synonyms"
    return None


def _quoted(value: object) -> str:
    text = str(value)
    text = text if len(text) <= MAX_QUOTE_LENGTH else f"{text[:MAX_QUOTE_LENGTH]}…"
    return f'"{text}"' if isinstance(value, str) else text
