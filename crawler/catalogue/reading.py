"""A catalogue's rows as product records."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from crawler.catalogue.cells import CODES, Fields, Unreadable, decimal_mark, read_cell
from crawler.catalogue.columns import NAMING, Header, find_header
from crawler.errors import UsageError
from crawler.spreadsheets import Row, Worksheet
from extraction.errors import ExtractionError
from extraction.identity import PRODUCT_TRAITS
from extraction.records import Attribute, Record
from extraction.schemas import load_schema
from extraction.sdom.finders.product_values import MONEY_TERMS
from extraction.values.context import Conventions, Options, infer_conventions
from extraction.vocabulary import fold, phrases

ROWS_NAMED = 5
EXAMPLE_LENGTH = 40


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """What the user says of a file, overruling what would be inferred."""

    # A term's column, by its header or letter; "" for none.
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    locale: str | None = None
    currency: str | None = None


@dataclass(frozen=True, slots=True)
class Catalogue:
    header: Header
    records: list[Record]
    # Sentences on what was passed over.
    notes: list[str]

    def account(self) -> list[str]:
        """Lines that say how the file was understood."""
        header, first = self.header, self.records[0].fields
        lines = [f"{header.sheet.where(header.row)} is the header. Columns taken:"]
        for term, column in header.terms.items():
            example = f", as in {str(first[term])[:EXAMPLE_LENGTH]!r}" if term in first else ""
            lines.append(f"  {term}: {header.describe(column)}{example}")
        labels = dict.fromkeys(one.name for record in self.records for one in record.attributes)
        if labels:
            lines.append(f"Kept as attributes: {', '.join(map(repr, labels))}.")
        return lines + self.notes


def column_choice(given: str) -> tuple[str, str]:
    term, is_pair, column = given.partition("=")
    if not is_pair:
        raise UsageError(f'--column takes TERM=HEADER, as in price="Net price", not {given!r}.')
    return term.strip().lower(), column.strip()


def read_catalogue(sheets: Sequence[Worksheet], choices: Choices) -> Catalogue:
    """Raises `UsageError` with the row and the cause for anything that could be misread."""
    header = find_header(sheets, load_schema("product"), choices.columns, choices.sheet)
    rows = [row for row in header.sheet.rows if row.number > header.row.number]
    conventions = _conventions(header, rows, choices)
    passed: dict[str, list[int]] = defaultdict(list)
    seen: dict[str, tuple[Row, Record]] = {}
    for row in rows:
        _check_width(header, row)
        if kind := _other_than_a_product(header, row):
            passed[f"Skipped {kind}"].append(row.number)
            continue
        record, unread = _record(header, row, conventions)
        for term in unread:
            passed[f"Kept as an attribute, since it is no {term},"].append(row.number)
        marks = json.dumps([record.fields.get(term) for term in (*NAMING, *PRODUCT_TRAITS, "url")])
        first, twin = seen.setdefault(marks, (row, record))
        if twin.fields.get("price") != record.fields.get("price"):
            raise UsageError(
                f"{header.sheet.where(row)} has the same product as row {first.number}, at "
                "another price: remove one, or tell them apart by a code or a name."
            )
        if twin is not record:
            passed["Skipped a product that is listed twice"].append(row.number)
    records = [record for _, record in seen.values()]
    if not records:
        raise UsageError(f"{header.sheet.where()} has no products under its header.")
    notes = [f"{what} in {_rows(numbers)}." for what, numbers in passed.items()]
    return Catalogue(header, records, notes + _gaps(records))


def _conventions(header: Header, rows: list[Row], choices: Choices) -> Conventions:
    try:
        given = infer_conventions(None, None, "", Options(choices.locale, choices.currency))
    except ExtractionError as error:
        raise UsageError(str(error)) from None
    columns = [column for term, column in header.terms.items() if term in MONEY_TERMS]
    shown = decimal_mark(row.cell(column) for row in rows for column in columns)
    return replace(given, shown_mark=given.shown_mark or shown)


def _check_width(header: Header, row: Row) -> None:
    if header.row.width and len(row.cells) > header.row.width:
        raise UsageError(
            f"{header.sheet.where(row)} has more cells than the header: a value that holds the "
            "separator, as a decimal comma may, needs quotation marks."
        )


def _other_than_a_product(header: Header, row: Row) -> str | None:
    texts = [cell.text for cell in row.cells if cell.text]
    naming = [row.cell(header.terms[term]).text for term in NAMING if term in header.terms]
    if texts == [cell.text for cell in header.row.cells if cell.text]:
        return "the header, repeated"
    words = [text for text in texts if any(map(str.isalpha, text))]
    is_sum = len(words) == 1 and phrases("catalogues", "totals").is_all_of(fold(words[0]))
    if is_sum and sum(map(bool, naming)) <= 1:
        return "a total"
    has_codes = not header.terms.keys().isdisjoint(CODES)
    if len(texts) == 1 and has_codes and len(header.terms) > 2:
        return "a heading or note"
    return None if any(naming) else "what has neither name nor code"


def _record(header: Header, row: Row, conventions: Conventions) -> tuple[Record, list[str]]:
    """The row's record, and the terms whose cells did not fit them."""
    fields: Fields = {}
    unread = []
    # The currency first, as it says what a bare number is counted in.
    for term, column in sorted(header.terms.items(), key=lambda item: item[0] != "currency"):
        cell = row.cell(column)
        local = conventions.counted_in(fields.get("currency") or conventions.currency)
        try:
            read = read_cell(term, cell, header.label(column), local)
        except Unreadable as why:
            raise UsageError(
                f"{header.sheet.where(row)}: the {term} {cell.text!r} {why}."
            ) from None
        # A term's own column outweighs what another implies.
        fields = read | fields | {term: read[term]} if term in read else read | fields
        if cell.text and not read and term not in MONEY_TERMS:
            unread.append(term)
    if "price" not in header.terms and "net_price" in fields:
        fields |= {"price": fields.pop("net_price"), "tax_included": False}
    links = [row.cell(header.terms[term]).link for term in NAMING if term in header.terms]
    if link := next((one for one in links if one and one.startswith("http")), None):
        fields.setdefault("url", link)
    taken = {column for term, column in header.terms.items() if term not in unread}
    attributes = []
    for column, cell in enumerate(row.cells):
        if cell.text and column not in taken:
            attributes.append(Attribute(header.label(column), cell.text))
    record = Record(
        schema="product",
        url=fields.get("url", ""),
        block="",
        fields=fields,
        attributes=attributes,
        confidence=1.0,
    )
    return record, unread


def _gaps(records: list[Record]) -> list[str]:
    filled = Counter(term for record in records for term in record.fields)
    if not filled["price"]:
        return ["No product has a price; --column price=HEADER names its column."]
    return [] if filled["currency"] else ["No currency is stated; --currency gives one."]


def _rows(numbers: list[int]) -> str:
    named = ", ".join(map(str, numbers[:ROWS_NAMED]))
    more = f" and {len(numbers) - ROWS_NAMED:,} more" if len(numbers) > ROWS_NAMED else ""
    return f"row{'s' * (len(numbers) > 1)} {named}{more}"
