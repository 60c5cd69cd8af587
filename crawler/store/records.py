"""The published records."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from crawler.batching import batches
from crawler.store.backends.base import Backend, Row
from crawler.store.findings import Findings
from crawler.store.layout import RECORDS
from crawler.store.models import Harvest, Json

# The keys of a record as the library gives it, and as the store does.
SHAPE = (
    *("_id", "site", "schema", "url", "document", "path", "block"),
    *("fields", "attributes", "evidence", "confidence"),
)
# What publishing writes of a record, besides its status and its times.
WRITTEN = (*SHAPE, "row", "stale", "template", "sub_pages", "edits")
STORED_SHAPE = (*SHAPE, "row", "stale", "status", "first_seen", "last_seen")


def time_text(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Records:
    def __init__(self, backend: Backend, findings: Findings) -> None:
        self._backend = backend
        self._findings = findings

    def get(self, record: str) -> Json | None:
        row = self.rows([record]).get(record)
        return _record(row) if row else None

    def get_many(self, ids: Sequence[str]) -> list[Json]:
        """Those that exist, in this order."""
        rows = self._backend.get(RECORDS, ids, STORED_SHAPE[1:])
        return [_record(rows[key]) for key in ids if key in rows]

    def of_site(self, site: str, status: str = "active") -> Iterator[Json]:
        """A site's records in the order of their URLs."""
        where = {"site": site, "status": status}
        return map(_record, self._backend.scan(RECORDS, where, ["url", "_id"], STORED_SHAPE))

    def of_harvest(self, harvest: Harvest, *, found: bool = True) -> Iterator[Json]:
        """The records that a harvest found or kept, in its order; or else those that it lost.

        They come as they are stored now, but those of a held harvest as it found them.
        """
        if harvest.state == "held":
            for _, _, finding in self._findings.held(harvest):
                if finding and (finding.found if found else finding.change == "gone"):
                    yield {name: finding.record[name] for name in SHAPE}
            return
        for ids in batches(self._findings.ids(harvest, found=found)):
            yield from self.get_many(ids)

    def active(self, site: str, columns: Sequence[str]) -> Iterator[Row]:
        """These columns of the site's active records."""
        where = {"site": site, "status": "active"}
        return self._backend.scan(RECORDS, where, ["url", "_id"], columns)

    def count(self, site: str, having: str | None = None) -> int:
        """The site's active records, or those of them that have a term."""
        where: Row = {f"fields.{having}": {"$ne": None}} if having else {}
        return self._backend.count(RECORDS, {"site": site, "status": "active", **where})

    def rows(self, ids: Iterable[str], columns: Sequence[str] = ()) -> dict[str, Row]:
        rows = self._backend.get(RECORDS, ids, columns)
        for row in rows.values():
            # A process of the last release, still at work during the migration, gave it none.
            row["seq"] = row.get("seq") or 0
        return rows

    def scan(self, site: str, schema: str, columns: Sequence[str]) -> Iterator[Row]:
        """These columns of all the site's records of a schema, the gone ones too."""
        return self._backend.scan(RECORDS, {"site": site, "schema": schema}, ["_id"], columns)


def _record(row: Row) -> Json:
    record = {name: row[name] for name in STORED_SHAPE}
    for name in ("row", "stale"):
        if not record[name]:
            del record[name]
    record["first_seen"] = time_text(row["first_seen"])
    record["last_seen"] = time_text(row["last_seen"])
    return record
