"""Tells a harvest that is too unlike the published records to be trusted."""

from collections import Counter
from decimal import Decimal

from crawler.store.models import Json
from extraction.identity import Shape, amount

# Fewer records than this make no trend, though a fall to none is always drift.
FEWEST_RECORDS = 4
# A field that fewer records have comes and goes with the goods.
COMMON_SHARE = 0.5
# These leave all records at once when a sale ends.
PASSING_TERMS = frozenset({"regular_price", "price_change"})
# A price jumps when it is multiplied or divided by this much.
PRICE_JUMP = Decimal("1.5")
MOST = 0.5


class Drift:
    """Compares one schema's records in a job's territory, before and after publishing."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        self._price = next(iter(shape.prices), "")
        self._before = self._after = self._priced = self._jumped = self._strangers = 0
        self._had: Counter[str] = Counter()
        self._have: Counter[str] = Counter()

    def note(self, before: Json | None, after: Json | None) -> None:
        """Count a record by its fields; None where it is not among the active ones."""
        if before is not None:
            self._before += 1
            self._had.update(before.keys())
            title = self._shape.title or ""
            self._strangers += after is None or after.get(title) != before.get(title)
        if after is not None:
            self._after += 1
            self._have.update(after.keys())
        if before and after:
            was, now = amount(before.get(self._price)), amount(after.get(self._price))
            if was and now is not None:
                self._priced += 1
                same_currency = before.get("currency") == after.get("currency")
                self._jumped += not (same_currency and 1 / PRICE_JUMP < now / was < PRICE_JUMP)

    def signs(self, tolerance: float, moved_from: str | None) -> list[str]:
        """A phrase for each thing that drifted. `moved_from` is a server the site has left."""
        if tolerance >= 1 or not self._before:
            return []
        if moved_from and self._strangers > MOST * self._before:
            return [
                f"{self._strangers} of the {self._before} records from {moved_from} are not at "
                "this address (another shop needs its own -a site=NAME)"
            ]
        return [*self._fewer_records(tolerance), *self._rarer_fields(tolerance), *self._jumps()]

    def _fewer_records(self, tolerance: float) -> list[str]:
        fall = self._before - self._after
        if fall > tolerance * self._before and (fall >= FEWEST_RECORDS or not self._after):
            return [f"the {self._shape.name} records fell from {self._before} to {self._after}"]
        return []

    def _rarer_fields(self, tolerance: float) -> list[str]:
        if not self._after:
            return []
        signs = []
        for term in self._shape.terms:
            was, now = self._had[term] / self._before, self._have[term] / self._after
            lacking = self._had[term] - self._have[term]
            common = was >= COMMON_SHARE and term not in PASSING_TERMS
            if common and now < was * (1 - tolerance) and lacking >= FEWEST_RECORDS:
                signs.append(f"the share of records with {term} fell from {was:.0%} to {now:.0%}")
        return signs

    def _jumps(self) -> list[str]:
        if self._jumped >= FEWEST_RECORDS and self._jumped > MOST * self._priced:
            return [f"{self._jumped} of {self._priced} prices jumped at once"]
        return []
