"""A product's variants as products of their own, each with an id that outlasts its price."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any

from extraction.identity import ID_BYTES, amount
from extraction.schemas import Schema, load_schema
from extraction.values.context import Conventions
from extraction.values.money import find_money
from extraction.values.stock import read_stock
from extraction.vocabulary import fold

Fields = Mapping[str, Any]

# Of the product as a whole, or of whichever variant its page shows first.
NEVER_INHERITED = frozenset({"variants", "gtin", "price_max", "stock_quantity"})
WITH_THE_PRICE = frozenset({"regular_price", "net_price", "price_tiers", "price_change"})
OPTION_TERMS = ("color", "size", "material")
# "(+4.00)", where no sign says that it is money.
BARE_SURCHARGE = re.compile(r"\( ?[+-] ?\d+[.,]\d\d ?\)|\s\+ ?\d+[.,]\d\d$")
REMARK_BREAK = re.compile(r"[()\[\]]| [-–—|] ")
WORD = re.compile(r"\w+(?:[.,]\d+)?\+?")


def variants_in(fields: Fields) -> list[dict[str, Any]]:
    """Another schema may have a term of this name that holds something else."""
    variants = fields.get("variants")
    return [one for one in variants if isinstance(one, dict)] if isinstance(variants, list) else []


def paired_variants(
    before: Sequence[Fields], after: Sequence[Fields]
) -> Iterator[tuple[int | None, int | None]]:
    """The places of each variant in two nights' lists; None in a list that lacks it."""
    old, new = (dict(enumerate(variant_ids("", some))) for some in (before, after))
    places = {key: place for place, key in old.items()}
    pairs = {place: places[key] for place, key in new.items() if key in places}
    # One may have gained or lost its code.
    unpaired = {option_key(before[place]): place for place in old.keys() - pairs.values()}
    for place, variant in enumerate(after):
        if place not in pairs and option_key(variant) and option_key(variant) in unpaired:
            pairs[place] = unpaired.pop(option_key(variant))
        yield pairs.get(place), place
    yield from ((place, None) for place in sorted(old.keys() - pairs.values()))


def variant_ids(parent: str, variants: Sequence[Fields]) -> list[str]:
    """Each rests on a code that no sibling has, or else on the options."""
    codes = Counter((term, one.get(term)) for one in variants for term in ("sku", "gtin"))
    twins: Counter[str] = Counter()
    ids = []
    for variant in variants:
        own = [t for t in ("sku", "gtin") if variant.get(t) and codes[t, variant[t]] == 1]
        key = json.dumps(str(variant[own[0]]).casefold() if own else option_key(variant))
        twins[key] += 1
        text = json.dumps([parent, key, twins[key]])
        ids.append(blake2b(text.encode(), digest_size=ID_BYTES).hexdigest())
    return ids


def option_key(variant: Fields) -> tuple[str, ...]:
    """What was chosen, less the prices and stock that shops write into their options."""
    return tuple(sorted(_bare(str(option["value"])) for option in variant.get("options", ())))


def option_text(variant: Fields) -> str:
    """Such as "Large / Red"."""
    values = (str(option["value"]) for option in variant.get("options", ()))
    return " / ".join(without_remarks(value) or value for value in values)


def variant_fields(product: Fields) -> list[dict[str, Any]]:
    """For each variant, what it states itself, and what the product states for all of them."""
    variants = [_stated(variant) for variant in variants_in(product)]
    varying = NEVER_INHERITED.union(*variants)
    if "price_max" in product:
        varying |= {"price", *WITH_THE_PRICE}
    found = []
    for stated in variants:
        fields = {term: value for term, value in product.items() if term not in varying} | stated
        if "url" in product:
            fields.setdefault("url", product["url"])
        if amount(fields.get("price")) != amount(product.get("price")):
            fields = {t: v for t, v in fields.items() if t in stated or t not in WITH_THE_PRICE}
        found.append(fields)
    return found


def _stated(variant: Fields) -> dict[str, Any]:
    stated = dict(variant)
    for option in variant.get("options", ()):
        term = _product().term_for(option.get("name") or "")
        if term and term.name in OPTION_TERMS:
            stated.setdefault(term.name, without_remarks(str(option["value"])))
    return stated


@lru_cache(maxsize=4096)
def without_remarks(value: str) -> str:
    """The "Large" of "Large (+£4.00) - sold out"."""
    text = value
    for money in reversed(find_money(value, Conventions())):
        text = text[: money.start].rstrip("+-–: ") + text[money.end :]
    text = BARE_SURCHARGE.sub("", text)
    first, *rest = REMARK_BREAK.split(text)
    kept = [part for part in rest if WORD.search(part) and not read_stock(fold(part))]
    if text == value and len(kept) == sum(bool(WORD.search(part)) for part in rest):
        return value
    return " ".join(" ".join([first, *kept]).split())


def _bare(value: str) -> str:
    return " ".join(WORD.findall(fold(without_remarks(value))))


@cache
def _product() -> Schema:
    return load_schema("product")
