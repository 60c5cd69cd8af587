"""The published records."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from crawler.store.backends.base import Backend, Row, batches
from crawler.store.findings import Findings
from crawler.store.layout import RECORDS
from crawler.store.models import Harvest, Json
from extraction.identity import Shape

# The keys of a record as the library gives it, and as the store does.
SHAPE = (
    *("_id", "site", "schema", "url", "document", "path", "block"),
    *("fields", "attributes", "evidence", "confidence"),
)
STORED_SHAPE = (*SHAPE, "status", "first_seen", "last_seen")


def time_text(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Records:
    def __init__(self, backend: Backend, findings: Findings) -> None:
        self._backend = backend
        self._findings = findings

    def get(self, record: str) -> Json | None:
        row = self.rows([record]).get(record)
        return _record(row) if row else None

    def of_site(self, site: str, status: str = "active") -> Iterator[Json]:
        """A site's records in the order of their URLs."""
        where = {"site": site, "status": status}
        return map(_record, self._backend.scan(RECORDS, where, ["url", "_id"], STORED_SHAPE))

    def of_harvest(self, harvest: Harvest, *, found: bool = True) -> Iterator[Json]:
        """The records that a harvest found, in its order; or those that it looked for in vain.

        They come as they are stored now, but those of a held harvest as it found them.
        """
        if harvest.state == "held":
            for _, finding in self._findings.staged(harvest):
                if finding and (finding.found if found else finding.change == "gone"):
                    yield finding.record
            return
        for ids in batches(self._findings.ids(harvest, found=found)):
            rows = self._backend.get(RECORDS, ids, STORED_SHAPE[1:])
            yield from (_record(rows[key]) for key in ids if key in rows)

    def rows(self, ids: Iterable[str], columns: Sequence[str] = ()) -> dict[str, Row]:
        return self._backend.get(RECORDS, ids, columns)

    def for_matching(self, site: str, shape: Shape) -> Iterator[Row]:
        """What identity needs of all the site's records of a schema, the gone ones too."""
        columns = ["url", "shown_on", "fields", *(() if shape.terms else ["attributes"])]
        return self._backend.scan(RECORDS, {"site": site, "schema": shape.name}, ["_id"], columns)

    def put(self, rows: Sequence[Row]) -> None:
        self._backend.put(RECORDS, rows)

    def touch(self, ids: Sequence[str], harvest: Harvest) -> None:
        """Note that a harvest found these records as they were."""
        if ids:
            seen = {"last_seen": harvest.started, "harvest": harvest.id}
            self._backend.update(RECORDS, {"_id": {"$in": list(ids)}}, seen)


def _record(row: Row) -> Json:
    record = {name: row[name] for name in STORED_SHAPE}
    record["first_seen"] = time_text(row["first_seen"])
    record["last_seen"] = time_text(row["last_seen"])
    return record
