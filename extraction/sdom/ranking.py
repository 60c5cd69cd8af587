"""The one ranker: a term's candidates and "none" compete in a softmax over weighted features."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from math import copysign, exp, log
from operator import itemgetter
from typing import NamedTuple

import tomli

from extraction.sdom.candidate import Candidate, Features

# By table and feature.
Weights = dict[str, dict[str, float]]

WEIGHTS_FILE = files("extraction.sdom").joinpath("weights.toml")
REASON = re.compile(r"^(\w+) = .*?# (.*)$", re.MULTILINE)
# Beyond this a score is certain, and its exponential still is a number.
MAX_SCORE = 200.0
MASS = itemgetter(0)


class Value(NamedTuple):
    """Equal candidates, with their pooled score. `best` is the one that stands for them."""

    best: Candidate
    score: float
    probability: float


class Ranking(NamedTuple):
    """A term's values, the likeliest first, and the probability that it has none."""

    values: list[Value]
    none: float
    winner: Candidate | None

    @property
    def confidence(self) -> float:
        """The probability of the winner, or else that of there being none."""
        return self.values[0].probability if self.winner else self.none


NOTHING = Ranking([], 1.0, None)


@cache
def weights() -> Weights:
    """The fitted weights. The file has each after its hand-set start."""
    tables = tomli.loads(WEIGHTS_FILE.read_text("utf-8"))
    return {
        name: {feature: float(pair[-1]) for feature, pair in table.items()}
        for name, table in tables.items()
    }


@cache
def weights_of(tables: tuple[str, ...]) -> Mapping[str, float]:
    """Each feature's weight in the first of the tables that has one."""
    found: dict[str, float] = {}
    for name in reversed(tables):
        found |= weights().get(name, {})
    return found


def reasons(tables: tuple[str, ...]) -> dict[str, str]:
    """What each feature says in words: the comment on its line."""
    by_table: dict[str, dict[str, str]] = {}
    for part in WEIGHTS_FILE.read_text("utf-8").split("\n[")[1:]:
        by_table[part.partition("]")[0]] = dict(REASON.findall(part))
    return {
        name: why for table in reversed(tables) for name, why in by_table.get(table, {}).items()
    }


def score(candidates: Iterable[Candidate], tables: tuple[str, ...]) -> None:
    weight = weights_of(tables)
    for candidate in candidates:
        total = weight["base"]
        for name, amount in candidate.features.items():
            if amount:
                total += weight.get(name, 0.0) * amount
        candidate.score = total


def gain(features: Features, tables: tuple[str, ...]) -> float:
    """What further features add to a score."""
    weight = weights_of(tables)
    return sum(weight[name] * amount for name, amount in features.items() if amount)


def rank(candidates: Iterable[Candidate]) -> Ranking:
    """Equal values pool their probability. "None" scores zero, and of equals the first wins."""
    listed = list(candidates)
    if not listed:
        return NOTHING
    if len(listed) == 1:
        mass = _mass(listed[0])
        total, values = 1 + mass, [Value(listed[0], log(mass), mass / (1 + mass))]
    else:
        pools = _pools(listed)
        total = 1 + sum(map(MASS, pools))
        pools.sort(key=MASS, reverse=True)
        values = [Value(best, log(mass), mass / total) for mass, best in pools]
    return Ranking(values, 1 / total, values[0].best if values[0].score > 0 else None)


def _pools(candidates: list[Candidate]) -> list[tuple[float, Candidate]]:
    """The mass of each value, and the candidate that stands for it."""
    pools: dict[object, tuple[float, Candidate]] = {}
    for one in candidates:
        key, mass = (one.key, one.basis), _mass(one)
        if known := pools.get(key):
            pools[key] = known[0] + mass, max(known[1], one, key=_as_evidence)
        else:
            pools[key] = mass, one
    return list(pools.values())


def _mass(candidate: Candidate) -> float:
    score = candidate.score
    return exp(score if abs(score) < MAX_SCORE else copysign(MAX_SCORE, score))


def _as_evidence(candidate: Candidate) -> tuple[bool, bool, float]:
    """What a reader can see is better evidence than markup, if it would do on its own."""
    return candidate.is_users, candidate.method != "markup" and candidate.score > 0, candidate.score
