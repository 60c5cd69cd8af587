"""One site's products beside the other sites' offers of the same things."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from crawler.answers.answer import Answer
from crawler.answers.moves import MOVING, price_moves
from crawler.answers.selection import Location, check_site, select
from crawler.batching import batches
from crawler.errors import UsageError
from crawler.store import Store
from crawler.store.models import Json
from extraction.identity import amount
from extraction.matching import Match, Product, footing_of, match
from extraction.variants import option_text, variant_fields, variant_ids, variants_in

CONFIRMED = "confirmed by you"


class Offer(Answer, kw_only=True):
    id: str
    site: str
    sku: str | None
    name: str | None
    variant: str | None
    url: str | None
    price: Decimal | None
    previous_price: Decimal | None
    currency: str | None
    availability: str | None
    confidence: float
    reason: str
    # Why its price is on another footing than ours, and so is not ranked.
    note: str | None


class Comparison(Answer, kw_only=True):
    id: str
    sku: str | None
    name: str | None
    variant: str | None
    url: str | None
    price: Decimal | None
    currency: str | None
    # The lowest of the offers that are on our footing, and our place among them from 1.
    lowest: Decimal | None
    lowest_site: str | None
    rank: int | None
    # How many prices that is among, ours included.
    ranked: int
    note: str | None
    offers: list[Offer]


class Disagreement(Answer, kw_only=True):
    # None on the side that lacks the product; `term` is then "record".
    id: str | None
    other_id: str | None
    site: str
    name: str | None
    url: str | None
    term: str
    ours: Any
    theirs: Any


def compare(
    store: Location = None, *, site: str, against: Sequence[str] = (), variants: bool = False
) -> list[Comparison]:
    """A row for each product of `site`, with the offers of all other sites or of those named.

    With `variants`, a product that has any gives a row for each of them instead.
    """
    with select(store, site) as selection:
        others = _other_sites(selection.store, site, against)
        with selection.store.publications.steady([site, *others]):
            ours = {one.id: one for one in _products(selection.store, site, not variants, variants)}
            offers = defaultdict(list)
            for other in others:
                found = list(_matched(selection.store, site, ours, other))
                previous = _previous_prices(selection.store, [theirs for _, theirs in found])
                for one, theirs in found:
                    offers[one.ours].append(_offer(other, one, ours[one.ours], theirs, previous))
    rows = [_comparison(product, offers[key]) for key, product in ours.items()]
    return sorted(rows, key=lambda row: ((row.name or "").casefold(), row.sku or "", row.id))


def disagreements(
    store: Location = None, *, site: str, against: Sequence[str] = ()
) -> list[Disagreement]:
    """Where two readings of one shop differ: in a value that both have, or in having a product."""
    rows: list[Disagreement] = []
    with select(store, site) as selection:
        ours = {one.id: one for one in _products(selection.store, site, True, False)}
        for other in _other_sites(selection.store, site, against):
            found = list(_matched(selection.store, site, ours, other))
            for one, theirs in found:
                rows += _differing_values(other, ours[one.ours], theirs)
            matched = {one.ours for one, _ in found} | {theirs.family for _, theirs in found}
            for key, product in ours.items():
                if key not in matched:
                    rows.append(_disagreement(other, product, None, "record", "listed", None))
            for product in _products(selection.store, other, True, False):
                if product.id not in matched:
                    rows.append(_disagreement(other, None, product, "record", None, "listed"))
    return rows


def judge(store: Location, ours: str, theirs: str, same: bool | None) -> None:
    """Confirm or reject a match for good, by the products' ids; None takes that back."""
    with select(store) as selection:
        sites = {key: _site_of(selection.store, key) for key in (ours, theirs)}
        if len(set(sites.values())) == 1:
            raise UsageError(
                f"{ours} and {theirs} are both of {sites[ours]}: a match needs two sites."
            )
        if same is None:
            selection.store.verdicts.withdraw(ours, theirs)
        else:
            selection.store.verdicts.give(sites, same)


def _site_of(store: Store, key: str) -> str:
    if record := store.records.get(key):
        return str(record["site"])
    for site in store.harvests.sites():
        if any(variant.id == key for variant in _products(store, site, False, True)):
            return site
    raise UsageError(f"The store has no product {key!r}; `logicaldoc compare` shows the ids.")


def _other_sites(store: Store, site: str, against: Sequence[str]) -> list[str]:
    against = [against] if isinstance(against, str) else against
    for other in against:
        check_site(store, other)
    return [one for one in dict.fromkeys(against or store.harvests.sites()) if one != site]


def _products(store: Store, site: str, whole: bool, variants: bool) -> Iterator[Product]:
    for row in store.records.active(site, ["url", "schema", "fields"]):
        if row["schema"] != "person":
            yield from _family(row, whole, variants)


