"""A harvest's records, staged: all that publishing will write, so that anyone can complete it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from crawler.batching import batches
from crawler.store.backends.base import Backend, Row
from crawler.store.layout import FINDINGS
from crawler.store.models import Cause, Harvest, Json
from crawler.store.packing import pack, unpack

# Positions of findings stay below this, and those of held ones lie as far below 0.
END = 10**9


@dataclass(slots=True, kw_only=True)
class Finding:
    """A record as it is to be: one that the harvest found, or one that it looked for in vain."""

    record: Json
    shown_on: list[Json]
    found: bool = True
    # It was not found, or there is later news of it, but it is among the harvest's records.
    kept: bool = False
    # It is stored just so already, and at most the time it was last seen is news.
    as_stored: bool = False
    # When the page was fetched that says all this, in the store's sequence.
    seq: int = 0
    change: str | None = None
    cause: Cause = "site"
    before: Json | None = None
    # Only of a changed record; that of one which is new or back is all its values.
    after: Json | None = None
    # The values before and after reading the earlier pages anew, which precedes `change`.
    correction: tuple[Json, Json] | None = None
    # Only while held: it is no finding, but what this earlier harvest's pages gave when read anew.
    reread_from: str | None = None


# A record's id and `seq`, with its finding or with None if it is to stay as it is stored.
Staged = tuple[str, int | None, Finding | None]


class Findings:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def stage(self, harvest: Harvest, findings: Iterable[Finding]) -> None:
        """What publishing is to write."""
        self._write(harvest, findings, 0, END)

    def staged(self, harvest: Harvest) -> Iterator[Staged]:
        return self._read(harvest, 0, END)

    def hold(self, harvest: Harvest, findings: Iterable[Finding]) -> None:
        """What a held harvest found. It lies apart, so that accepting it can be done again."""
        self._write(harvest, findings, -END, 0)

    def held(self, harvest: Harvest) -> Iterator[Staged]:
        return self._read(harvest, -END, 0)

    def _write(self, harvest: Harvest, findings: Iterable[Finding], start: int, end: int) -> None:
        position = start
        for batch in batches(findings):
            self._backend.put(FINDINGS, [_row(harvest, *one) for one in enumerate(batch, position)])
            position += len(batch)
        self._backend.delete(FINDINGS, _between(harvest, position, end))

    def _read(self, harvest: Harvest, start: int, end: int) -> Iterator[Staged]:
        for row in self._backend.scan(FINDINGS, _between(harvest, start, end), ["position"]):
            content = unpack(row["content"])
            yield row["record"], row["seq"], content and msgspec.convert(content, Finding)

    def ids(self, harvest: Harvest, *, found: bool) -> Iterator[str]:
        where = _between(harvest, 0, END) | {"found": found}
        return (
            row["record"] for row in self._backend.scan(FINDINGS, where, ["position"], ["record"])
        )

    def strip(self, harvest: Harvest) -> None:
        """Once they are published, only which records they were is worth keeping."""
        self.hold(harvest, ())
        where = {"harvest": harvest.id, "content": {"$ne": None}}
        for batch in batches(self._backend.scan(FINDINGS, where, ["position"], ["_id"])):
            self._backend.patch(FINDINGS, [{"_id": row["_id"], "content": None} for row in batch])


def _between(harvest: Harvest, start: int, end: int) -> Row:
    return {"harvest": harvest.id, "position": {"$gte": start, "$lt": end}}


def _row(harvest: Harvest, position: int, finding: Finding) -> Row:
    return {
        "_id": f"{harvest.id}:{position:09}",
        "harvest": harvest.id,
        "position": position,
        "record": finding.record.get("_id"),
        "found": finding.found or finding.kept,
        "seq": None if finding.as_stored and not finding.found else finding.seq,
        "content": None if finding.as_stored else pack(finding),
    }
