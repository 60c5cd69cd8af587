"""Finds a catalogue's header, and says which column holds which term."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from openpyxl.utils import get_column_letter

from crawler.errors import UsageError
from crawler.spreadsheets import Row, Worksheet
from extraction.schemas import CLOSE, Schema
from extraction.schemas.labels import EXACT, label_key
from extraction.vocabulary import fold, topic

HEADER_WITHIN = 30
NAMING = ("name", "sku", "gtin", "mpn")
# To take the wrong one of two columns for these would spoil every comparison.
VITAL = ("name", "sku", "price")
NOT_IN_A_CELL = ("categories", "images", "price_tiers", "variants")
# A header that is the term's own name, as in our exports, outweighs a synonym.
OWN_NAME = 2.0


@dataclass(frozen=True, slots=True)
class Header:
    sheet: Worksheet
    row: Row
    # Each term's column, counted from 0.
    terms: dict[str, int]

    def label(self, column: int) -> str:
        return self.row.cell(column).text

    def describe(self, column: int) -> str:
        return _describe(self.row, column)


def find_header(
    sheets: Sequence[Worksheet], schema: Schema, chosen: Mapping[str, str], sheet_name: str | None
) -> Header:
    """`chosen` gives a term's column by its header or letter, or "" for none."""
    if unknown := chosen.keys() - (usable := schema.terms.keys() - NOT_IN_A_CELL):
        listed = ", ".join(term for term in schema.terms if term in usable)
        raise UsageError(f"There is no term {min(unknown)!r} to import; there are {listed}.")
    sheet, row = _only_catalogue(_named(sheets, sheet_name), schema, chosen)
    terms = {term: _chosen_column(sheet, row, name) for term, name in chosen.items() if name}
    claims = _claims(row, schema)
    for term, columns in claims.items():
        free = {column: fit for column, fit in columns.items() if column not in terms.values()}
        if term not in chosen and free:
            terms[term] = _best_column(sheet, row, term, free)
    # A list without a column of names has them under "Description".
    if "name" not in terms and "name" not in chosen and "description" in terms.keys() - chosen:
        terms["name"] = terms.pop("description")
    if terms.keys().isdisjoint(NAMING):
        raise UsageError(
            f"{sheet.where(row)}: no column is known to hold a name or a code, among "
            f"{_listed(row)}. Name one, as in --column name=A."
        )
    return Header(sheet, row, dict(sorted(terms.items(), key=lambda item: item[1])))


def _named(sheets: Sequence[Worksheet], name: str | None) -> Sequence[Worksheet]:
    found = [one for one in sheets if name is None or fold(one.name or "") == fold(name)]
    if not found:
        names = ", ".join(repr(one.name) for one in sheets if one.name) or "none"
        raise UsageError(f"{sheets[0].file} has no sheet {name!r}; it has {names}.")
    return found


def _only_catalogue(
    sheets: Sequence[Worksheet], schema: Schema, chosen: Mapping[str, str]
) -> tuple[Worksheet, Row]:
    named = {fold(name) for name in chosen.values()}

    def likeness(row: Row) -> tuple[int, bool]:
        """How many terms it names; failing that, a title is told by its single cell."""
        given = sum(fold(cell.text) in named for cell in row.cells if cell.text)
        terms = [term for term, fits in _claims(row, schema).items() if max(fits.values()) >= CLOSE]
        return len(terms) + given, sum(bool(cell.text) for cell in row.cells) > 1

    headers = [(sheet, max(sheet.rows[:HEADER_WITHIN], key=likeness)) for sheet in sheets]
    catalogues = [(sheet, row) for sheet, row in headers if likeness(row)[0] > 1]
    if len(catalogues) > 1:
        names = ", ".join(repr(sheet.name) for sheet, _ in catalogues)
        raise UsageError(f"{sheets[0].file} has products in {names}: choose one with --sheet.")
    return max(headers, key=lambda header: likeness(header[1]))


def _claims(row: Row, schema: Schema) -> dict[str, dict[int, float]]:
    """For each term, the columns that may hold it, and how well their headers fit."""
    own_names = {label_key(term): term for term in schema.terms}
    export_names = {
        label_key(fold(name)): term
        for term, names in topic("catalogues")["headers"].items()
        for name in names
    }
    claims: dict[str, dict[int, float]] = defaultdict(dict)
    for column, cell in enumerate(row.cells):
        key = label_key(fold(cell.text))
        if key in own_names:
            claims[own_names[key]][column] = OWN_NAME
        elif key in export_names:
            claims[export_names[key]][column] = CLOSE
        else:
            found = schema.match(cell.text.replace("_", " "))
            # "Our price today" will do for a price, but "Photo credit" is no image.
            if found and (found.closeness >= CLOSE or found.meaning.name in VITAL):
                claims[found.meaning.name][column] = found.closeness
    return {term: columns for term, columns in claims.items() if term not in NOT_IN_A_CELL}


def _best_column(sheet: Worksheet, header: Row, term: str, fits: Mapping[int, float]) -> int:
    best = max(fits.values())
    # "Price (EUR)" is as good as "Cost".
    least = best if best > EXACT or best <= CLOSE else CLOSE + 0.01
    first, *rivals = sorted((one for one in fits if fits[one] >= least), key=lambda one: -fits[one])
    rows = [row for row in sheet.rows if row.number > header.number]
    for rival in rivals if term in VITAL else ():
        if any(row.cell(rival).text not in ("", row.cell(first).text) for row in rows):
            raise UsageError(
                f"{sheet.where(header)}: both {_describe(header, first)} and "
                f"{_describe(header, rival)} may hold the {term}. Choose one, as in "
                f"--column {term}={get_column_letter(first + 1)}."
            )
    return first


def _chosen_column(sheet: Worksheet, header: Row, name: str) -> int:
    columns = range(max(len(row.cells) for row in sheet.rows))
    found = [column for column in columns if fold(header.cell(column).text) == fold(name)]
    found = found or [one for one in columns if get_column_letter(one + 1) == name.upper()]
    if len(found) != 1:
        fault = "more than one column" if found else "no column"
        raise UsageError(f"{sheet.where(header)} has {fault} {name!r}; it has {_listed(header)}.")
    return found[0]


def _describe(header: Row, column: int) -> str:
    return f"{header.cell(column).text!r} (column {get_column_letter(column + 1)})"


def _listed(header: Row) -> str:
    return ", ".join(repr(cell.text) for cell in header.cells if cell.text)
