"""The log of changes. Entries are numbered, and become visible in the order of their numbers."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from crawler.store.backends.base import Backend, Row
from crawler.store.layout import CHANGES, COUNTERS
from crawler.store.models import Cause, Json, now
from crawler.store.records import time_text
from crawler.store.workers import Workers

FORGOTTEN = "last forgotten change"
SHOWN = ("change", "cause", "before", "after", "site", "schema", "title", "url", "harvest")


class Changes:
    def __init__(self, backend: Backend, workers: Workers) -> None:
        self._backend = backend
        self._workers = workers

    def append(self, changes: Sequence[Row]) -> None:
        """Number and write changes, but for those that an interrupted run has already written."""
        if not changes:
            return
        rows = {_row_id(change): change for change in changes}
        # One writer at a time, or a reader could pass a number that is yet to appear.
        with self._workers.holding("changes"):
            written = self._backend.get(CHANGES, rows, ["_id"])
            fresh = enumerate((key for key in rows if key not in written), self._last() + 1)
            at = now()
            numbered = [{"_id": key, "seq": seq, "at": at, **rows[key]} for seq, key in fresh]
            self._backend.add(CHANGES, numbered)

    def find(
        self,
        *,
        after: int = 0,
        since: datetime | None = None,
        site: str | None = None,
        harvest: str | None = None,
        record: str | None = None,
        records: Sequence[str] = (),
        cause: Cause | None = None,
        kinds: Sequence[str] = (),
    ) -> Iterator[Json]:
        """Changes in their order, from the one that follows the number `after`."""
        given = {"site": site, "harvest": harvest, "record": record}
        where: Row = {name: value for name, value in given.items() if value is not None}
        if since is not None:
            where["at"] = {"$gte": since}
        if cause:
            # Format 1 has no causes, and may be open to a user who cannot migrate it.
            where["cause"] = cause if cause == "reading" else {"$ne": "reading"}
        if records:
            where["record"] = {"$in": list(records)}
        if kinds:
            where["change"] = {"$in": list(kinds)}
        if after:
            where["seq"] = {"$gt": after}
        return map(_change, self._backend.scan(CHANGES, where, ["seq"]))

    def forget(self, site: str) -> None:
        """Its numbers are not given again, or a reader who had them would miss some changes."""
        with self._workers.holding("changes"):
            self._backend.put(COUNTERS, [{"_id": FORGOTTEN, "value": self._last()}])
            self._backend.delete(CHANGES, {"site": site})

    def last_of(self, record: str) -> Json | None:
        where = {"record": record}
        rows = self._backend.select(CHANGES, where, order=["seq"], descending=True, limit=1)
        return _change(rows[0]) if rows else None

    def _last(self) -> int:
        rows = self._backend.select(
            CHANGES, {}, columns=["seq"], order=["seq"], descending=True, limit=1
        )
        forgotten = self._backend.get(COUNTERS, [FORGOTTEN]).get(FORGOTTEN, {"value": 0})
        return max(int(rows[0]["seq"]) if rows else 0, int(forgotten["value"]))


def _row_id(change: Row) -> str:
    """In one harvest a record may be both read anew and changed by its site."""
    return f"{change['harvest']}:{change['record']}{':reading' * (change['cause'] == 'reading')}"


def _change(row: Row) -> Json:
    shown = {name: row[name] for name in SHOWN} | {"cause": row["cause"] or "site"}
    return {"_id": row["record"], **shown, "at": time_text(row["at"]), "seq": int(row["seq"])}
