"""The currency, number format and tax convention that some pages make plain hold for the rest."""

import re
from collections import Counter
from collections.abc import Iterable

from extraction.sdom.candidate import Candidate, Sign
from extraction.sdom.reading import Draft, Reading
from extraction.site.taxes import shared_tax_rate, take_gross_price
from extraction.values.context import CENTS, Basis

MONEY_TERMS = ("price", "regular_price", "net_price")
# Three digits after a lone mark may be decimals or thousands.
AMBIGUOUS = re.compile(r"(?<![\d.,])(\d{1,3})([.,])(\d{3})(?![.,]?\d)")
# It takes so many pages, and this share of those that say anything, to make a convention.
MIN_PAGES, AGREEING_SHARE = 3, 0.9
ENTRIES_SAMPLED = 5


class SharedConventions:
    def __init__(self, readings: Iterable[Reading]) -> None:
        self._currencies: Counter[tuple[str, float]] = Counter()
        marks: Counter[str] = Counter()
        taxes: Counter[tuple[str, bool]] = Counter()
        drafts: list[Draft] = []
        for reading in readings:
            drafts += reading.drafts[:ENTRIES_SAMPLED]
            if reading.subject and reading.subject.currency:
                self._currencies[reading.subject.currency] += 1
            for price in filter(None, (draft.best("price") for draft in reading.drafts)):
                if code := price.extras.get("currency"):
                    self._currencies[code, _sign(price).sureness] += 1
                marks.update(CENTS.findall(price.text)[:1] if price.method != "markup" else ())
                if "tax_included" in price.extras:
                    taxes[price.slot, price.extras["tax_included"]] += 1
        usual = (
            mark
            for mark, count in marks.items()
            if count >= max(MIN_PAGES, AGREEING_SHARE * marks.total())
        )
        self._tax_rate = shared_tax_rate(draft for draft in drafts if draft.expects_price)
        self._decimal_mark = next(usual, None)
        self._taxed = {
            slot: is_taxed
            for (slot, is_taxed), count in taxes.items()
            if count >= MIN_PAGES and not taxes[slot, not is_taxed]
        }

    def apply(self, draft: Draft) -> None:
        for term in MONEY_TERMS:
            for one in draft.candidates.get(term, ()):
                if isinstance(one.value, str) and one.method != "markup":
                    self._read_anew(draft, one)
        for one in draft.candidates.get("price", ()):
            self._name_currency(draft, one)
            if one.slot in self._taxed and not draft.best("tax_included"):
                one.extras = {"tax_included": self._taxed[one.slot]} | one.extras
        if self._tax_rate:
            take_gross_price(draft, self._tax_rate)

    def _read_anew(self, draft: Draft, candidate: Candidate) -> None:
        """Where all other prices are like 1.65, "1.659" is not a thousand times as much."""
        found = AMBIGUOUS.search(candidate.text)
        if found and found[2] == self._decimal_mark and candidate.value == found[1] + found[3]:
            former = candidate.term, candidate.key
            candidate.value = f"{found[1]}.{found[3]}"
            for other in (one for listed in draft.candidates.values() for one in listed):
                if other.basis == former:
                    other.basis = candidate.term, candidate.key

    def _name_currency(self, draft: Draft, price: Candidate) -> None:
        """Of those that its sign may mean, the one that the site is surest of, and says most."""
        own = _sign(price)
        if "currency" not in price.extras and draft.best("currency"):
            return
        fitting = [
            (sureness, count, code)
            for (code, sureness), count in self._currencies.items()
            if sureness > max(own.sureness, Basis.COUNTRY.sureness)
            and (code in own.possible or not own.possible)
        ]
        # A shop that takes several currencies names each, so only what it says most often counts.
        totals = Counter[str]()
        for _, count, code in fitting:
            totals[code] += count
        if best := max(fitting, key=lambda one: (totals[one[2]], one), default=None):
            price.extras = price.extras | {"currency": best[2]}
            price.sign = Sign(best[0], own.possible)


def _sign(price: Candidate) -> Sign:
    """What markup or a table's header says has no sign of its own to doubt."""
    if "currency" not in price.extras:
        return Sign(0.0, price.sign.possible if price.sign else ())
    return price.sign or Sign(Basis.OWN_SIGN.sureness, (price.extras["currency"],))
