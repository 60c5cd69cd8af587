"""A shop that shows each price with and without tax, and does not say which is which."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from msgspec.structs import replace

from extraction.sdom.candidate import Candidate
from extraction.sdom.reading import MARKS_OF_A_SALE, Draft

# Rates of VAT and sales tax, in tenths of a percent.
TAX_RATES = (50, 55, 60, 70, 77, 80, 81, 90, 255, 270, *range(100, 260, 10))
CENT = Decimal("0.011")
# So many priced things, and this share of them, make a pattern.
MIN_THINGS, PATTERN_SHARE = 5, 0.7


def shared_tax_rate(drafts: Iterable[Draft]) -> int | None:
    """The rate by which two of nearly every thing's sums differ, neither being called former."""
    # By scope, as a shop may show both sums on its pages, and only one on its cards.
    priced, rates = Counter[str](), Counter[tuple[str, int]]()
    for draft in drafts:
        if price := draft.best("price"):
            priced[draft.scope] += 1
            others = [Decimal(one.value) for one in _unmarked_sums(draft) if one.key != price.key]
            pairs = [sorted((Decimal(price.value), other)) for other in others]
            fitting = {rate for rate in TAX_RATES for pair in pairs if _adds_up(rate, *pair)}
            rates.update((draft.scope, rate) for rate in fitting)
    for (scope, rate), count in sorted(rates.items()):
        if count >= max(MIN_THINGS, PATTERN_SHARE * priced[scope]):
            return rate
    return None


def take_gross_price(draft: Draft, rate: int) -> None:
    """Where the likeliest price is the net one of such a pair, the other takes its place."""
    net = draft.best("price")
    if net is None or net.is_users:
        return
    amount, sums = Decimal(net.value), {Decimal(one.value): one for one in _unmarked_sums(draft)}
    gross = next((sums[one] for one in sums if one > amount and _adds_up(rate, amount, one)), None)
    # What has a net price of its own is the gross one, and was reduced by that rate.
    if gross is None or any(_adds_up(rate, other, amount) for other in sums if other < amount):
        return
    found, basis = draft.candidates, ("price", gross.key)
    price = replace(net, value=gross.value, text=gross.text, xpath=gross.xpath, label=gross.label)
    price.extras = net.extras | {"tax_included": True}
    price.extras.pop("price_max", None)
    others = [one for one in found["price"] if one.key not in (net.key, gross.key)]
    formers = [one for one in found.get("regular_price", ()) if one.basis != ("price", net.key)]
    found["price"], found["regular_price"] = [price, *others], formers
    found["net_price"] = [replace(net, term="net_price", extras={}, basis=basis)]


def _unmarked_sums(draft: Draft) -> list[Candidate]:
    sums = [one for term in ("price", "regular_price") for one in draft.candidates.get(term, ())]
    former = {one.key for one in sums if not one.features.keys().isdisjoint(MARKS_OF_A_SALE)}
    return [one for one in sums if one.score > 0 and one.key not in former]


def _adds_up(rate: int, net: Decimal, gross: Decimal) -> bool:
    return abs(net * (1000 + rate) / 1000 - gross) <= CENT
