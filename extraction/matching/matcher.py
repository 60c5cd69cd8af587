"""Decides which candidates are the same product: by GTIN, brand and part number, or name."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import exp, sqrt

from extraction.html.urls import same_page
from extraction.matching.conflicts import conflict
from extraction.matching.index import Index, Rarity
from extraction.matching.profiles import Product, Profile, profile_of, same_brand
from extraction.matching.signals import Signals, shared_codes, signals_of

LEAST_CONFIDENCE = 0.5
BY_GTIN, BY_PART_NUMBER = 1.0, 0.99
MOST_BY_NAME = 0.98
# Scores are log-odds. A pair that its codes prove counts as this one, against its rivals.
PROVEN = 8.0
# A lead over a rival, or a lag, tells no more beyond this.
WIDEST_GAP = 6.0
# Where there is no rival, or a hopeless one, it counts as having this score.
NO_RIVAL = -4.0
# The weights were fitted on no shops that are more alike than this.
MOST_OVERLAP = 0.7
# A few products cannot show how alike two shops are, so these are counted with them.
ASSUMED_MATCHED, ASSUMED_PRODUCTS = 10, 20
ROUNDS = 3
SHORTEST_PART_NUMBER = 3


@dataclass(frozen=True, slots=True)
class Match:
    ours: str
    theirs: str
    confidence: float
    reason: str


@dataclass(slots=True)
class Pair:
    ours: Profile
    theirs: Profile
    score: float
    # The match that codes alone make of it.
    proof: Match | None = None
    # From 0 to 1. Without it, two leftover siblings would be each other's best match.
    accord: float = 1.0


def match(
    ours: Iterable[Product],
    theirs: Iterable[Product],
    rejected: Collection[tuple[str, str]] = (),
) -> list[Match]:
    """The matches between two catalogues: for each of ours, one at most from a family of theirs."""
    pairs = []
    for a, b, evidence in candidates(ours, theirs):
        if (a.id, b.id) not in rejected and (a.id, b.family) not in rejected:
            pairs.append(scored(a, b, evidence, _weights()["pair"]))
    matches = []
    for pair, standing in standings(pairs):
        odds = exp(_weighed(standing, _weights()["standing"]))
        confidence = min(odds / (1 + odds), MOST_BY_NAME)
        if pair.proof:
            matches.append(pair.proof)
        elif confidence >= LEAST_CONFIDENCE:
            matches.append(Match(pair.ours.id, pair.theirs.id, round(confidence, 2), _reason(pair)))
    return sorted(matches, key=lambda one: -one.confidence)


def candidates(
    ours: Iterable[Product], theirs: Iterable[Product]
) -> Iterator[tuple[Profile, Profile, Match | Signals]]:
    """The pairs that nothing rules out, each with its proof or else its signals."""
    mine, others = list(map(profile_of, ours)), list(map(profile_of, theirs))
    rarity = Rarity(mine + others)
    index = Index(others, rarity)
    for a in mine:
        for b in index.candidates(a):
            if a.gtin and a.gtin == b.gtin:
                yield a, b, Match(a.id, b.id, BY_GTIN, "same GTIN")
            elif a.url and same_page(a.url, b.url) and (b.id == b.family or not conflict(a, b)):
                yield a, b, Match(a.id, b.id, BY_PART_NUMBER, "same page")
            elif conflict(a, b):
                continue
            elif _is_same_part(a, b):
                yield a, b, Match(a.id, b.id, BY_PART_NUMBER, "same brand and part number")
            else:
                yield a, b, signals_of(a, b, rarity)


def scored(ours: Profile, theirs: Profile, evidence: Match | Signals, weights: Signals) -> Pair:
    if isinstance(evidence, Match):
        return Pair(ours, theirs, PROVEN, evidence)
    is_vague = min(len(ours.words), len(theirs.words)) < 2 or "brands_differ" in evidence
    by_words = 0.0 if is_vague else 1 - evidence["rare_word_on_each_side"] ** 2
    by_code = evidence["code_shared"] or evidence["code_with_another_ending"]
    return Pair(ours, theirs, _weighed(evidence, weights), accord=max(by_words, by_code))


def standings(pairs: Sequence[Pair]) -> Iterator[tuple[Pair, Signals]]:
    """How each pair fares against the best other pair of either product.

    A shop seldom lists a thing twice, so a better match elsewhere speaks against this one.
    """
    best: dict[tuple[str, str], Pair] = {}
    for pair in pairs:
        key = pair.ours.id, pair.theirs.family
        if key not in best or _preference(pair) > _preference(best[key]):
            best[key] = pair
    pairs = list(best.values())
    overlap = _overlap(pairs)
    # A rival that has a better match of its own is less of a rival.
    ours_open = theirs_open = [pair.score for pair in pairs]
    for _ in range(ROUNDS):
        at_ours = _best_rivals(pairs, ours_open, lambda p: (p.ours.id, p.theirs.family))
        at_theirs = _best_rivals(pairs, theirs_open, lambda p: (p.theirs.id, p.ours.family))
        ours_open = [p.score - max(r - p.score, 0) for p, r in zip(pairs, at_theirs, strict=True)]
        theirs_open = [p.score - max(r - p.score, 0) for p, r in zip(pairs, at_ours, strict=True)]
    for pair, *rivals in zip(pairs, at_ours, at_theirs, strict=True):
        gaps = [max(min((pair.score - rival) / WIDEST_GAP, 1.0), -1.0) for rival in rivals]
        standing = {
            "score": pair.score,
            "lead": sum(sqrt(max(gap, 0.0)) for gap in gaps),
            "lag": -sum(min(gap, 0.0) for gap in gaps),
            "best_among_alike_shops": overlap**2 * pair.accord * (min(gaps) > 0),
        }
        yield pair, standing


def _best_rivals(
    pairs: Sequence[Pair], scores: Sequence[float], sides: Callable[[Pair], tuple[str, str]]
) -> list[float]:
    """For each pair, the best score that its product has with another family."""
    leaders: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for score, (product, family) in sorted(zip(scores, map(sides, pairs), strict=True))[::-1]:
        found = leaders[product]
        if len(found) < 2 and all(family != other for _, other in found):
            found.append((max(score, NO_RIVAL), family))
    rivals = []
    for product, family in map(sides, pairs):
        rivals.append(next((s for s, other in leaders[product] if other != family), NO_RIVAL))
    return rivals


def _overlap(pairs: Sequence[Pair]) -> float:
    """The share of products with a good match. Where it is high, a best match is seldom chance."""
    products = {pair.ours.id for pair in pairs}, {pair.theirs.family for pair in pairs}
    matched = {pair.ours.id for pair in pairs if pair.score > 0}
    share = (len(matched) + ASSUMED_MATCHED) / (max(map(len, products)) + ASSUMED_PRODUCTS)
    return min(share, MOST_OVERLAP)


def _weighed(signals: Signals, weights: Signals) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in signals.items())


def _preference(pair: Pair) -> tuple[bool, int, bool, float]:
    """Of a product and its variants, a variant only if it says what is asked for."""
    is_whole = pair.theirs.id == pair.theirs.family
    ours, theirs = pair.ours.traits, pair.theirs.traits
    said = sum(bool(a and b) for a, b in zip(ours, theirs, strict=True))
    return (pair.proof is not None and pair.proof.confidence == BY_GTIN), said, is_whole, pair.score


def _is_same_part(ours: Profile, theirs: Profile) -> bool:
    is_code = len(ours.mpn) >= SHORTEST_PART_NUMBER and not ours.mpn.isalpha()
    return is_code and ours.mpn == theirs.mpn and same_brand(ours, theirs)


def _reason(pair: Pair) -> str:
    if set(pair.ours.words) == set(pair.theirs.words):
        return "same name"
    if codes := shared_codes(pair.ours, pair.theirs):
        return f"similar name, and both have {max(codes, key=len).upper()}"
    return "similar name"


@cache
def _weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(files(__package__).joinpath("weights.toml").read_text("utf-8"))
