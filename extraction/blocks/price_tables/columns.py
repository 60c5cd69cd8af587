"""What each column of a table means, if its rows are goods."""

import re
from dataclasses import dataclass
from functools import cached_property

from extraction.blocks.listings.price_tags import is_price_tag
from extraction.blocks.listings.selling import heads_no_goods
from extraction.blocks.listings.stretches import mostly
from extraction.blocks.model import PriceTable, View
from extraction.blocks.price_tables.notes import note_on_prices
from extraction.schemas import LOOSE, Schema
from extraction.values.characters import has_digit, has_letter
from extraction.values.currencies import find_currency
from extraction.visual.tables import Cell, Table
from extraction.vocabulary import fold, phrases

PRICE_TERMS = ("price", "net_price", "regular_price")
# These say that the rows are goods, and name them, in this order.
NAMING_TERMS = ("name", "mpn", "description")
# These name a row when nothing else does.
LAST_NAMING_TERMS = ("category", "material", "spec", "sku")
SAMPLE = 30
SUM = re.compile(r"[\d.,]+")


@dataclass
class Columns:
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
        name = next(filter(self._holds_names, self._free[:2]), None)
        if any(map(phrases("tables", "not_goods").search, self._labels[: (name or 0) + 1])):
            return None
        if name is None and table.rows[0].group:
            return PriceTable(table, columns, False)
        if name is None:
            name = next((columns[term] for term in LAST_NAMING_TERMS if term in columns), None)
        if name is None and self._orders_by_grade():
            columns, name = {term: one for term, one in columns.items() if one != 0}, 0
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

    def _orders_by_grade(self) -> bool:
        """Each row opens with a mark of its own, such as "M100/B7", and ends in a link."""
        marks, document = [cell.text for cell in self._cells(0)], self.view.layout.document
        are_marks = len(set(marks)) == len(marks) > 1 and all(map(has_letter, marks))
        ends = (cell.element for cell in self._cells(len(self._labels) - 1))
        return are_marks and mostly(
            document.first("a", end) or document.first("button", end) for end in ends
        )

    def _is_an_account(self) -> bool:
        """A basket or an invoice counts its rows and adds them up."""
        is_summed = any(map(phrases("tables", "total").is_all_of, self._labels[-2:]))
        return is_summed and any(map(phrases("tables", "quantity").is_all_of, self._labels))

    def _cells(self, column: int) -> list[Cell]:
        return [cell for row in self.table.rows[:SAMPLE] if (cell := row.cells[column])]

    def _holds_figures(self, column: int) -> bool:
        on_request = phrases("prices", "on_request")
        texts = (cell.text for cell in self._cells(column))
        return any(has_digit(text) or on_request.search(fold(text)) for text in texts)

    def _holds_money(self, column: int) -> bool:
        """Its cells, its header or a note above the table say so."""
        cells, prices = self._cells(column), self.view.prices
        if mostly(any(map(is_price_tag, prices.within(cell.element))) for cell in cells):
            return True
        label, folded = self.table.labels[column], self._labels[column]
        endings = tuple(phrases("tables", "price_ending").all)
        if find_currency(label, prices.conventions) or folded.endswith(endings):
            return self._holds_figures(column)
        # Under "Prices in EUR/t", the headers are free to name days or markets.
        is_known = self.schema.match(label) or phrases("tables", "quantity").search(folded)
        are_sums = column > 0 and mostly(SUM.fullmatch(cell.text) for cell in cells)
        return are_sums and not is_known and "/" in note_on_prices(self.view, self.table)

    def _holds_names(self, column: int) -> bool:
        """A link that says "Order" in every row names none."""
        cells, document = self._cells(column), self.view.layout.document
        is_one_link = len(cells) > 1 and all(
            cell.text == cells[0].text and document.first("a", cell.element) for cell in cells
        )
        return self._holds_words(column) and not is_one_link

    def _holds_words(self, column: int) -> bool:
        texts = (cell.text for cell in self._cells(column))
        wordy = sum(sum(map(str.isalpha, text)) > sum(map(str.isdigit, text)) for text in texts)
        return 2 * wordy > min(len(self.table.rows), SAMPLE)
