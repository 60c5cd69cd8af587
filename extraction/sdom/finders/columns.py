"""What a row of goods says by its columns, beyond what their headers name."""

import re
from collections.abc import Iterator

from extraction.blocks.prices import Role
from extraction.sdom.candidate import Candidate, key_of
from extraction.sdom.finders.values import in_text
from extraction.sdom.scope import Scope
from extraction.values.money import format_amount, parse_money
from extraction.visual.tables import Cell

# A header such as "10+" or "50-99 pcs" heads the price from that quantity on.
TIER = re.compile(r"(?:^|[ /(≥>])(\d{1,6}) ?(?:\+|[-–~] ?\d|pcs|件|起)|[≥>] ?(\d{1,6})\b")
# With no other price shown, one pays the net or the list price.
PRICE_COLUMNS = ("price", "net_price", "regular_price")


def find_in_columns(scope: Scope, note: str) -> Iterator[Candidate]:
    """`note` is what the page says of the table's prices, such as their currency."""
    goods, row = scope.goods, scope.row
    assert goods is not None and row is not None
    columns, labels = goods.columns, goods.table.labels
    named = row.cells[columns["name"]] if "name" in columns else row.title
    if named and scope.page.size(named.element) <= 1:
        yield from _read(
            scope, "name", named, named.text, "name" in columns and labels[columns["name"]]
        )
    if row.title and "name" in columns:
        yield from _read(scope, "category", row.title, row.group or "", False)
    column = next(columns[term] for term in PRICE_COLUMNS if term in columns)
    if cell := row.cells[column]:
        remarks = (row.cells[columns[term]] for term in ("currency", "unit") if term in columns)
        note = " ".join([*(one.text for one in remarks if one), note])
        yield from _prices(scope, cell, labels[column], note)
    yield from _tiers(scope, labels, row.cells)


def _read(
    scope: Scope, term: str, cell: Cell, text: str, label: str | bool, note: str = ""
) -> Iterator[Candidate]:
    header = label if isinstance(label, str) else ""
    if found := in_text(scope, scope.schema.terms[term], text, cell.element, f"{header} {note}"):
        found.label, found.features = header or None, {"told_by_the_table": 1}
        yield found


def _prices(scope: Scope, cell: Cell, label: str, note: str) -> Iterator[Candidate]:
    """A cell may show the former price beside the one that holds."""
    sums = [price for price in scope.page.view.prices.within(cell.element) if not price.hidden]
    former = next((price for price in sums if price.role is Role.FORMER), None)
    asked = next((price for price in sums if price.is_asked), None)
    for price in _read(
        scope, "price", cell, asked.text if former and asked else cell.text, label, note
    ):
        yield price
        if "unit" in price.extras:
            # The column may say "CNY/ton", of which the price has taken the currency.
            unit = Candidate("unit", price.extras["unit"], price.text, price.element)
            unit.features = {"told_by_the_table": 1}
            yield unit
        for one in _read(scope, "regular_price", cell, former.text, label) if former else ():
            one.basis = ("price", key_of(price.value))
            yield one


def _tiers(scope: Scope, labels: list[str], cells: list[Cell | None]) -> Iterator[Candidate]:
    headed = [
        (tier, cell) for tier, cell in zip(map(TIER.search, labels), cells, strict=True) if tier
    ]
    tiers, first = [], None
    for tier, cell in headed if len(headed) > 1 else ():
        if cell and (money := parse_money(cell.text, scope.page.reader.conventions)):
            tiers.append(
                {"min_quantity": int(tier[1] or tier[2]), "price": format_amount(money.amount)}
            )
            first = first or cell
    if first:
        yield Candidate("price_tiers", tiers, first.text, first.element, {"told_by_the_table": 1})
