"""The price, and what stands beside it: the former price, the net price, unit and tax."""

from extraction.blocks.listings.price_tags import TAG_ROLES
from extraction.blocks.prices import Price, Prices, Role
from extraction.blocks.prices.sales import (
    differ_by_tax,
    is_sold_by_measure,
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
from extraction.vocabulary import phrases

# What belongs to a price stands within this many runs of it.
COMPANION_RUNS = 14
MAX_REMARK_LENGTH = 80


def choose_entry_price(prices: Prices, sums: list[Price], name: str) -> Price | None:
    """The price among an entry's sums. One that is part of its name comes last."""
    shown = [price for price in sums if not price.hidden and not price.struck]
    apart = [price for price in shown if price.text not in name] or shown
    if apart and is_sold_by_measure(prices, apart[0]):
        return apart[0]
    for role in TAG_ROLES:
        if alike := [price for price in apart if price.role is role]:
            return _best_of(prices, alike, shown) if len(shown) > 1 else alike[0]
    # In "Gift voucher £20" the name only looks like a label.
    named = (price for price in shown if price.label and price.label in name and price.amount)
    return next(named, None)


def _best_of(prices: Prices, alike: list[Price], shown: list[Price]) -> Price:
    """The first, unless a later one is larger, labelled, reduced or taxed."""
    alike = [price for price in alike if not is_named_former(price)] or alike
    best = max(alike, key=lambda price: (price.figure.style.size, price.label is not None))
    # Both look at neighbouring sums, which may be the next entry's.
    if (lower := lower_of_pair(prices, best)) in alike:
        best = lower
    gross = with_tax(prices, best)
    return gross if gross in shown else best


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
    if other.hidden or price.role is Role.NET or not differ_by_tax(other, price):
        return False
    is_silent_on_tax = other.role is Role.CURRENT and other.tax_included is None
    return other.role is Role.NET or (is_silent_on_tax and price.tax_included is True)


def read_tax_remark(draft: Draft) -> None:
    """A line such as "Prices include VAT", a little way under the price."""
    if not draft.has("price") or draft.has("tax_included"):
        return
    for line in draft.near:
        # With a colon it is a specification: "Peso netto: 2 kg".
        is_remark = len(line.text) <= MAX_REMARK_LENGTH and ":" not in line.folded
        if is_remark and not line.hidden and not draft.view.prices.among(line.runs):
            draft.put("tax_included", states_tax(line.folded), line.text, line.element)


def is_on_request(draft: Draft) -> bool:
    on_request = phrases("prices", "on_request")
    return any(on_request.search(line.folded) for line in draft.near if not line.hidden)


def read_stated_price(draft: Draft) -> None:
    """The markup's price, for a page that shows none.

    Where two kinds of markup disagree, the sum that is also hidden in the product's text wins.
    """
    own = set(draft.lines)
    written = {price.amount for price in draft.view.prices.all if price.line in own}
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
