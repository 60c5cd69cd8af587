"""The active records in a table of their own, so that any store can be searched and sorted fast."""

import sqlite3
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from crawler.export.text import cell_text
from crawler.store import Store
from crawler.store.models import Json
from extraction.identity import address, amount

COLUMNS = ("url", "fields", "attributes", "confidence", "stale", "shown_on")
TABLE = """CREATE TABLE records
    (id, site, name, sku, price, availability, confidence, stale, pages, text)"""
SORTS = ("name", "site", "sku", "price", "availability", "confidence")
FILTERS = {
    "in stock": "availability = 'InStock'",
    "not in stock": "availability != 'InStock'",
    "without a price": "price IS NULL",
    "with stale values": "stale",
    "less than 80% sure": "confidence < 0.8",
}
NOT_SEARCHED = ("description", "url", "image", "images")
MOST_WORDS = 20
ACCENTS = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
# These have no accent to take off.
STRUCK_LETTERS = str.maketrans("đłøı", "dloi")


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    words: str = ""
    site: str = ""
    only: str = ""
    # The addresses of pages, one of which must show the record.
    pages: Sequence[str] = ()
    sort: str = "name"
    descending: bool = False


class RecordIndex:
    """A site is read again when it has published since. Any thread may ask."""

    def __init__(self) -> None:
        # A temporary file, which SQLite removes.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute(TABLE)
        self._published: dict[str, set[str]] = {}
        self._lock = threading.Lock()

    def find(
        self, store: Store, search: Search, first: int = 0, most: int = -1
    ) -> tuple[list[str], int]:
        """The ids of some of the records that match, and how many do in all."""
        test, values = _test(search)
        sort = search.sort if search.sort in SORTS else "name"
        order = f"{sort} {'DESC' * search.descending} NULLS LAST, name, id"
        with self._lock:
            self._refresh(store)
            execute = self._database.execute
            [(count,)] = execute(f"SELECT count(*) FROM records WHERE {test}", values)
            query = f"SELECT id FROM records WHERE {test} ORDER BY {order} LIMIT ? OFFSET ?"
            return [key for (key,) in execute(query, [*values, most, min(first, count)])], count

    def _refresh(self, store: Store) -> None:
        for site in {*store.harvests.sites(), *self._published}:
            published = store.harvests.published([site])
            if published == self._published.get(site):
                continue
            with self._database:
                self._database.execute("DELETE FROM records WHERE site = ?", [site])
                insert = "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
                self._database.executemany(insert, _rows(store, site))
            self._published[site] = published


def title_of(record: Json) -> str:
    fields = record["fields"]
    values = [*fields.values(), *(pair["value"] for pair in record["attributes"]), record["_id"]]
    return cell_text(fields.get("name") or fields.get("title") or values[0])


def searchable(text: str) -> str:
    """Without case or Latin accents, so that "giay" finds "Giày"."""
    text = text.casefold()
    if text.isascii():
        return text
    bare = ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(STRUCK_LETTERS)


def _rows(store: Store, site: str) -> Iterator[tuple[object, ...]]:
    for row in store.records.active(site, COLUMNS):
        fields, price = row["fields"], amount(row["fields"].get("price"))
        said = [value for term, value in fields.items() if term not in NOT_SEARCHED]
        said += [pair["value"] for pair in row["attributes"]]
        pages = [address(row["url"]), *(source["page"] for source in row["shown_on"] or ())]
        yield (
            row["_id"],
            site,
            searchable(title_of(row)),
            cell_text(fields.get("sku")) or None,
            None if price is None else float(price),
            cell_text(fields.get("availability")) or None,
            row["confidence"],
            bool(row["stale"]),
            f" {' '.join(pages)} ",
            searchable(f"{row['_id']} {cell_text(said)}"),
        )


def _test(search: Search) -> tuple[str, list[str]]:
    values = searchable(search.words).split()[:MOST_WORDS]
    tests = ["instr(text, ?)"] * len(values)
    if search.site:
        tests.append("site = ?")
        values.append(search.site)
    if search.pages:
        tests.append(f"({' OR '.join(['instr(pages, ?)'] * len(search.pages))})")
        values += [f" {address(page)} " for page in search.pages]
    return " AND ".join([*tests, FILTERS.get(search.only, "1")]), values
