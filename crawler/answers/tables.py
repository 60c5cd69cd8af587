"""The answers as tables for people: flat rows of typed cells, with what matters most first."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

import msgspec

from crawler.answers.answer import Answer
from crawler.answers.changes import Change, last_night, selected_changes, summary
from crawler.answers.comparison import Comparison, Disagreement
from crawler.answers.moves import PriceMove, StockMove, price_moves, stock_moves
from crawler.answers.selection import Selection, Since
from crawler.answers.status import SiteStatus, status
from crawler.export.sheets import Cells, Table
from crawler.export.text import cell_text
from crawler.store.models import Json
from extraction.identity import amount

STATUS = "site outcome finished records priced running attention"
MOVE = "site name variant sku {} at url _id"
PRICES = MOVE.format("old_price price currency percent")
STOCK = MOVE.format("old_availability availability old_quantity quantity")
CHANGES = "site change record values cause at url _id"
COMINGS = "site change name sku price currency availability at url _id"
COMPARISON = (
    "sku name variant price currency lowest rank site offer offer_sku offer_price previous_price "
    "offer_currency availability confidence reason note offer_url _id offer_id"
)
DISAGREEMENTS = "name term ours theirs site url _id other_id"


def status_table(rows: Iterable[SiteStatus]) -> Table:
    cells = (_cells(row) | {"attention": "\n".join(row.attention)} for row in rows)
    return _table("status", STATUS, cells)


def prices_table(moves: Iterable[PriceMove]) -> Table:
    return _table("price moves", PRICES, map(_cells, moves))


def stock_table(moves: Iterable[StockMove]) -> Table:
    return _table("stock moves", STOCK, map(_cells, moves))


def changes_table(changes: Iterable[Change]) -> Table:
    def cells(one: Change) -> Cells:
        values = summary(one.change, one.before, one.after)
        return _cells(one) | {"record": one.title, "values": values}

    return _table("changes", CHANGES, map(cells, changes))


def comparison_table(rows: Iterable[Comparison]) -> Table:
    """A row an offer, so that it can be filtered; a product without offers has one too."""

    def cells() -> Iterator[Cells]:
        for row in rows:
            if not row.offers:
                yield _cells(row)
            for offer in row.offers:
                own = _cells(offer)
                renamed = {
                    f"offer_{name}": own.pop(name) for name in ("sku", "price", "currency", "url")
                }
                name = " ".join(filter(None, (own.pop("name"), own.pop("variant"))))
                yield _cells(row) | renamed | {"offer": name, "offer_id": own.pop("_id")} | own

    return _table("comparison", COMPARISON, cells())


def disagreements_table(rows: Iterable[Disagreement]) -> Table:
    def cells(one: Disagreement) -> Cells:
        return _cells(one) | {"ours": cell_text(one.ours), "theirs": cell_text(one.theirs)}

    return _table("disagreements", DISAGREEMENTS, map(cells, rows))


def morning_tables(selection: Selection, since: Since) -> list[Table]:
    """The status, and all that sites changed in their last night or since a time."""
    store = selection.store

    def news(*kinds: str) -> Iterator[Json]:
        if since is not None or selection.harvest:
            yield from selected_changes(selection, since, cause="site", kinds=kinds)
            return
        for harvest in last_night(store, selection.site):
            yield from store.changes.find(harvest=harvest.id, cause="site", kinds=kinds)

    return [
        status_table(status(store, site=selection.site)),
        prices_table(price_moves(store, news("changed", "back"))),
        stock_table(stock_moves(store, news("changed", "back"))),
        _table("new products", COMINGS, map(_coming_or_going, news("new", "back"))),
        _table("gone products", COMINGS, map(_coming_or_going, news("gone"))),
    ]


def _coming_or_going(found: Json) -> Cells:
    change = msgspec.convert(found, Change)
    values = change.after or change.before or {}
    price = Decimal(values["price"]) if amount(values.get("price")) is not None else None
    shown = {term: values.get(term) for term in ("sku", "currency", "availability")}
    return _cells(change) | shown | {"name": change.title, "price": price}


def _cells(answer: Answer) -> Json:
    cells = msgspec.structs.asdict(answer)
    return cells | {"_id": cells.get("id")}


def _table(name: str, columns: str, rows: Iterable[Cells]) -> Table:
    names: Sequence[str] = columns.split()
    return Table(name, rows, lambda _: names)
