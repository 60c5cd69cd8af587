"""Choosing each term's value among its candidates."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from extraction.sdom.described.candidates import MIN_SCORE, Candidate, Signal, holding
from extraction.sdom.described.page.wording import text_key

# A thing's main facts stand within so many lines of its title.
FIRST_FACT_LINES = 8
MIN_NAME_WORD_LENGTH = 3
WEAK_SOURCES = frozenset(
    {Signal.RECOGNISED, Signal.MENTIONED, Signal.NAMED_IN_CODE, Signal.BYLINE, Signal.TITLED}
)


@dataclass(slots=True)
class Choice:
    """One record's candidates by term, each with its score, the best first."""

    ranked: dict[str, list[tuple[float, Candidate]]] = field(default_factory=dict)
    winners: dict[str, Candidate] = field(default_factory=dict)

    def enter(self, name: str, scored: list[tuple[float, Candidate]]) -> None:
        self.ranked[name] = scored
        if scored and scored[0][0] >= MIN_SCORE:
            self.winners[name] = scored[0][1]

    @property
    def title(self) -> Candidate | None:
        return next((one for one in self.winners.values() if one.term.title), None)

    @property
    def values(self) -> list[Candidate]:
        """The winners other than the title."""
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
        same = (one for one in by_term[title.term.name] if one.key == title.key)
        title_line = next((one.line for one in same if one.line is not None), None)
    ranked = {}
    for name, ones in by_term.items():
        if name not in titles:
            others = [
                _beside_title(one, title, title_line)
                for one in ones
                if _may_be_value(one, title, title_line)
            ]
            ranked[name] = _rank(others, title_line)
    _part_shared_values(ranked)
    for name, scored in ranked.items():
        choice.enter(name, scored)
    return choice


def _may_be_value(candidate: Candidate, title: Candidate | None, title_line: int | None) -> bool:
    """The title is no other term's value, unless a label says so; a byline is its title's."""
    if candidate.source is Signal.BYLINE:
        return candidate.label_line == title_line
    return candidate.source not in WEAK_SOURCES or title is None or candidate.key != title.key


def _beside_title(candidate: Candidate, title: Candidate | None, line: int | None) -> Candidate:
    """The candidate, with what speaks for and against it as a fact of this title's."""
    if title is None:
        return candidate
    is_placed = line is not None and candidate.line is not None
    distance = (candidate.line or 0) - (line or 0)
    conditions = {
        Signal.AMONG_FIRST_FACTS: is_placed and 0 < distance <= FIRST_FACT_LINES,
        Signal.APART_FROM_TITLE: Signal.IN_HEADER in set(candidate.signals) - set(title.signals),
        Signal.RESEMBLES_TITLE: candidate.term.type == "email"
        and _is_named_after(candidate, title),
    }
    more = holding(conditions)
    return replace(candidate, signals=[*candidate.signals, *more]) if more else candidate


def _is_named_after(email: Candidate, title: Candidate) -> bool:
    user = email.text.partition("@")[0]
    words = (word for word in title.text.lower().split() if len(word) >= MIN_NAME_WORD_LENGTH)
    return any(text_key(word) in user for word in words if text_key(word))


def _rank(
    candidates: list[Candidate], title_line: int | None = None
) -> list[tuple[float, Candidate]]:
    scores = {one: one.score(title_line) for one in candidates}
    # A loose label is found by the shape of its value, so that is no second witness.
    sources = defaultdict(set)
    for one, score in scores.items():
        if score > 0 and one.source is not Signal.LOOSELY_LABELLED:
            sources[one.key].add(one.source)
    scored = [
        (score + Signal.CONFIRMED.weight * (len(sources[one.key]) > 1), one)
        for one, score in scores.items()
    ]
    return sorted(scored, key=lambda pair: -pair[0])


def _part_shared_values(ranked: dict[str, list[tuple[float, Candidate]]]) -> None:
    """A text that is plainly one term's value is not also a guess for another."""
    claims: dict[tuple[int | None, str], tuple[float, str]] = {}
    for name, scored in ranked.items():
        for score, one in scored:
            place = (one.line, one.key)
            claims[place] = max((score, name), claims.get(place, (score, name)))
    for name, scored in ranked.items():
        scored[:] = [
            (score, one)
            for score, one in scored
            if one.source not in WEAK_SOURCES or claims[one.line, one.key][1] == name
        ]
