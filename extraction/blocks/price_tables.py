"""Price tables: the data tables whose rows are goods, and what each of their columns means."""

import re
from dataclasses import dataclass
from functools import cached_property

from extraction.blocks.listings.asides import illustrates_an_article
from extraction.blocks.listings.groups import mostly
from extraction.blocks.listings.selling import heads_no_goods
from extraction.blocks.listings.tags import is_price_tag
from extraction.blocks.model import PriceTable, View
from extraction.blocks.regions import Region
from extraction.blocks.stacked_cards import find_stacked_cards
from extraction.schemas import LOOSE, Schema
from extraction.values.currencies import find_currency
from extraction.visual.areas import Line
from extraction.visual.tables import Cell, Row, Table
from extraction.vocabulary import fold, phrases

PRICE_TERMS = ("price", "net_price", "regular_price")
# These say that the rows are goods, and name them, in this order.
NAMING_TERMS = ("name", "mpn", "description")
# These name a row when nothing else does.
LAST_NAMING_TERMS = ("category", "material", "spec", "sku")
SAMPLE = 30
SUM = re.compile(r"[\d.,]+")
NOTE_LINES, MAX_NOTE_LENGTH = 3, 80


def find_price_tables(view: View, schema: Schema) -> list[PriceTable]:
    """Those of the page's own tables that name goods and price them, either way up."""
    found = []
    for table in view.tables:
        if not table.rows or not _is_own(view, table):
            continue
        priced = _Columns(_unfolded(table), view, schema).as_price_table()
        if priced is None and _is_priced_across(table, schema):
            priced = _Columns(table.turned(), view, schema).as_price_table()
        if priced:
            found.append(priced)
    found = found or [one for one in find_stacked_cards(view) if _is_own(view, one.table)]
    rows = sum(len(one.table.rows) for one in found)
    return (
        [] if found and illustrates_an_article(view.layout, found[0].table.element, rows) else found
    )


def note_on_prices(view: View, table: Table) -> str:
    """A caption or a line just above the table that names a currency: "Prices in EUR per ton"."""
    layout = view.layout
    header = next((cell.element for stack in table.headers for cell in stack), table.element)
    place = layout.lines_in(header)[0].index
    for line in reversed(layout.lines[max(0, place - NOTE_LINES) : place]):
        is_remark = len(line.text) <= MAX_NOTE_LENGTH and not view.prices.among(line.runs)
        if is_remark and _names_a_currency(view, line):
            return line.text
    return ""


def _names_a_currency(view: View, line: Line) -> bool:
    is_own = not line.hidden and view.regions.is_content(line.element) and not line.runs[0].link
    about = phrases("tables", "price_note").search(line.folded)
    return bool(is_own and about and find_currency(line.text, view.prices.conventions))


def _is_own(view: View, table: Table) -> bool:
    is_own = view.regions.of(table.element) in (Region.CONTENT, Region.FEATURED)
    return is_own and not view.layout.style(table.element).hidden


