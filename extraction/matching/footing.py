"""Whether two prices can be compared: one currency, one tax basis, one unit or pack."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from extraction.matching.traits import plain, read_traits, words_of


@dataclass(frozen=True, slots=True)
class Footing:
    """What a price is a price of. A currency or tax basis of None is not stated."""

    currency: str | None
    tax_included: bool | None
    # Empty for a price of the thing as it is sold.
    unit: str
    pack: int

    def differences(self, theirs: "Footing") -> list[str]:
        """In words, what keeps their price from being set against ours."""
        found = []
        if self.currency and theirs.currency and self.currency != theirs.currency:
            found.append(f"in {theirs.currency}, not {self.currency}")
        # A price that says nothing of tax is what the buyer pays.
        if (self.tax_included is False) != (theirs.tax_included is False):
            is_net = theirs.tax_included is False
            found.append("before tax, and ours is not" if is_net else "ours is before tax")
        if _measure(self.unit) != _measure(theirs.unit):
            found.append(f"per {theirs.unit or 'item'}, not per {self.unit or 'item'}")
        if self.pack != theirs.pack:
            found.append(f"for a pack of {theirs.pack}, not {self.pack}")
        return found


def footing_of(fields: Mapping[str, Any]) -> Footing:
    unit = plain(str(fields.get("unit") or "")).removeprefix("per ").strip("/ .")
    named = plain(" ".join(str(fields.get(term) or "") for term in ("size", "name")))
    return Footing(
        currency=fields.get("currency"),
        tax_included=fields.get("tax_included"),
        unit="" if unit in words_of("single") else unit,
        pack=read_traits(named)[0].pack or 1,
    )


def _measure(unit: str) -> object:
    """The same for "kg", "kilo" and "1000 g"."""
    traits, _ = read_traits(unit if unit[:1].isdigit() else f"1 {unit}")
    return [measure[:2] for measure in traits.measures] or unit
