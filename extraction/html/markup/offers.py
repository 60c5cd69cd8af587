"""The offers and prices that markup states, as schema.org defines them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import ROUND_HALF_UP, Decimal

from extraction.html.markup.items import Item, Value, short_name
from extraction.values import locales
from extraction.values.numbers import NUMBER, lone_mark, plain, to_decimal

PRICE_NAMES = ("saleprice", "price", "lowprice", "minprice", "hascurrencyvalue")
CURRENCY_NAMES = ("pricecurrency", "currency", "hascurrency")
FORMER_TYPES = frozenset({"listprice", "strikethroughprice", "msrp", "srp"})
UNPAID_TYPES = FORMER_TYPES | {"invoiceprice", "minimumadvertisedprice"}
CHARGE_TYPES = frozenset({"deliverychargespecification", "paymentchargespecification"})
# A price with one of these is a member's, or only a part of what one pays.
CONDITIONS = ("validformembertier", "pricecomponenttype", "billingduration", "billingincrement")
SECOND_HAND = frozenset({"usedcondition", "refurbishedcondition", "damagedcondition"})
MACHINE_NUMBER = re.compile(r"\+?(?:\d{1,18}(?:\.\d{0,30})?|\.\d{1,30})(?:[eE][+-]?\d)?", re.ASCII)
DAY = re.compile(r"\d{4}-\d\d-\d\d")
# A sum with more decimals than this was computed in floating point.
MAX_MEANT_DECIMALS = 4
MILLIONTH = Decimal("0.000001")


@dataclass(frozen=True, slots=True)
class StatedPrice:
    amount: Decimal
    value: Value
    currency: Value | None
    offer: Item
    # The offer itself, or the one of its price specifications that holds the sum.
    specification: Item


def offers_of(product: Item) -> list[Item]:
    """The product itself, then its and its variants' offers: a price may stand on any.

    Of those, the one that the page's address chooses is first, and lapsed or used ones are last.
    """
    offers = product.items("offers", "offerdetails", "offer")
    offers += [inner for offer in offers for inner in offer.items("offers")]
    chosen = [offer for offer in offers if offer.is_chosen]
    for variant in product.items("hasvariant"):
        offers += variant.items("offers")
        if variant.is_chosen:
            chosen += [variant, *variant.items("offers")]
    others = [offer for offer in offers if offer not in chosen]
    others.sort(key=lambda one: _has_lapsed(one) or _word(one, "itemcondition") in SECOND_HAND)
    return [product, *chosen, *others]


def stated_prices(products: Iterable[Item]) -> Iterator[StatedPrice]:
    """Each price above zero that anyone pays for one piece, the likeliest of each offer first."""
    for product in products:
        for offer in offers_of(product):
            payable = [one for one in prices_of(offer) if _is_payable(one.specification)]
            yield from sorted(payable, key=_rank)


def prices_of(offer: Item) -> list[StatedPrice]:
    """Every sum that one offer states, whoever pays it."""
    found = []
    for holder in (offer, *offer.items("pricespecification", "haspricespecification")):
        currency = holder.value(*CURRENCY_NAMES) or offer.value(*CURRENCY_NAMES)
        cents = holder.value("priceincents")
        value = cents or holder.value(*PRICE_NAMES)
        if value and (amount := stated_amount(value, currency)):
            amount = Decimal(int(amount)).scaleb(-2) if cents else amount
            found.append(StatedPrice(amount, value, currency, offer, holder))
    return found


def former_price(price: StatedPrice) -> StatedPrice | None:
    """The higher price that the same offer calls its list price, or that a sale sets aside."""
    is_sale = _word(price.specification, "pricetype") == "saleprice"
    for other in prices_of(price.offer):
        kind = _word(other.specification, "pricetype")
        is_former = kind in FORMER_TYPES or kind == "regularprice"
        is_set_aside = is_sale and _is_payable(other.specification)
        if other.amount > price.amount and (is_former or is_set_aside):
            return other
    return None


def least_quantity(specification: Item) -> int:
    """How many pieces one must buy to get the price."""
    for quantity in specification.items("eligiblequantity"):
        least = quantity.value("minvalue", "value")
        if least and (amount := stated_amount(least)):
            return int(amount)
    return 1


def stated_amount(value: Value, currency: Value | None = None) -> Decimal | None:
    """Markup is meant to use a decimal point, but often copies the sum as it is shown."""
    text = plain(value.text)
    decimals = locales.cash_decimals(currency.text.upper()) if currency else 2
    is_for_machines = value.element.tag in ("script", "meta", "form") or (
        "content" in value.element.attrs
    )
    # In a currency with no cents, `45.000` was copied from the page.
    is_copied = lone_mark(text) and not (is_for_machines and decimals)
    if MACHINE_NUMBER.fullmatch(text) and not is_copied:
        return _as_meant(Decimal(text), max(decimals, 2))
    number = NUMBER.search(text)
    return to_decimal(number[0], None) if number else None


def _as_meant(amount: Decimal, decimals: int) -> Decimal:
    """`19.989999999999998` is 19.99, `55.0000` is 55.00, and `1.25E7` has no exponent."""
    written = -int(amount.as_tuple().exponent)
    if written <= decimals:
        return Decimal(f"{amount:f}")
    rounded = amount.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    # Small parts do cost fractions of a cent.
    if amount < 1 and (fine := amount.quantize(MILLIONTH)) != rounded:
        return fine.normalize()
    return rounded if written > MAX_MEANT_DECIMALS or rounded == amount else amount


def _is_payable(specification: Item) -> bool:
    return not (
        _word(specification, "pricetype") in UNPAID_TYPES
        or specification.types & CHARGE_TYPES
        or any(name in specification.properties for name in CONDITIONS)
        or ("offer" not in specification.types and least_quantity(specification) > 1)
    )


def _rank(price: StatedPrice) -> tuple[bool, ...]:
    """The price in force comes first: a sale's, then the offer's own, then one with tax."""
    holder = price.specification
    return (
        _has_lapsed(holder) and holder is not price.offer,
        _word(holder, "pricetype") != "saleprice",
        holder is not price.offer,
        "referencequantity" in holder.properties,
        _word(holder, "valueaddedtaxincluded") == "false",
    )


def _has_lapsed(holder: Item) -> bool:
    """Dates only order prices. Shops forget to renew them, so a lapsed price may be the one."""
    since, until = _day(holder, "validfrom"), _day(holder, "validthrough", "pricevaliduntil")
    if not (since or until):
        return False
    today = datetime.now(UTC).date().isoformat()
    return not (since or today) <= today <= (until or today)


def _day(holder: Item, *names: str) -> str | None:
    stated = holder.value(*names)
    found = DAY.match(stated.text) if stated else None
    return found[0] if found else None


def _word(holder: Item, name: str) -> str:
    stated = holder.value(name)
    return short_name(stated.text) if stated else ""
