"""What one schema finds on one page: drafts, which are plain data, and their records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from operator import attrgetter

import msgspec

from extraction.records import Attribute, Evidence, Record
from extraction.sdom.candidate import Candidate
from extraction.sdom.ranking import NOTHING, Ranking, rank
from extraction.structure.outline import Outline

# No reading of another's page is certain.
MAX_CONFIDENCE = 0.99
# Most goods have a price, so where none was found, one may have been missed.
WITHOUT_PRICE = 0.9
DETAIL, LIST = "detail", "list"
# The features by which a sum is known for a former price.
MARKS_OF_A_SALE = ("struck", "called_former", "class_named_former", "differs_by_the_saving")
# What a draft was read from.
PAGE, ENTRY, ROW = "page", "entry", "row"


class Draft(msgspec.Struct, omit_defaults=True, eq=False, kw_only=True):
    """One thing with the best few candidates for each term, before any is chosen."""

    schema: str
    scope: str
    # Its own page, or else the one that lists it.
    url: str | None
    block: str
    # The page that it was read on.
    page: str | None = None
    expects_price: bool = False
    # The term that names it.
    title: str | None = None
    candidates: dict[str, list[Candidate]] = {}
    attributes: list[Attribute] = []
    path: list[str] = []
    # The hashes of what it is built of, by which things of one template are known.
    shape: list[int] = []
    # How sure it is to be such a thing, where its page's kind does not say.
    sureness: float = 1.0
    # The currency that its page speaks of, and how sure that is.
    currency: tuple[str, float] | None = None
    # For an explicit query, its part of the page's tree.
    outline: Outline = []
    # The terms that it was taught not to have. None stands for its being no record.
    denied: list[str | None] = []
    # Only for an explanation: every candidate, with its features.
    weighed: dict[str, list[Candidate]] = {}

    def best(self, term: str) -> Candidate | None:
        """The term's winner, whatever the other terms' are."""
        found = self.candidates.get(term)
        best = max(found, key=attrgetter("score")) if found else None
        return best if best and best.score > 0 else None


@dataclass(kw_only=True)
class Reading:
    """A page is kept both as one thing's own and as a list, until its site has had its say."""

    subject: Draft | None = None
    entries: list[Draft] = field(default_factory=list)
    # Candidates for what the page is: `DETAIL` or `LIST`. With neither, it has no records.
    kinds: list[Candidate] = field(default_factory=list)
    # How many things a listing says that it has, over all its pages.
    promised: int | None = None
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def kind(self) -> str | None:
        return self.kind_alone()

    def kind_alone(self) -> str | None:
        """By the scores as they stand, which a site may yet change."""
        winner = rank(self.kinds).winner
        return winner.value if winner else None

    @property
    def listed(self) -> bool:
        """Whether it only lists its records. Their `url` is then their own page, if any."""
        return self.kind == LIST

    @property
    def drafts(self) -> list[Draft]:
        found = self.entries if self.listed else [self.subject] if self.kind else []
        return [draft for draft in found if draft and None not in draft.denied]

    @cached_property
    def records(self) -> list[Record]:
        """As the page alone would have them."""
        return settle_all(self)


def settle_all(reading: Reading) -> list[Record]:
    sureness = rank(reading.kinds).confidence
    return [settle(draft, draft.candidates, sureness) for draft in reading.drafts]


def settle(draft: Draft, candidates: Mapping[str, Sequence[Candidate]], sureness: float) -> Record:
    """The record of each term's winner. `sureness` is the chance that there is such a thing."""
    record = Record(schema=draft.schema, url=draft.url, block=draft.block, path=list(draft.path))
    record.attributes = list(draft.attributes)
    rankings = choose(candidates)
    for term, ranking in rankings.items():
        if (winner := ranking.winner) is None or term in draft.denied:
            continue
        proof = Evidence(
            text=winner.text,
            label=winner.label,
            page=winner.page,
            xpath=winner.xpath,
            method=winner.method,
            confidence=ranking.confidence * MAX_CONFIDENCE,
        )
        record.fields[term], record.evidence[term] = winner.value, proof
        for name, value in winner.extras.items():
            if name not in record.fields and name not in draft.denied:
                record.fields[name], record.evidence[name] = value, proof
                if name == "currency" and winner.sign:
                    sureness_of_both = ranking.confidence * winner.sign.sureness
                    record.evidence[name] = replace(
                        proof, confidence=min(sureness_of_both, MAX_CONFIDENCE)
                    )
    confidence = sureness * draft.sureness
    for name in (draft.title or "", "price"):
        confidence *= rankings.get(name, NOTHING).confidence
    if draft.expects_price and "price" not in record.fields and "price" not in draft.denied:
        confidence *= WITHOUT_PRICE
    record.confidence = confidence * MAX_CONFIDENCE
    return record


def choose(candidates: Mapping[str, Sequence[Candidate]]) -> dict[str, Ranking]:
    """Each term's ranking, among the candidates that go with the other terms' winners."""
    rankings = {}
    for term, listed in candidates.items():
        rankings[term] = rank(one for one in listed if one.basis is None)
    winners = {(term, one.winner.key) for term, one in rankings.items() if one.winner}
    price = rankings.get("price", NOTHING).winner
    for term, listed in candidates.items():
        fitting = [one for one in listed if _goes_with(one, winners, price)]
        if len(fitting) < len(listed) or any(one.basis for one in listed):
            rankings[term] = rank(fitting)
    return rankings


def _goes_with(
    candidate: Candidate, winners: set[tuple[str, str]], price: Candidate | None
) -> bool:
    if candidate.basis is not None and candidate.basis not in winners:
        return False
    if price is None or candidate.is_users:
        return True
    if candidate.term == "regular_price":
        return _is_above(candidate.value, price.value)
    # A price and its currency come from the same place.
    return candidate.term != "currency" or "currency" not in price.extras


def _is_above(amount: object, other: object) -> bool:
    """A custom schema may have terms of these names that are no single sums."""
    try:
        return Decimal(str(amount)) > Decimal(str(other))
    except ArithmeticError:
        return True
