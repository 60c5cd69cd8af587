"""A product's variants, by what its cards and their own pages say."""

from decimal import Decimal
from typing import Any

from extraction.records import Record
from extraction.site.subtree import Subtree
from extraction.values.money import format_amount

# A variant costs within this factor of its product.
VARIANT_FACTOR = 4
VARIANT_TERMS = ("sku", "gtin", "price", "regular_price", "availability")


def take_from_cards(subtree: Subtree, record: Record) -> None:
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


def complete(subtree: Subtree, record: Record) -> None:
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
