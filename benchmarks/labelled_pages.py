"""The corpus's labelled pages as choices for the ranker: candidates, and which are right."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import extraction
from extraction.schemas import Schema
from extraction.sdom.candidate import Candidate
from extraction.sdom.reader import tables_of
from extraction.sdom.reading import DETAIL, LIST, Draft, Reading

Json = dict[str, Any]
PLAIN, BARE, DISGUISED = (), ("bare",), ("bare", "scrambled")
# What each set's pages are, and how they are shown. `marked` is labelled from its markup.
SETS: dict[str, tuple[str | None, list[tuple[str, ...]]]] = {
    "products": (DETAIL, [PLAIN, DISGUISED]),
    "details": (DETAIL, [PLAIN, DISGUISED]),
    "marked": (DETAIL, [BARE]),
    "specs": (DETAIL, [PLAIN]),
    "swde": (DETAIL, [PLAIN]),
    "people": (DETAIL, [PLAIN]),
    "lists": (LIST, [PLAIN, DISGUISED]),
    "listings": (LIST, [PLAIN, DISGUISED]),
    "negatives": (None, [PLAIN]),
}
# The corpus's README calls these labels doubtful: the beginning of a case's id, and its term.
DOUBTFUL = {
    "agem": "price",
    "olx-0d1c8923": None,
    "yandex": "sku",
    "getit-c9f80eb2": "availability",
    "johnlewis-b475627f": "availability",
    "restaurant-fodors-0007": None,
    "auto-yahoo-0008": None,
    "uchicago-edu-1": None,
}
# All the entries of a listing weigh as much as so many pages.
LISTING_WEIGHT = 4


@dataclass(frozen=True)
class Choice:
    """One ranking. With no right candidate, "none" is the right answer."""

    site: str
    tables: tuple[str, ...]
    features: list[dict[str, float]]
    right: list[bool]
    weight: float = 1.0


def scoring(corpus: Path, module: str) -> Any:
    """A module of the scorer, which lies beside the corpus."""
    folder = str(corpus.resolve().parent)
    sys.path[:0] = [folder] * (folder not in sys.path)
    return import_module(f"scoring.{module}")


def cases(corpus: Path, name: str, disguises: tuple[str, ...]) -> Iterator[tuple[Json, bytes]]:
    for case, html in scoring(corpus, "pages").cases(corpus / name, ""):
        for disguise in disguises:
            html = getattr(scoring(corpus, "disguise"), disguise)(html)
        yield case, html


def choices_of(corpus: Path, name: str, disguises: tuple[str, ...]) -> list[Choice]:
    found = []
    for case, html in cases(corpus, name, disguises):
        doubted = [term for start, term in DOUBTFUL.items() if case["id"].startswith(start)]
        if None in doubted:
            continue
        source = case["schema"]
        is_built_in = source in ("product", "person")
        schema = extraction.load_schema(
            source if is_built_in else f"examples/schemas/{source}.toml"
        )
        page = extraction.analyze(html, case["url"], case.get("encoding"), explain=True)
        judge = _Judge(corpus, case, schema, doubted)
        found += judge.choices(page.reader.read(schema), SETS[name][0])
    return found


class _Judge:
    def __init__(self, corpus: Path, case: Json, schema: Schema, doubted: list[str | None]) -> None:
        self._case, self._schema, self._doubted = case, schema, doubted
        self._same: Callable[..., bool] = scoring(corpus, "tally").same
        self._judges = scoring(corpus, "terms").JUDGES

    def choices(self, reading: Reading, kind: str | None) -> Iterator[Choice]:
        site, labels = self._case["site"], self._case["records"]
        right = [one.value == kind for one in reading.kinds]
        if self._schema.base == "product" and (kind is None or any(right)):
            yield Choice(site, ("kind",), [dict(one.features) for one in reading.kinds], right)
        if kind == DETAIL and reading.subject:
            yield from self._of_draft(reading.subject, labels[0], 1.0)
        for entry in reading.entries if kind == LIST else ():
            names = entry.weighed.get("name", [])
            own = [one for one in labels if any(self._is_right(x, one["name"]) for x in names)]
            label = {term: [x for one in own for x in one[term]] for term in ("name", "price")}
            if own:
                yield from self._of_draft(entry, label, LISTING_WEIGHT / len(reading.entries))

    def _of_draft(self, draft: Draft, label: Json, weight: float) -> Iterator[Choice]:
        price = draft.best("price")
        for key, accepted in label.items():
            term = self._schema.terms.get(key.removesuffix("_sha256"))
            if term is None or term.name in (*self._doubted, "currency"):
                continue
            found = draft.weighed.get(term.name, [])
            found = [one for one in found if not one.basis or (price and one.basis[1] == price.key)]
            right = [self._is_right(one, accepted, key) for one in found]
            # No weights can choose a value that was not found.
            if found and (any(right) or not accepted):
                tables = tables_of(self._schema, draft.scope, term)
                features = [dict(one.features) for one in found]
                yield Choice(self._case["site"], tables, features, right, weight)

    def _is_right(self, candidate: Candidate, accepted: list[str], key: str = "") -> bool:
        term = key or candidate.term
        if term in ("image", "description") and self._schema.base == "product":
            return bool(self._judges[term]({}, {term: candidate.value}, accepted)[0])
        is_shown_so = self._schema.base != "product" and self._same(term, candidate.text, accepted)
        return self._same(term, candidate.value, accepted) or is_shown_so
