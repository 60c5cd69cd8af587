"""Choosing each term's value among its candidates, and making the record."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from extraction.html.element import Element
from extraction.records import Evidence, Record, Rival
from extraction.schemas import Schema
from extraction.sdom.described.candidates import LEAST_SCORE, Candidate, Signal
from extraction.sdom.described.gathering import first_text, value_key
from extraction.sdom.described.page.sheet import Sheet

# The score at which a value is as sure as values get.
SURE_SCORE = 6.5
LEAST_CONFIDENCE = 0.4
MOST_CONFIDENCE = 0.97
MOST_RIVALS = 4
WEAK_SOURCES = frozenset({Signal.RECOGNISED, Signal.MENTIONED, Signal.NAMED_IN_CODE, Signal.BYLINE})


@dataclass(slots=True)
class Choice:
    """One record's candidates by term, each with its score, the best first."""

    ranked: dict[str, list[tuple[float, Candidate]]] = field(default_factory=dict)
    winners: dict[str, Candidate] = field(default_factory=dict)

    def enter(self, name: str, scored: list[tuple[float, Candidate]]) -> None:
        self.ranked[name] = scored
        if scored and scored[0][0] >= LEAST_SCORE:
            self.winners[name] = scored[0][1]

    @property
    def title(self) -> Candidate | None:
        return next((one for one in self.winners.values() if one.term.title), None)

    @property
    def values(self) -> list[Candidate]:
        """The winners but for the title."""
        return [one for one in self.winners.values() if not one.term.title]

    def score(self, winner: Candidate) -> float:
        return self.ranked[winner.term.name][0][0]


def choose(candidates: Iterable[Candidate]) -> Choice:
    """The title first, since the other values are weighed by how near it they stand."""
    by_term: defaultdict[str, list[Candidate]] = defaultdict(list)
    for one in candidates:
        by_term[one.term.name].append(one)
    titles = {name: _rank(ones) for name, ones in by_term.items() if ones[0].term.title}
    choice = Choice()
    for name, scored in titles.items():
        choice.enter(name, scored)
    title = choice.title
    title_line = title.line if title else None
    if title and title_line is None:
        same = (one for one in by_term[title.term.name] if value_key(one) == value_key(title))
        title_line = next((one.line for one in same if one.line is not None), None)
    in_header = title is not None and Signal.IN_HEADER in title.signals
    ranked = {}
    for name, ones in by_term.items():
        if name not in titles:
            others = [one for one in ones if _may_be_value(one, title, title_line)]
            ranked[name] = _rank(others, title_line, in_header)
    _part_shared_values(ranked)
    for name, scored in ranked.items():
        choice.enter(name, scored)
    return choice


def _may_be_value(candidate: Candidate, title: Candidate | None, title_line: int | None) -> bool:
    """The title is no other term's value, unless a label says so; a byline is its title's."""
    if candidate.source is Signal.BYLINE:
        return candidate.label_line == title_line
    return candidate.source not in WEAK_SOURCES or not _same(candidate, title)


def _same(candidate: Candidate, other: Candidate | None) -> bool:
    return other is not None and value_key(candidate) == value_key(other)


def _rank(
    candidates: list[Candidate], title_line: int | None = None, may_be_in_header: bool = True
) -> list[tuple[float, Candidate]]:
    apart = 0 if may_be_in_header else Signal.APART_FROM_TITLE.weight
    scores = [
        one.score(title_line) + apart * (Signal.IN_HEADER in one.signals) for one in candidates
    ]
    if len(candidates) > 1:
        sources = defaultdict(set)
        for one, score in zip(candidates, scores, strict=True):
            if score > 0:
                sources[value_key(one)].add(one.source)
        for place, one in enumerate(candidates):
            scores[place] += Signal.CONFIRMED.weight * (len(sources[value_key(one)]) > 1)
    return sorted(zip(scores, candidates, strict=True), key=lambda scored: -scored[0])


def _part_shared_values(ranked: dict[str, list[tuple[float, Candidate]]]) -> None:
    """A text that is plainly one term's value is not also a guess for another."""
    claims: dict[tuple[int | None, str], tuple[float, str]] = {}
    for name, scored in ranked.items():
        for score, one in scored:
            place = (one.line, value_key(one))
            claims[place] = max((score, name), claims.get(place, (score, name)))
    for name, scored in ranked.items():
        scored[:] = [
            (score, one)
            for score, one in scored
            if one.source not in WEAK_SOURCES or claims[one.line, value_key(one)][1] == name
        ]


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
        losers = {value_key(one): (score, one) for score, one in reversed(scored)}
        ranked = sorted(losers.values(), key=lambda loser: -loser[0])
        for score, one in [loser for loser in ranked if not _same(loser[1], winner)][:MOST_RIVALS]:
            why = ", ".join(signal.wording for signal in one.signals)
            reason = f"{why}; scores {score:.1f} against {bar}"
            yield Rival(term=name, text=first_text(one), xpath=one.element.xpath, reason=reason)
