"""The pages of harvests, the links that they want followed, and their places in the hierarchy."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields

import msgspec

from crawler.batching import batches
from crawler.redaction import redact
from crawler.store.backends.base import Backend, Row
from crawler.store.layout import DOCUMENTS, PAGES
from crawler.store.models import (
    Harvest,
    LogicalDocument,
    PageState,
    Place,
    QueuedLink,
    StoredPage,
    content_hash,
    now,
)
from crawler.store.packing import pack, unpack
from crawler.store.scratch import scratch_database
from crawler.store.summaries import Summaries

COLUMNS = tuple(column.name for column in fields(StoredPage))
# The costly columns. A reader names those that it needs, and the others come back empty.
HEAVY = ("wants", "reasons", "summary")
LIGHT = tuple(name for name in COLUMNS if name not in HEAVY)
READ = ("harvest", *LIGHT)


def row_id(harvest: Harvest, url: str) -> str:
    """The id of what a harvest keeps about an address."""
    return f"{harvest.id}:{content_hash(url.encode())}"


def newest_before(harvest: Harvest, rows: Iterable[Row]) -> list[str]:
    """Of rows about addresses, the ids of the newest that other harvests of the site made."""
    others = (r for r in rows if r["site"] == harvest.job.site and r["harvest"] != harvest.id)
    in_order = sorted(others, key=lambda row: (row.get("seq") or 0, row["_id"]))
    return list({row["url"]: row["_id"] for row in in_order}.values())


class Pages:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._summaries = Summaries(backend)

    def put(self, harvest: Harvest, pages: Sequence[StoredPage]) -> None:
        """Write a batch, over what the harvest had for those addresses. Put their sources first."""
        rows = [self._row(harvest, page) for page in pages]
        with self._backend.atomically():
            if fresh := [row for row in rows if row["seq"] is None]:
                stamp = {"seq": self._backend.advance(), "fetched": now()}
                for row in fresh:
                    row |= stamp
            self._backend.put(PAGES, rows)

    def get(self, harvest: Harvest, url: str, heavy: Sequence[str] = HEAVY) -> StoredPage | None:
        return self.get_many(harvest, [url], heavy).get(url)

    def get_many(
        self, harvest: Harvest, urls: Iterable[str], heavy: Sequence[str] = HEAVY
    ) -> dict[str, StoredPage]:
        return self._load((row_id(harvest, url) for url in urls), heavy)

    def scan(
        self, harvest: Harvest, *, state: PageState | None = None, heavy: Sequence[str] = HEAVY
    ) -> Iterator[StoredPage]:
        """The harvest's pages in the order of their URLs."""
        where = {"harvest": harvest.id} | ({"state": state} if state else {})
        return map(self._page, self._backend.scan(PAGES, where, ["url"], [*READ, *heavy]))

    def count(self, harvest: Harvest, state: PageState | None = None) -> int:
        where = {"harvest": harvest.id} | ({"state": state} if state else {})
        return self._backend.count(PAGES, where)

    def previous(
        self,
        harvest: Harvest,
        urls: Iterable[str],
        heavy: Sequence[str] = HEAVY,
        *,
        among: Collection[str] | None = None,
    ) -> dict[str, StoredPage]:
        """These pages as the site's other harvests, or those with these ids, last had content."""
        columns = ("_id", "site", "harvest", "url", "content_hash", "seq")
        rows = (
            row
            for batch in batches(urls)
            for row in self._backend.select(PAGES, {"url": {"$in": batch}}, columns=columns)
            if row["content_hash"] and (among is None or row["harvest"] in among)
        )
        return self._load(newest_before(harvest, rows), heavy)

    def missing(self, harvest: Harvest) -> Iterator[QueuedLink]:
        """What stored pages want or are aliases of, but is not stored; the most urgent first."""
        with scratch_database(
            "CREATE TABLE stored (url PRIMARY KEY) WITHOUT ROWID;"
            "CREATE TABLE wants (url, priority, referrer, kind, depth)"
        ) as scratch:
            where = {"harvest": harvest.id}
            for row in self._backend.scan(PAGES, where, ["url"], ["alias_of", "wants"]):
                wants = _wants(row)
                if row["alias_of"]:
                    wants.append(QueuedLink(row["alias_of"], referrer=row["url"]))
                scratch.execute("INSERT INTO stored VALUES (?)", [row["url"]])
                scratch.executemany(
                    "INSERT INTO wants VALUES (?, ?, ?, ?, ?)",
                    [(w.url, w.priority, w.referrer, w.kind, w.depth) for w in wants],
                )
            for found in scratch.execute(
                "SELECT url, max(priority) AS top, referrer, kind, depth FROM wants"
                " WHERE url NOT IN stored GROUP BY url ORDER BY top DESC, url"
            ):
                yield QueuedLink(*found)

    def forget(self, harvest: Harvest, state: PageState) -> None:
        """Drop the pages in a state, so that they are missing again."""
        self._backend.delete(PAGES, {"harvest": harvest.id, "state": state})

    def remove(self, harvest: Harvest, urls: Iterable[str]) -> None:
        for ids in batches(row_id(harvest, url) for url in urls):
            self._backend.delete(PAGES, {"_id": {"$in": ids}})

    def arrange(self, harvest: Harvest, places: Iterable[tuple[str, Place]]) -> None:
        """Give the pages in scope their places, and record the logical documents that they form."""
        self._backend.update(
            PAGES, {"harvest": harvest.id, "place": {"$ne": None}}, {"place": None}
        )
        sizes: dict[str, int] = {}
        for batch in batches(places):
            rows = [
                {"_id": row_id(harvest, url), "place": msgspec.to_builtins(place)}
                for url, place in batch
            ]
            self._backend.patch(PAGES, rows)
            for _, place in batch:
                sizes[place.document] = sizes.get(place.document, 0) + 1
        self._backend.delete(DOCUMENTS, {"harvest": harvest.id})
        for urls in batches(sizes):
            indexes = self.get_many(harvest, urls, heavy=()).values()
            self._backend.put(DOCUMENTS, [_document(harvest, i, sizes[i.url]) for i in indexes])

    def documents(self, harvest: Harvest) -> Iterator[LogicalDocument]:
        for row in self._backend.scan(DOCUMENTS, {"harvest": harvest.id}, ["url"]):
            yield msgspec.convert(row, LogicalDocument)

    def _load(self, ids: Iterable[str], heavy: Sequence[str]) -> dict[str, StoredPage]:
        rows = self._backend.get(PAGES, ids, [*READ, *heavy]).values()
        return {row["url"]: self._page(row) for row in rows}

    def _row(self, harvest: Harvest, page: StoredPage) -> Row:
        return {name: getattr(page, name) for name in LIGHT} | {
            "_id": row_id(harvest, page.url),
            "harvest": harvest.id,
            "site": harvest.job.site,
            "cause": page.cause and redact(page.cause),
            "place": msgspec.to_builtins(page.place),
            # Pairs, since MongoDB is wary of keys with dots in them.
            "sheets": list(page.sheets.items()),
            "wants": pack([(one.url, one.priority, one.kind, one.depth) for one in page.wants]),
            "reasons": pack(page.reasons),
            "summary": self._summaries.pack(harvest, page.summary),
        }

    def _page(self, row: Row) -> StoredPage:
        values = {name: row[name] for name in LIGHT}
        values["place"] = row["place"] and msgspec.convert(row["place"], Place)
        values["sheets"] = dict(row["sheets"])
        summary = self._summaries.unpack(row["harvest"], row.get("summary"))
        if "summary" in row and not summary:
            values["analysis_key"] = None
        return StoredPage(
            **values,
            wants=_wants(row),
            reasons=unpack(row.get("reasons")) or {},
            summary=summary,
        )


def _wants(row: Row) -> list[QueuedLink]:
    wants = unpack(row.get("wants")) or ()
    return [QueuedLink(url, priority, row["url"], *rest) for url, priority, *rest in wants]


def _document(harvest: Harvest, index: StoredPage, size: int) -> Row:
    return {
        "_id": row_id(harvest, index.url),
        "harvest": harvest.id,
        "site": harvest.job.site,
        "url": index.url,
        "title": index.title,
        "parent": index.place.parent if index.place else None,
        "pages": size,
    }
