"""The price, and what stands beside it: the former price, the net price, unit and tax."""

from extraction.blocks.prices import Price, Role
from extraction.blocks.prices.sales import (
    differ_by_tax,
    lower_of_pair,
    neighbours,
    plain_partner,
    with_tax,
)
from extraction.blocks.prices.wording import states_tax
from extraction.blocks.subject import Subject
from extraction.blocks.subject.pricing import is_named_former
from extraction.html.markup.offers import stated_amount, stated_prices
from extraction.sdom.product.draft import Draft
from extraction.values.locales import currency_codes
from extraction.values.money import format_amount

# What belongs to a price stands within this many runs of it.
COMPANION_RUNS = 14
# Of an entry's sums, the roles that may be its price, the likeliest first.
ENTRY_ROLES = (Role.CURRENT, Role.NET, Role.UNIT, Role.FORMER, Role.RESTRICTED, Role.UNSIGNED)
MAX_RIVALS = 12
MAX_REMARK_LENGTH = 80


def choose_entry_price(draft: Draft, sums: list[Price], name: str) -> Price | None:
    """The first sum in the likeliest role, unless a later one is set larger."""
    shown = [price for price in sums if not price.hidden and not price.struck]
    apart = [price for price in shown if price.text not in name] or shown
    for role in ENTRY_ROLES:
        if found := [price for price in apart if price.role is role]:
            if found[1:]:
                found = [price for price in found if not is_named_former(price)] or found
            best = max(found, key=lambda price: (price.figure.style.size, price.label is not None))
            lower = lower_of_pair(draft.view.prices, best) if found[1:] else best
            gross = (
                with_tax(draft.view.prices, lower if lower in found else best)
                if shown[1:]
                else best
            )
            return gross if gross in shown else best
    # In "Gift voucher £20" the name only looks like a label.
    return next(
        (price for price in shown if price.label and price.label in name and price.amount), None
    )


def read_price(draft: Draft, price: Price, others: list[Price]) -> None:
    """`others` are the sums that may go with the price, the nearest first."""
    draft.put("price", format_amount(price.amount), price.text, price.element, price.label)
    draft.put_beside("currency", price.currency, "price")
    draft.put_beside("price_max", price.high and format_amount(price.high), "price")
    draft.put_beside("unit", price.unit, "price")
    former = next((one for one in others if _is_former(draft, one, price)), None)
    net = next((one for one in others if _is_net(one, price)), None)
    for term, found in (("regular_price", former), ("net_price", net)):
        if found:
            draft.put(term, format_amount(found.amount), found.text, found.element, found.label)
    draft.put_beside("tax_included", True if net else price.tax_included, "price")


def companions(draft: Draft, subject: Subject, price: Price) -> list[Price]:
    """The sums close to a subject's price that are not another product's."""
    own = set(draft.lines)
    near = neighbours(draft.view.prices, price, COMPANION_RUNS)
    strangers = {one.price for one in subject.candidates if "in_another_product" in one.signals}
    return [one for one in near if one.line in own and one not in strangers]


def _is_former(draft: Draft, other: Price, price: Price) -> bool:
    if other.amount <= price.amount or other.hidden or other.currency not in (price.currency, None):
        return False
    if other.role is Role.CURRENT:
        return is_named_former(other) or plain_partner(draft.view.prices, price) is other
    return other.role is Role.FORMER


def _is_net(other: Price, price: Price) -> bool:
    is_untaxed = other.role is Role.NET or (
        other.role is Role.CURRENT and price.tax_included and other.tax_included is None
    )
    return (
        bool(is_untaxed)
        and price.role is not Role.NET
        and not other.hidden
        and differ_by_tax(other, price)
    )


def read_tax_remark(draft: Draft) -> None:
    """A line such as "Prices include VAT", a little way under the price."""
    for line in draft.near if draft.has("price") and not draft.has("tax_included") else ():
        # "Peso netto: 2 kg" is a weight.
        if (
            ":" not in line.folded
            and not line.hidden
            and len(line.text) <= MAX_REMARK_LENGTH
            and not draft.view.prices.among(line.runs)
        ):
            draft.put("tax_included", states_tax(line.folded), line.text, line.element)


def read_stated_price(draft: Draft) -> None:
    """The markup's price, for a page that shows none.

    Where two kinds of markup disagree, the sum that is also somewhere in the page's text wins.
    """
    written = {price.amount for price in draft.view.prices.all if price.role is Role.CURRENT}
    firsts = (next(stated_prices([item]), None) for item in draft.stated)
    stated = max(filter(None, firsts), key=lambda one: one.amount in written, default=None)
    if stated is None:
        return
    draft.put_stated("price", format_amount(stated.amount), stated.value)
    if (currency := stated.currency) and currency.text.upper() in currency_codes():
        draft.put_stated("currency", currency.text.upper(), currency)
    high = stated.offer.value("highprice")
    if high and (amount := stated_amount(high)) and amount > stated.amount:
        draft.put_stated("price_max", format_amount(amount), high)


def explain_price(draft: Draft, subject: Subject) -> None:
    """Keep the sums that lost, each with what counted most against it."""
    chosen = next((one for one in subject.candidates if one.price is subject.price), None)
    for loser in subject.candidates[:MAX_RIVALS]:
        if loser is chosen:
            continue
        price, against = loser.price, chosen.signals if chosen else {}
        gaps = {
            name: loser.signals.get(name, 0) - against.get(name, 0)
            for name in loser.signals | against
        }
        worst = min(gaps, key=gaps.__getitem__, default="")
        if price.role is not Role.CURRENT and not price.hidden:
            reason = f"it is {price.role}"
        elif gaps.get(worst, 0) >= 0:
            reason = "it is the higher of a pair, or the later of two alike"
        else:
            lacks = "less " if against.get(worst, 0) > 0 else ""
            reason = f"it is {lacks}{worst.replace('_', ' ')}"
        draft.reject("price", price.text, price.element, reason)
    for stated in stated_prices(draft.stated):
        if subject.price and stated.amount != subject.price.amount:
            draft.reject("price", stated.value.text, stated.value.element, "the page shows another")
