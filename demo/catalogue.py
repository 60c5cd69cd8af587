"""The shop's goods, made up from a seed."""

import random
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

GOODS = tomllib.loads(Path(__file__).with_name("goods.toml").read_text("utf-8"))
ON_SALE_EVERY = 6
SOLD_OUT_EVERY = 11
SPECIFICATION_PAGE_EVERY = 4
ALSO_A_GIFT_EVERY = 7
PRICE_ENDINGS = (Decimal("0.00"), Decimal("0.05"))
SALE_DISCOUNT = Decimal("0.8")


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    slug: str
    department: str
    blurb: str
    picture: str

    @property
    def path(self) -> str:
        return f"/{self.department.lower()}/{self.slug}/"


@dataclass(frozen=True, slots=True, kw_only=True)
class Product:
    """A product with a page of its own. The first of its categories is in its breadcrumb."""

    name: str
    slug: str
    sku: str
    brand: str
    price: Decimal
    regular_price: Decimal | None
    in_stock: bool
    categories: tuple[str, ...]
    description: str
    image: str
    specifications: dict[str, str]
    has_specification_page: bool

    @property
    def path(self) -> str:
        return f"/p/{self.slug}"

    @property
    def specification_path(self) -> str:
        return f"{self.path}/specifications"


@dataclass(frozen=True, slots=True)
class TradeLine:
    """A row of the trade price table, with no page of its own."""

    name: str
    sku: str
    material: str
    min_quantity: int
    price: str


CATEGORIES = {entry["name"]: Category(**entry) for entry in GOODS["categories"]}
TRADE_LINES = tuple(TradeLine(*row) for row in GOODS["trade"])
COLOURS: dict[str, str] = GOODS["colours"]


def make_product(number: int, seed: int = 0) -> Product:
    """The product with this number, the same in a shop of any size."""
    chance = random.Random(f"{seed}/{number}")
    place, kind = divmod(number, len(GOODS["kinds"]))
    goods = GOODS["kinds"][kind]
    # Shifted by the kind, so that a small shop has sales and gaps in every category.
    turn = place * (len(GOODS["kinds"]) + 1) + kind + 1
    name = _name(goods["nouns"], place, kind)
    colour = chance.choice(list(COLOURS))
    full_price = Decimal(chance.randint(*goods["prices"])) - chance.choice(PRICE_ENDINGS)
    on_sale = turn % ON_SALE_EVERY == 2
    is_gift = number % ALSO_A_GIFT_EVERY == 1
    return Product(
        name=name,
        slug=name.lower().replace(" ", "-"),
        sku=f"{goods['code']}-{1001 + place}",
        brand=chance.choice(GOODS["brands"]),
        price=_pounds(full_price * SALE_DISCOUNT if on_sale else full_price),
        regular_price=_pounds(full_price) if on_sale else None,
        in_stock=turn % SOLD_OUT_EVERY != 9,
        categories=(goods["category"], "Gifts") if is_gift else (goods["category"],),
        description=f"{chance.choice(goods['pitches'])} {chance.choice(GOODS['promises'])}",
        image=f"/images/{CATEGORIES[goods['category']].picture.split('-')[0]}-{colour.lower()}.svg",
        specifications={
            "Colour": colour,
            **{label: chance.choice(values) for label, values in goods["specifications"].items()},
        },
        has_specification_page=(place + kind) % SPECIFICATION_PAGE_EVERY == 0,
    )


def _name(nouns: list[str], place: int, kind: int) -> str:
    series = GOODS["series"]
    edition = place // len(series)
    name = f"{series[(place + 3 * kind) % len(series)]} {nouns[place % len(nouns)]}"
    return f"{name} No {edition + 1}" if edition else name


def _pounds(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"))
