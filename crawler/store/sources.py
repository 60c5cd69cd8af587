"""The sources of pages and stylesheets: compressed, kept once by content, shared by harvests."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import msgspec

from crawler.store.backends.base import Backend
from crawler.store.layout import SHEETS, SOURCES
from crawler.store.models import Harvest, StoredSheet
from crawler.store.packing import compress, decompress
from crawler.store.pages import newest_before, row_id


class Sources:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def put(self, sources: Mapping[str, bytes]) -> None:
        """Keep sources, given by their `content_hash`. Those already kept cost one lookup."""
        kept = self._backend.get(SOURCES, sources, ["_id"])
        new = [key for key in sources if key not in kept]
        self._backend.add(SOURCES, [{"_id": key, "content": compress(sources[key])} for key in new])

    def get(self, content_hash: str) -> bytes | None:
        row = self._backend.get(SOURCES, [content_hash]).get(content_hash)
        return decompress(row["content"]) if row else None

    def put_sheets(self, harvest: Harvest, sheets: Sequence[StoredSheet]) -> None:
        """Note the stylesheets that a harvest uses, which also saves their sources from pruning."""
        owner = {"harvest": harvest.id, "site": harvest.job.site, "seq": harvest.seq}
        rows = [{"_id": row_id(harvest, sheet.url), **owner, **asdict(sheet)} for sheet in sheets]
        self._backend.put(SHEETS, rows)

    def sheet(self, harvest: Harvest, url: str) -> StoredSheet | None:
        return self._sheet([row_id(harvest, url)])

    def sheets(self, harvest: Harvest) -> list[StoredSheet]:
        rows = self._backend.scan(SHEETS, {"harvest": harvest.id}, ["url"])
        return [msgspec.convert(row, StoredSheet) for row in rows]

    def previous_sheet(self, harvest: Harvest, url: str) -> StoredSheet | None:
        """The stylesheet as the site's other harvests last had it."""
        rows = self._backend.select(SHEETS, {"url": url})
        return self._sheet(newest_before(harvest, (row for row in rows if row["content_hash"])))

    def _sheet(self, ids: list[str]) -> StoredSheet | None:
        rows = self._backend.get(SHEETS, ids).values()
        return next((msgspec.convert(row, StoredSheet) for row in rows), None)
