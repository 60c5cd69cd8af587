"""Reading the published records, in their documented shape."""

from collections.abc import Iterator
from datetime import UTC, datetime

from crawler.store.backends.base import Backend, Row, batches
from crawler.store.layout import FINDINGS, RECORDS
from crawler.store.models import Harvest, Json
from crawler.store.packing import unpack

SHAPE = (
    "_id",
    "site",
    "schema",
    "url",
    "document",
    "path",
    "block",
    "fields",
    "attributes",
    "evidence",
    "confidence",
)
STORED_SHAPE = (*SHAPE, "status", "first_seen", "last_seen")


def time_text(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Records:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def get(self, record: str) -> Json | None:
        row = self._backend.get(RECORDS, [record], STORED_SHAPE[1:]).get(record)
        return _record(row) if row else None

    def of_site(self, site: str, status: str = "active") -> Iterator[Json]:
        """A site's records in the order of their URLs."""
        where = {"site": site, "status": status}
        return map(_record, self._backend.scan(RECORDS, where, ["url", "_id"], STORED_SHAPE))

    def count(self, site: str, status: str = "active") -> int:
        return self._backend.count(RECORDS, {"site": site, "status": status})

    def of_harvest(self, harvest: Harvest, *, found: bool = True) -> Iterator[Json]:
        """The records that a harvest found, in its order; or those that it looked for in vain.

        They come as they are stored now, but those of a held harvest as it found them.
        """
        where = {"harvest": harvest.id, "found": found}
        for batch in batches(self._backend.scan(FINDINGS, where, ["position"])):
            if harvest.state == "held" and found:
                yield from (unpack(finding["content"])["record"] for finding in batch)
                continue
            ids = [finding["record"] for finding in batch]
            rows = self._backend.get(RECORDS, ids, STORED_SHAPE[1:])
            yield from (_record(rows[key]) for key in ids if key in rows)


def _record(row: Row) -> Json:
    record = {name: row[name] for name in STORED_SHAPE}
    record["first_seen"] = time_text(row["first_seen"])
    record["last_seen"] = time_text(row["last_seen"])
    return record
