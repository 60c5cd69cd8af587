"""The moves of prices and of stock, of products and of their variants."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from crawler.answers.answer import Answer, begun
from crawler.answers.changes import selected_changes
from crawler.answers.selection import Location, Since, select
from crawler.batching import batches
from crawler.errors import UsageError
from crawler.store import Store
from crawler.store.models import Json
from extraction.identity import amount
from extraction.variants import option_text, paired_variants, variant_ids, variants_in

MOVING = ("changed", "back")
# A price in another currency, unit or tax basis has not moved; it is another price.
FOOTING = ("currency", "unit", "tax_included")
STOCK = ("availability", "stock_quantity")


class Move(Answer, kw_only=True):
    # The product's id, or the variant's; then `parent` is the product's.
    id: str
    parent: str | None
    site: str
    name: str | None
    # The variant's options, as "Large / Red".
    variant: str | None
    sku: str | None
    url: str | None
    at: datetime


class PriceMove(Move, kw_only=True):
    currency: str | None
    old_price: Decimal
    price: Decimal
    percent: float


class StockMove(Move, kw_only=True):
    old_availability: str | None
    availability: str | None
    old_quantity: int | None
    quantity: int | None


class Step(NamedTuple):
    """A product's or a variant's values before and after a change, and whose they are."""

    owner: dict[str, Any]
    before: Json
    after: Json
    # None if the footing of its prices changed too.
    footing: Json | None


def prices(
    store: Location = None,
    *,
    site: str | None = None,
    harvest: str | None = None,
    since: Since = None,
    min_percent: float = 0,
) -> Iterator[PriceMove]:
    """The price moves that sites made, in each job's last harvest or since a time."""
    if not 0 <= min_percent < float("inf"):
        raise UsageError(f"--min-percent takes a number from 0 up, not {min_percent}.")

    def stream() -> Iterator[PriceMove]:
        with select(store, site, harvest) as selection:
            found = selected_changes(selection, since, cause="site", kinds=MOVING)
            for move in price_moves(selection.store, found):
                if abs(move.percent) >= min_percent:
                    yield move

    return begun(stream())


def price_moves(store: Store, changes: Iterable[Json]) -> Iterator[PriceMove]:
    for owner, before, after, footing in _steps(store, changes, ("price", "variants")):
        was, now = amount(before.get("price")), amount(after.get("price"))
        if was and now is not None and was != now and footing is not None:
            yield PriceMove(
                **owner,
                currency=footing["currency"],
                old_price=Decimal(before["price"]),
                price=Decimal(after["price"]),
                percent=float(round((now - was) / was * 100, 2)),
            )


def stock_moves(store: Store, changes: Iterable[Json]) -> Iterator[StockMove]:
    for owner, before, after, _ in _steps(store, changes, (*STOCK, "variants")):
        if any(before.get(term) != after.get(term) for term in STOCK):
            yield StockMove(
                **owner,
                old_availability=before.get("availability"),
                availability=after.get("availability"),
                old_quantity=before.get("stock_quantity"),
                quantity=after.get("stock_quantity"),
            )


def _steps(store: Store, changes: Iterable[Json], terms: tuple[str, ...]) -> Iterator[Step]:
    """A change holds only the values that differ, so the record says whose they are."""
    telling = (
        change
        for change in changes
        if change["change"] in MOVING
        and not (change["before"] | change["after"]).keys().isdisjoint(terms)
    )
    for batch in batches(telling):
        stored = store.records.rows({change["_id"] for change in batch}, ["fields"])
        for change in batch:
            fields = stored.get(change["_id"], {}).get("fields", {}) | change["after"]
            yield from _steps_of(change, fields)


def _steps_of(change: Json, fields: Json) -> Iterator[Step]:
    before, after = change["before"], change["after"]
    is_other = any(
        term in before and before[term] != after.get(term, before[term]) for term in FOOTING
    )
    footing = None if is_other else {term: fields.get(term) for term in FOOTING}
    product = {
        "id": change["_id"],
        "parent": None,
        "site": change["site"],
        "name": change["title"],
        "variant": None,
        "sku": fields.get("sku"),
        "url": change["url"] or None,
        "at": datetime.fromisoformat(change["at"]),
    }
    yield Step(product, before, after, footing)
    was, now = variants_in(before), variants_in(after)
    ids = variant_ids(change["_id"], now)
    for old, new in paired_variants(was, now):
        if old is not None and new is not None:
            variant = product | {
                "id": ids[new],
                "parent": change["_id"],
                "variant": option_text(now[new]) or None,
                "sku": now[new].get("sku"),
                "url": now[new].get("url") or product["url"],
            }
            yield Step(variant, was[old], now[new], footing)
