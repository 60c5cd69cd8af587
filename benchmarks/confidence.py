"""How often records are right, by their confidence: `python benchmarks/confidence.py [CORPUS]`.

A record is right when its labelled name and price both are. The status is 1 when the records
above 0.9 are right less than 95 times in 100.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SHARED = Path(__file__).resolve().parents[2] / "shared"
SETS = ("products", "specs", "lists", "pricetables", "negatives")
BANDS = ((0.9, 1.0), (0.8, 0.9), (0.6, 0.8), (0.0, 0.6))
PROMISE = 0.95

Json = dict[str, Any]
Verdicts = list[tuple[float, bool]]


def judge(case: Json, records: list[Json]) -> Iterator[tuple[float, bool]]:
    """Each record's confidence, and whether it answers to a label that no other has taken."""
    from scoring.tally import agrees, same

    labels = list(case["records"])
    for record in records:
        fields = record["fields"]
        for label in labels:
            if all(agrees(n, fields.get(n), label[n]) for n in ("name", "price") if n in label):
                labels.remove(label)
                yield record["confidence"], True
                break
        else:
            if not same("name", fields.get("name"), case.get("ignore", [])):
                yield record["confidence"], False


def measure(folder: Path) -> Verdicts:
    from scoring.pages import cases, extract

    return [one for case, html in cases(folder, "") for one in judge(case, extract(case, html))]


def within(verdicts: Verdicts, low: float, high: float) -> list[bool]:
    return [is_right for confidence, is_right in verdicts if low < confidence <= high]


def cell(marks: list[bool]) -> str:
    return f"{sum(marks)} of {len(marks)} ({sum(marks) / len(marks):.1%})" if marks else "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=SHARED / "corpus")
    corpus = parser.parse_args().corpus
    if not (SHARED / "scoring").is_dir() or not corpus.is_dir():
        parser.error(f"the scorer in {SHARED} and the corpus in {corpus} are both needed")
    sys.path.insert(0, str(SHARED))
    by_set = {name: measure(corpus / name) for name in SETS if (corpus / name).is_dir()}
    by_set["all"] = [one for verdicts in by_set.values() for one in verdicts]
    print("| confidence |", " | ".join(by_set), "|")
    print("| --- " * (len(by_set) + 1) + "|")
    for low, high in BANDS:
        cells = (cell(within(verdicts, low, high)) for verdicts in by_set.values())
        print(f"| over {low} to {high} |", " | ".join(cells), "|")
    trusted = within(by_set["all"], *BANDS[0])
    return 0 if trusted and sum(trusted) >= PROMISE * len(trusted) else 1


if __name__ == "__main__":
    sys.exit(main())
