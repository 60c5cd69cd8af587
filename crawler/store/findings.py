"""A harvest's records, staged: all that publishing will write, so that anyone can complete it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import msgspec

from crawler.batching import batches
from crawler.store.backends.base import Backend, Row
from crawler.store.layout import FINDINGS
from crawler.store.models import Cause, Harvest, Json
from crawler.store.packing import pack, unpack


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


class Findings:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def stage(self, harvest: Harvest, findings: Iterable[Finding], *, held: bool) -> None:
        """Write over what the harvest had staged. A held one needs even its unchanged records."""
        position = 0
        for batch in batches(findings):
            rows = [_row(harvest, n, one, held) for n, one in enumerate(batch, position)]
            self._backend.put(FINDINGS, rows)
            position += len(batch)
        self._backend.delete(FINDINGS, {"harvest": harvest.id, "position": {"$gte": position}})

    def staged(self, harvest: Harvest) -> Iterator[tuple[str, int | None, Finding | None]]:
        """Each record's id and `seq`, with its finding or with None if it stays as it is stored."""
        for row in self._backend.scan(FINDINGS, {"harvest": harvest.id}, ["position"]):
            content = unpack(row["content"])
            yield row["record"], row["seq"], content and msgspec.convert(content, Finding)

    def ids(self, harvest: Harvest, *, found: bool) -> Iterator[str]:
        where = {"harvest": harvest.id, "found": found}
        return (
            row["record"] for row in self._backend.scan(FINDINGS, where, ["position"], ["record"])
        )

    def strip(self, harvest: Harvest) -> None:
        """Once they are published, only which records they were is worth keeping."""
        where = {"harvest": harvest.id, "content": {"$ne": None}}
        for batch in batches(self._backend.scan(FINDINGS, where, ["position"], ["_id"])):
            self._backend.patch(FINDINGS, [{"_id": row["_id"], "content": None} for row in batch])


def _row(harvest: Harvest, position: int, finding: Finding, held: bool) -> Row:
    return {
        "_id": f"{harvest.id}:{position:09}",
        "harvest": harvest.id,
        "position": position,
        "record": finding.record["_id"],
        "found": finding.found or finding.kept,
        "seq": None if finding.as_stored and not finding.found else finding.seq,
        "content": None if finding.as_stored and not held else pack(finding),
    }