def _family(row: Json, whole: bool, variants: bool) -> Iterator[Product]:
    """A product without variants is always given."""
    key, fields = row["_id"], row["fields"]
    parts = variants_in(fields) if variants else []
    if fields and (whole or not parts):
        yield Product(key, fields, key, row["url"])
    if parts:
        for part, own in zip(variant_ids(key, parts), variant_fields(fields), strict=True):
            yield Product(part, own, key, row["url"])


def _matched(
    store: Store, site: str, ours: dict[str, Product], other: str
) -> Iterator[tuple[Match, Product]]:
    """Each match with their product, which is read again so that no catalogue stays in memory."""
    verdicts = store.verdicts.between(site, other)
    families = {}

    def theirs() -> Iterator[Product]:
        for product in _products(store, other, True, True):
            families[product.id] = product.family
            yield product

    found = match(ours.values(), theirs(), {pair for pair, same in verdicts.items() if not same})
    confirmed = [
        Match(a, b, 1.0, CONFIRMED)
        for (a, b), same in verdicts.items()
        if same and a in ours and b in families
    ]
    settled = {one.ours for one in confirmed}
    for batch in batches([*confirmed, *(one for one in found if one.ours not in settled)]):
        rows = store.records.rows({families[one.theirs] for one in batch}, ["url", "fields"])
        products = {one.id: one for row in rows.values() for one in _family(row, True, True)}
        yield from ((one, products[one.theirs]) for one in batch if one.theirs in products)


def _previous_prices(store: Store, products: Iterable[Product]) -> dict[str, Decimal]:
    previous: dict[str, Decimal] = {}
    for ids in batches({product.family for product in products}):
        changes = store.changes.find(records=ids, cause="site", kinds=MOVING)
        previous |= {move.id: move.old_price for move in price_moves(store, changes)}
    return previous


def _offer(
    site: str, found: Match, ours: Product, theirs: Product, previous: dict[str, Decimal]
) -> Offer:
    differences = footing_of(ours.fields).differences(footing_of(theirs.fields))
    return Offer(
        **_shown(theirs),
        site=site,
        previous_price=previous.get(theirs.id),
        availability=theirs.fields.get("availability"),
        confidence=found.confidence,
        reason=found.reason,
        note="; ".join(differences) or None,
    )


def _comparison(product: Product, offers: list[Offer]) -> Comparison:
    shown = _shown(product)
    if not shown["currency"] and len({offer.currency for offer in offers} - {None}) > 1:
        for offer in offers:
            offer.note = offer.note or f"in {offer.currency}, and our currency is not stated"
    offers.sort(key=lambda one: (bool(one.note), one.price is None, one.price or 0, one.site))
    ranked = [(one.price, one.site) for one in offers if one.price is not None and not one.note]
    lowest, lowest_site = ranked[0] if ranked else (None, None)
    has_rank = bool(ranked) and shown["price"] is not None
    notes = [f"{offer.site} is not ranked: {offer.note}" for offer in offers if offer.note]
    return Comparison(
        **shown,
        lowest=lowest,
        lowest_site=lowest_site,
        rank=1 + sum(price < shown["price"] for price, _ in ranked) if has_rank else None,
        ranked=len(ranked) + 1 if has_rank else 0,
        note=". ".join(notes) or None,
        offers=offers,
    )


def _shown(product: Product) -> dict[str, Any]:
    fields = product.fields
    return {
        "id": product.id,
        "sku": fields.get("sku"),
        "name": fields.get("name"),
        "variant": option_text(fields) or None,
        "url": fields.get("url") or product.page or None,
        "price": Decimal(fields["price"]) if amount(fields.get("price")) is not None else None,
        "currency": fields.get("currency"),
    }


def _differing_values(site: str, ours: Product, theirs: Product) -> Iterator[Disagreement]:
    def plain(value: object) -> object:
        return " ".join(str(value).casefold().split())

    for term, value in sorted(ours.fields.items()):
        other = theirs.fields.get(term)
        is_same_sum = (
            "price" in term and amount(value) is not None and amount(value) == amount(other)
        )
        if term != "url" and not is_same_sum and plain(value) != plain(other):
            yield _disagreement(site, ours, theirs, term, value, other)


def _disagreement(
    site: str, ours: Product | None, theirs: Product | None, term: str, *values: object
) -> Disagreement:
    shown = [_shown(product) for product in (ours, theirs) if product]
    return Disagreement(
        id=ours.id if ours else None,
        other_id=theirs.id if theirs else None,
        site=site,
        name=shown[0]["name"],
        url=shown[-1]["url"],
        term=term,
        ours=values[0],
        theirs=values[1],
    )
