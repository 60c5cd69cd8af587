"""Fit the ranker's weights on the labelled corpus, or score it with folds of whole sites.

    python -m benchmarks.fit [--corpus FOLDER]           rewrites extraction/sdom/weights.toml
    python -m benchmarks.fit --folds [--corpus FOLDER]   scores each site as if it were new

Candidates are found with the hand-set weights, so the result does not depend on an earlier fit.
"""

import argparse
import re
import tomllib
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from benchmarks.labelled_pages import SETS, Choice, cases, choices_of, scoring
from benchmarks.pinned_pages import pinned_choices
from extraction.sdom import ranking
from extraction.sdom.ranking import WEIGHTS_FILE, Weights

FOLDS = 5
# How far a weight is expected to lie from its start; a small one, as far as it is large. With that
# and its sign kept, a rare feature keeps its sense.
SPREAD, LEAST_SPREAD = 0.5, 0.1
# Labels seldom say that a term has no value, so what all terms start with would only ever rise.
FIXED = ("any", "base")
# A test's page keeps its winner by this much, if it had as much, and each loss costs this dearly.
KEPT_MARGIN, PINNED = 0.7, 300
LINE = re.compile(r"^(\w+) = \[(\S+), \S+\]", re.MULTILINE)


def starts() -> Weights:
    tables = tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))
    return {name: {key: pair[0] for key, pair in table.items()} for name, table in tables.items()}


def use(weights: Weights) -> None:
    """Make this process's reader rank by them."""
    ranking.weights().update(weights)
    ranking.weights_of.cache_clear()


def collect(corpus: Path) -> tuple[list[Choice], list[Choice]]:
    """The corpus's choices, and those of the tests' pages."""
    runs = [(corpus, name, shown) for name, (_, ways) in SETS.items() for shown in ways]
    with ProcessPoolExecutor(initializer=use, initargs=(starts(),)) as pool:
        labelled = pool.map(choices_of, *zip(*runs, strict=True))
        # Last, since it leaves its process watched.
        pinned = pool.submit(pinned_choices)
        return [one for found in labelled for one in found], pinned.result()


class Choices:
    """As one matrix, with a row for each candidate and a first row of zeros for each "none"."""

    def __init__(self, choices: Sequence[Choice], columns: dict[tuple[str, str], int]) -> None:
        self._amounts = _matrix(choices, columns)
        self._sizes = np.array([len(one.right) + 1 for one in choices])
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._right = np.array([x for one in choices for x in (not any(one.right), *one.right)])

    def margins(self, values: np.ndarray) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
        """The log odds of each right answer; and the slope of any weighted sum of them."""
        scores = self._amounts @ values
        right, due = self._pooled(np.where(self._right, scores, -np.inf))
        wrong, undue = self._pooled(np.where(self._right, -np.inf, scores))
        return (
            right - wrong,
            lambda by: self._amounts.T @ ((due - undue) * np.repeat(by, self._sizes)),
        )

    def _pooled(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tops = np.maximum.reduceat(scores, self._firsts)
        masses = np.exp(scores - np.repeat(tops, self._sizes))
        totals = np.add.reduceat(masses, self._firsts)
        return tops + np.log(totals), masses / np.repeat(totals, self._sizes)


def fit(choices: Sequence[Choice], pinned: Sequence[Choice]) -> Weights:
    """The weights under which the right answers are likeliest, pulled towards their starts."""
    start = starts()
    columns = {key: n for n, key in enumerate((t, name) for t in start for name in start[t])}
    labelled, tested = Choices(choices, columns), Choices(pinned, columns)
    weight = np.array([one.weight for one in choices])
    first_guess = np.array([start[table][name] for table, name in columns])
    spread = np.clip(np.abs(first_guess) / 2, LEAST_SPREAD, SPREAD)
    least = np.minimum(tested.margins(first_guess)[0], KEPT_MARGIN)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        margins, slope_of = labelled.margins(values)
        kept, slope_of_kept = tested.margins(values)
        lost, shift = np.maximum(least - kept, 0), (values - first_guess) / spread
        total = weight @ np.logaddexp(0, -margins) + PINNED * lost @ lost / 2 + shift @ shift / 2
        slope = shift / spread - slope_of(weight * expit(-margins)) - slope_of_kept(PINNED * lost)
        return float(total), slope

    bounds = [_bounds(key, start[key[0]][key[1]]) for key in columns]
    best = minimize(loss, first_guess, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-11).x
    return {
        t: {name: round(float(best[columns[t, name]]), 2) + 0.0 for name in start[t]} for t in start
    }


def _bounds(key: tuple[str, str], start: float) -> tuple[float | None, float | None]:
    if key == FIXED:
        return start, start
    return 0 if start > 0 else None, 0 if start < 0 else None


def _matrix(choices: Sequence[Choice], columns: dict[tuple[str, str], int]) -> csr_array:
    rows, places, amounts, row = [], [], [], 0
    for choice in choices:
        for row, features in enumerate(choice.features, row + 1):  # noqa: B020
            for name, amount in {"base": 1, **features}.items():
                table = next((one for one in choice.tables if (one, name) in columns), None)
                if amount and table is None:
                    raise SystemExit(f"None of the tables {choice.tables} has a weight for {name}.")
                if amount and table:
                    rows.append(row)
                    places.append(columns[table, name])
                    amounts.append(float(amount))
        row += 1
    return csr_array((amounts, (rows, places)), shape=(row, len(columns)))


def write(weights: Weights) -> None:
    head, *parts = WEIGHTS_FILE.read_text("utf-8").split("\n[")
    for place, part in enumerate(parts):
        table = weights[part.partition("]")[0]]
        parts[place] = LINE.sub(lambda m, t=table: f"{m[1]} = [{m[2]}, {t[m[1]]}]", part)
    Path(str(WEIGHTS_FILE)).write_text("\n[".join([head, *parts]), "utf-8")


def fold_of(site: str) -> int:
    return crc32(site.encode()) % FOLDS


def score_by_folds(corpus: Path, name: str, shown: tuple[str, ...], fitted: list[Weights]) -> str:
    read, judge = scoring(corpus, "pages").SETS[name]
    tally = scoring(corpus, "tally").Tally()
    for case, html in cases(corpus, name, shown):
        use(fitted[fold_of(case["site"])])
        judge(tally, case, read(case, html))
    figures = ", ".join(f"{figure} {count.f1:.3f}" for figure, count in tally.counts.items())
    return f"{' --'.join([name, *shown])}: {figures}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--folds", action="store_true")
    arguments = parser.parse_args()
    corpus = arguments.corpus
    choices, pinned = collect(corpus)
    if not arguments.folds:
        write(fit(choices, pinned))
        print(f"Fitted on {len(choices):,} choices of {len({one.site for one in choices})} sites.")
        return
    fitted = [fit([one for one in choices if fold_of(one.site) != n], pinned) for n in range(FOLDS)]
    runs = [(corpus, name, shown, fitted) for name, (_, ways) in SETS.items() for shown in ways]
    with ProcessPoolExecutor() as pool:
        for line in pool.map(score_by_folds, *zip(*runs, strict=True)):
            print(line)


if __name__ == "__main__":
    main()
