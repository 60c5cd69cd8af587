"""Price tables: the data tables whose rows are goods, and what each of their columns means."""

from dataclasses import dataclass

from extraction.blocks.listings.tags import is_price_tag
from extraction.blocks.model import PriceTable
from extraction.blocks.prices import Prices
from extraction.blocks.regions import Region, Regions
from extraction.schemas import LOOSE, Schema, load_schema
from extraction.values.currencies import find_currency
from extraction.visual.tables import Cell, Table
from extraction.vocabulary import fold, phrases

PRICE_TERMS = ("price", "net_price", "regular_price")
# Where no column is called the name, these name a row, in this order.
NAMING_TERMS = ("name", "mpn", "description")
LAST_NAMING_TERMS = ("category", "material", "spec", "sku")
SAMPLE = 30


def find_price_tables(tables: list[Table], prices: Prices, regions: Regions) -> list[PriceTable]:
    """Those of the page's own tables that name goods and price them, either way up."""
    found = []
    for table in tables:
        if (
            table.rows
            and regions.of(table.element) in (Region.CONTENT, Region.FEATURED)
            and not prices.layout.style(table.element).hidden
        ):
            reading = _as_price_table(table, prices) if table.has_headers else None
            if reading is None and _is_priced_across(table):
                reading = _as_price_table(table.turned(), prices)
            if reading:
                found.append(reading)
    return found


def match_columns(table: Table, schema: Schema) -> dict[str, int]:
    """The column for each term: the one whose header is closest to it, or else the first."""
    matches = [
        (-match.closeness, column, match.meaning.name)
        for column, label in enumerate(table.labels)
        if (match := schema.match(label)) and match.closeness >= LOOSE
    ]
    return {term: column for _, column, term in sorted(matches, reverse=True)}


@dataclass
class _Columns:
    table: Table
    prices: Prices

    def cells(self, column: int) -> list[Cell]:
        return [cell for row in self.table.rows[:SAMPLE] if (cell := row.cells[column])]

    def holds_figures(self, column: int) -> bool:
        on_request = phrases("prices", "on_request")
        return any(
            any(map(str.isdigit, cell.text)) or on_request.search(fold(cell.text))
            for cell in self.cells(column)
        )

    def holds_money(self, column: int) -> bool:
        cells = self.cells(column)
        priced = sum(any(map(is_price_tag, self.prices.within(cell.element))) for cell in cells)
        named = find_currency(self.table.labels[column], self.prices.conventions)
        return 2 * priced > len(cells) or (named is not None and self.holds_figures(column))

    def holds_words(self, column: int) -> bool:
        cells = self.cells(column)
        wordy = sum(
            sum(map(str.isalpha, cell.text)) > sum(map(str.isdigit, cell.text)) for cell in cells
        )
        return 2 * wordy > min(len(self.table.rows), SAMPLE)


def _as_price_table(table: Table, prices: Prices) -> PriceTable | None:
    terms = match_columns(table, load_schema("product"))
    columns = _Columns(table, prices)
    labels = [fold(label) for label in table.labels]
    if _is_an_account(labels):
        return None
    is_called_price = any(
        columns.holds_figures(terms[term]) for term in PRICE_TERMS if term in terms
    )
    is_called_name = any(term in terms for term in ("name", "mpn", "sku"))
    free = [column for column in range(len(labels)) if column not in terms.values()]
    if is_called_name and "price" not in terms and "net_price" not in terms:
        money = next((column for column in free if columns.holds_money(column)), None)
        if money is not None and (is_called_price or not _is_no_price(labels[money])):
            terms["price"], is_called_price = money, True
    if not is_called_price or (table.transposed and len(table.rows) < 2):
        return None
    name = next((terms[term] for term in NAMING_TERMS if term in terms), None)
    names_goods = name is not None
    if name is None:
        name = next((column for column in free[:2] if columns.holds_words(column)), None)
        if any(phrases("tables", "not_goods").search(label) for label in labels[: (name or 0) + 1]):
            return None
    if name is None and not table.rows[0].group:
        name = next((terms[term] for term in LAST_NAMING_TERMS if term in terms), None)
        if name is None:
            return None
    return PriceTable(table, terms if name is None else terms | {"name": name}, names_goods)


def _is_an_account(labels: list[str]) -> bool:
    """A basket or an invoice adds its rows up."""
    return any(phrases("tables", "total").is_all_of(label) for label in labels[-2:]) and any(
        phrases("tables", "quantity").is_all_of(label) for label in labels
    )


def _is_no_price(label: str) -> bool:
    """Money under a word of its own, such as "Revenue", is not what the thing costs."""
    return phrases("tables", "other_money").search(label) is not None


def _is_priced_across(table: Table) -> bool:
    """Goods that are compared side by side have a row called "Price"."""
    if table.transposed or len(table.headers) < 3:
        return False
    schema = load_schema("product")
    firsts = (row.cells[0] for row in table.rows[:SAMPLE])
    terms = (schema.term_for(cell.text) for cell in firsts if cell)
    return any(term and term.name == "price" for term in terms)
