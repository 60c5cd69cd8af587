"""The offers and prices that markup states."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from extraction.html.markup.items import Item, Value
from extraction.values.numbers import NUMBER, plain, to_decimal

PRICE_NAMES = ("saleprice", "price", "lowprice", "hascurrencyvalue")
FORMER_PRICE_TYPES = ("listprice", "strikethroughprice", "msrp", "srp")


@dataclass(frozen=True, slots=True)
class StatedPrice:
    amount: Decimal
    value: Value
    currency: Value | None
    # The item that states it.
    offer: Item


def offers_of(product: Item) -> list[Item]:
    """The product itself, its offers and its variants' offers: a price may stand on any."""
    offers = product.items("offers", "offerdetails", "offer")
    inner = [one for offer in offers for one in offer.items("offers")]
    varied = [one for variant in product.items("hasvariant") for one in variant.items("offers")]
    return [product, *offers, *inner, *varied]


def stated_amount(value: Value) -> Decimal | None:
    """Markup is meant to use a decimal point, but often copies the sum as it is shown."""
    text = plain(value.text)
    number = NUMBER.search(text)
    if not number:
        return None
    is_machine_made = number[0] == text and (
        value.element.tag in ("script", "meta") or "content" in value.element.attrs
    )
    return to_decimal(number[0], "." if is_machine_made else None)


def stated_prices(products: Iterable[Item]) -> Iterator[StatedPrice]:
    """Each current price above zero, in the order stated."""
    for product in products:
        for offer in offers_of(product):
            for holder in (offer, *offer.items("pricespecification", "haspricespecification")):
                cents = holder.value("priceincents")
                value = cents or holder.value(*PRICE_NAMES)
                kind = holder.value("pricetype")
                if kind and kind.text.lower().endswith(FORMER_PRICE_TYPES):
                    continue
                if value and (amount := stated_amount(value)):
                    amount = amount.scaleb(-2) if cents else amount
                    currency = holder.value("pricecurrency", "currency", "hascurrency")
                    yield StatedPrice(
                        amount, value, currency or offer.value("pricecurrency"), offer
                    )