@dataclass
class _Columns:
    table: Table
    view: View
    schema: Schema

    def as_price_table(self) -> PriceTable | None:
        table = self.table
        if not table.has_headers or (table.transposed and len(table.rows) < 2):
            return None
        columns = self._with_a_price()
        if columns is None or self._is_an_account() or heads_no_goods(table):
            return None
        named = [columns[term] for term in NAMING_TERMS if term in columns]
        if named:
            # "Item" may head a running number or a code, beside the description that names it.
            wordy = [column for column in named if self._holds_words(column)]
            is_coded = "description" in columns and columns["description"] in wordy
            return PriceTable(table, columns | {"name": wordy[0] if is_coded else named[0]}, True)
        name = next(filter(self._holds_words, self._free[:2]), None)
        if any(map(phrases("tables", "not_goods").search, self._labels[: (name or 0) + 1])):
            return None
        if name is None and table.rows[0].group:
            return PriceTable(table, columns, False)
        if name is None:
            name = next((columns[term] for term in LAST_NAMING_TERMS if term in columns), None)
        return None if name is None else PriceTable(table, columns | {"name": name}, False)

    @cached_property
    def _labels(self) -> list[str]:
        return [fold(label) for label in self.table.labels]

    @cached_property
    def _terms(self) -> dict[str, int]:
        """The column for each term: the one whose header is closest to it, or else the first."""
        matches = [
            (-match.closeness, column, match.meaning.name)
            for column, label in enumerate(self.table.labels)
            if (match := self.schema.match(label)) and match.closeness >= LOOSE
        ]
        return {term: column for _, column, term in sorted(matches, reverse=True)}

    @cached_property
    def _free(self) -> list[int]:
        return [column for column in range(len(self._labels)) if column not in self._terms.values()]

    def _with_a_price(self) -> dict[str, int] | None:
        """Beside a column that is called the goods, money is their price whatever it is called."""
        terms = self._terms
        is_priced = any(self._holds_figures(terms[term]) for term in PRICE_TERMS if term in terms)
        if terms.keys() & {"name", "mpn", "sku"} and not terms.keys() & {"price", "net_price"}:
            money = next(filter(self._holds_money, self._free), None)
            other = phrases("tables", "other_money")
            if money is not None and not other.search(self._labels[money]):
                return terms | {"price": money}
        return terms if is_priced else None

    def _is_an_account(self) -> bool:
        """A basket or an invoice counts its rows and adds them up."""
        is_summed = any(map(phrases("tables", "total").is_all_of, self._labels[-2:]))
        return is_summed and any(map(phrases("tables", "quantity").is_all_of, self._labels))

    def _cells(self, column: int) -> list[Cell]:
        return [cell for row in self.table.rows[:SAMPLE] if (cell := row.cells[column])]

    def _holds_figures(self, column: int) -> bool:
        on_request = phrases("prices", "on_request")
        texts = (cell.text for cell in self._cells(column))
        return any(any(map(str.isdigit, text)) or on_request.search(fold(text)) for text in texts)

    def _holds_money(self, column: int) -> bool:
        cells = self._cells(column)
        priced = sum(
            any(map(is_price_tag, self.view.prices.within(cell.element))) for cell in cells
        )
        named = find_currency(self.table.labels[column], self.view.prices.conventions)
        is_called_so = self._labels[column].endswith(tuple(phrases("tables", "price_ending").all))
        if 2 * priced > len(cells) or ((named or is_called_so) and self._holds_figures(column)):
            return True
        # Under "Prices in EUR/t", the headers are free to name days or markets.
        are_sums = mostly(SUM.fullmatch(cell.text) for cell in cells)
        is_count = phrases("tables", "quantity").search(self._labels[column])
        return (
            column > 0
            and are_sums
            and not is_count
            and "/" in note_on_prices(self.view, self.table)
        )

    def _holds_words(self, column: int) -> bool:
        texts = (cell.text for cell in self._cells(column))
        wordy = sum(sum(map(str.isalpha, text)) > sum(map(str.isdigit, text)) for text in texts)
        return 2 * wordy > min(len(self.table.rows), SAMPLE)


def _unfolded(table: Table) -> Table:
    """To save room, a narrow list is set in two or three panels with the same headers."""
    labels = table.labels
    width = labels.index(labels[0], 1) if labels[0] and labels[0] in labels[1:] else 0
    if width < 2 or labels != labels[:width] * (len(labels) // width):
        return table
    rows = [
        Row(row.cells[start : start + width], row.title, None, row.sums_up)
        for row in table.rows
        for start in range(0, len(labels), width)
    ]
    return Table(table.element, table.headers[:width], rows)


def _is_priced_across(table: Table, schema: Schema) -> bool:
    """Goods that are compared side by side have a row called "Price"."""
    if table.transposed or len(table.headers) < 3:
        return False
    firsts = (row.cells[0] for row in table.rows[:SAMPLE])
    terms = (schema.term_for(cell.text) for cell in firsts if cell)
    return any(term and term.name == "price" for term in terms)
