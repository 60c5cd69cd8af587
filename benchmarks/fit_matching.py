"""Fits extraction/matching/weights.toml to labelled pairs of catalogues.

    python -m benchmarks.fit_matching FOLDER [--held-out]

FOLDER has NAME.ours.csv.gz, NAME.theirs.csv.gz, and NAME.json with the pairs of `sku` that are the
`same` and `different`. Only the pairs of half of our products are fitted on. Each catalogue is used
twice, once without its codes, so that names alone are weighed rightly too.
"""

import argparse
import csv
import gzip
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from extraction import matching
from extraction.matching import Match, Product, matcher
from extraction.matching.signals import Signals

WEIGHTS = Path(matching.__file__).with_name("weights.toml")
HEADER = "# Log-odds for each signal, written by `python -m benchmarks.fit_matching`.\n"
CODE = re.compile(r"(?=\S*\d)(?![\d.]+\W?[a-z]{1,4}\b)\S{5,}")
# How much a pair without its codes counts, and how hard weights are pulled towards zero.
UNCODED_SHARE = 0.3
SHRINKAGE = 0.5
# Labelled pairs are all alike in name, so they cannot show what likeness is worth. It is given.
GIVEN = {"words_shared": 3.0, "one_name_within_the_other": 0.7}
STEPS = 25

Labels = dict[tuple[str, str], bool]
Example = tuple[Signals, bool, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--held-out", action="store_true", help="also score the other half")
    options = parser.parse_args()
    files = sorted(options.folder.glob("*.json"))
    trials = []
    for file in files:
        ours, theirs = catalogue(file, "ours"), catalogue(file, "theirs")
        labels = labels_of(file, held_out=False)
        trials.append((list(matcher.candidates(ours, theirs)), labels, 1.0))
        uncoded = matcher.candidates(map(without_codes, ours), map(without_codes, theirs))
        trials.append((told_apart(uncoded, labels), labels, UNCODED_SHARE))
    pair = fit([example for trial in trials for example in pair_examples(*trial)])
    standing = fit([example for trial in trials for example in standing_examples(pair, *trial)])
    WEIGHTS.write_text(HEADER + table("pair", pair) + table("standing", standing))
    for file in files:
        found = matching.match(catalogue(file, "ours"), catalogue(file, "theirs"))
        print(file.stem, "fitted half:", figures(found, labels_of(file, held_out=False)))
        if options.held_out:
            print(file.stem, "held-out half:", figures(found, labels_of(file, held_out=True)))


def catalogue(labels: Path, side: str) -> list[Product]:
    with gzip.open(labels.with_suffix(f".{side}.csv.gz"), "rt", encoding="utf-8") as file:
        return [Product(row["sku"], row) for row in csv.DictReader(file)]


def labels_of(file: Path, held_out: bool) -> Labels:
    labels = {}
    for kind, pairs in json.loads(file.read_text()).items():
        for ours, theirs in pairs if kind in ("same", "different") else ():
            if zlib.crc32(ours.encode()) % 2 == held_out:
                labels[ours, theirs] = kind == "same"
    return labels


def without_codes(product: Product) -> Product:
    fields = {**product.fields, "mpn": "", "description": ""}
    return Product(product.id, fields | {"name": CODE.sub("", fields["name"])})


def told_apart(candidates: Iterator, labels: Labels) -> list:
    """A shop without codes has names that differ, so pairs that only codes told apart are left."""
    kept = []
    for ours, theirs, signals in candidates:
        if labels.get((ours.id, theirs.id), True) or set(ours.words) != set(theirs.words):
            kept.append((ours, theirs, signals))
    return kept


def pair_examples(candidates: list, labels: Labels, share: float) -> Iterator[Example]:
    for ours, theirs, signals in candidates:
        if (ours.id, theirs.id) in labels and not isinstance(signals, Match):
            yield signals, labels[ours.id, theirs.id], share


def standing_examples(
    weights: Signals, candidates: list, labels: Labels, share: float
) -> Iterator[Example]:
    pairs = [matcher.scored(*candidate, weights) for candidate in candidates]
    for pair, standing in matcher.standings(pairs):
        if (key := (pair.ours.id, pair.theirs.id)) in labels and not pair.proof:
            yield standing, labels[key], share
    # Shops that share less of their range: the other one lacks half of its products.
    fewer = [pair for pair in pairs if zlib.crc32(pair.theirs.id.encode()) % 2]
    for pair, standing in matcher.standings(fewer):
        if (key := (pair.ours.id, pair.theirs.id)) in labels and not pair.proof:
            yield standing, labels[key], share


def fit(examples: list[Example]) -> Signals:
    """Logistic regression by Newton's method."""
    names = ["bias", *dict.fromkeys(name for signals, _, _ in examples for name in signals)]
    x = np.array([[1.0, *(signals.get(n, 0.0) for n in names[1:])] for signals, _, _ in examples])
    y, shares = (np.array([example[n] for example in examples], float) for n in (1, 2))
    pull = np.diag([1e6 if name in GIVEN else SHRINKAGE for name in names])
    weights = start = np.array([GIVEN.get(name, 0.0) for name in names])
    for _ in range(STEPS):
        p = 1 / (1 + np.exp(-x @ weights))
        slope = x.T @ (shares * (p - y)) + pull @ (weights - start)
        step = np.linalg.solve((x.T * shares * p * (1 - p)) @ x + pull, slope)
        weights = weights - step / max(np.abs(step).max(), 1.0)
    return dict(zip(names, weights.tolist(), strict=True))


def table(name: str, weights: Signals) -> str:
    return f"\n[{name}]\n" + "".join(f"{signal} = {w:.2f}\n" for signal, w in weights.items())


def figures(matches: list[Match], labels: Labels) -> str:
    judged = [labels[key] for one in matches if (key := (one.ours, one.theirs)) in labels]
    right, wanted = sum(judged), sum(labels.values())
    f1 = 2 * right / (len(judged) + wanted)
    return f"precision {right / len(judged):.3f}, recall {right / wanted:.3f}, F1 {f1:.3f}"


if __name__ == "__main__":
    main()
