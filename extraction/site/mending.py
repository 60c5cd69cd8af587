"""Mistakes that show when one looks down the columns, and whose right answer shows too."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from extraction.records import Record
from extraction.site.subtree import Subtree
from extraction.values.money import format_amount

# Rates of VAT and sales tax, in tenths of a percent.
TAX_RATES = {50, 55, 60, 70, 77, 80, 81, 90, 255, 270, *range(100, 260, 10)}
CENT = Decimal("0.011")
# So many of a template's products, and this share of its priced ones, make a pattern.
MIN_PRODUCTS, PATTERN_SHARE = 5, 0.7
# A variant costs within this factor of its product.
VARIANT_FACTOR = 4
VARIANT_TERMS = ("sku", "gtin", "price", "regular_price", "availability")


def _rates(subtree: Subtree, record: Record) -> set[int]:
    """The tax rates by which the regular price exceeds the price, if nothing calls it former."""
    former = subtree.face.best("regular_price")
    if not (former and {"price", "regular_price"} <= record.fields.keys()):
        return set()
    if former.features or record.evidence["price"].is_users:
        return set()
    low, high = (Decimal(record.fields[term]) for term in ("price", "regular_price"))
    return {rate for rate in TAX_RATES if abs(low * (1000 + rate) / 1000 - high) <= CENT}


def taxed_templates(sample: Iterable[tuple[Subtree, Record]]) -> set[str]:
    """Those whose every "sale" is of one tax rate: they show a net and a gross price."""
    priced, rates = Counter[str](), Counter[tuple[str, int]]()
    for subtree, record in sample:
        priced[record.template] += "price" in record.fields
        rates.update((record.template, rate) for rate in _rates(subtree, record))
    return {
        template
        for (template, _), count in rates.items()
        if count >= max(MIN_PRODUCTS, PATTERN_SHARE * priced[template])
    }


def take_gross_price(subtree: Subtree, record: Record) -> None:
    if _rates(subtree, record):
        for held in (record.fields, record.evidence):
            held["net_price"], held["price"] = held["price"], held.pop("regular_price")
        record.fields["tax_included"] = True
        record.evidence["tax_included"] = record.evidence["price"]


def take_variants_from_cards(subtree: Subtree, record: Record) -> None:
    """Cards with its name and its link, that differ in code or price, show its variants."""
    for term in ("sku", "price"):
        cards = {card.fields[term]: card for card in subtree.cards if term in card.fields}
        if len(cards) > 1:
            variants = [{"options": [], **_variant_terms(card)} for card in cards.values()]
            record.fields["variants"] = variants
            record.evidence["variants"] = next(iter(cards.values())).evidence[term]
            return


def _variant_terms(record: Record) -> dict[str, Any]:
    return {term: record.fields[term] for term in VARIANT_TERMS if term in record.fields}


def complete_variants(subtree: Subtree, record: Record) -> None:
    """A size with a page of its own has that page's code, price and stock. Cents are no prices."""
    variants = []
    for variant in record.fields["variants"]:
        page = subtree.variant_pages.get(variant.get("url", ""))
        variants.append(_variant_terms(page) | variant if page else variant)
    prices = [Decimal(variant["price"]) for variant in variants if "price" in variant]
    least = min(prices, default=Decimal(0)) / 100
    if least / VARIANT_FACTOR < Decimal(record.fields.get("price", 0)) < least * VARIANT_FACTOR:
        variants = [_from_cents(variant) for variant in variants]
    record.fields["variants"] = variants


def _from_cents(variant: dict[str, Any]) -> dict[str, Any]:
    sums = (term for term in ("price", "regular_price") if term in variant)
    return variant | {term: format_amount(Decimal(variant[term]) / 100) for term in sums}
