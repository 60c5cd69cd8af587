"""The format of a store: its collections, their columns and their indexes.

A release may add collections and indexes. Any other change takes a new FORMAT, and a step in
`migration`, which finds the new columns there and empty.
"""

from dataclasses import dataclass
from typing import Literal

FORMAT = 2
# The counter that orders harvests, fetches and lessons.
SEQUENCE = "sequence"

Kind = Literal["text", "integer", "real", "flag", "time", "json", "bytes"]


@dataclass(frozen=True, eq=False)
class Collection:
    """A MongoDB collection or an SQLite table. Each row has a text `_id`."""

    name: str
    columns: dict[str, Kind]
    indexes: tuple[tuple[str, ...], ...] = ()


def _collection(name: str, /, *indexes: str, **columns: Kind) -> Collection:
    return Collection(name, {"_id": "text", **columns}, tuple(tuple(i.split()) for i in indexes))


RECORDS = _collection(
    "records",
    "site status url _id",
    "site schema _id",
    site="text",
    schema="text",
    status="text",
    url="text",
    first_seen="time",
    last_seen="time",
    harvest="text",
    document="text",
    path="json",
    block="text",
    confidence="real",
    fields="json",
    shown_on="json",
    attributes="json",
    evidence="json",
    stale="json",
    row="json",
    template="text",
    sub_pages="json",
    edits="json",
    seq="integer",
)
CHANGES = _collection(
    "changes",
    "seq",
    "record seq",
    "harvest seq",
    "at",
    seq="integer",
    record="text",
    change="text",
    at="time",
    site="text",
    schema="text",
    harvest="text",
    url="text",
    title="text",
    before="json",
    after="json",
    cause="text",
)
HARVESTS = _collection(
    "harvests",
    "site _id",
    "key _id",
    "state",
    site="text",
    key="text",
    name="text",
    state="text",
    outcome="text",
    started="time",
    finished="time",
    budget_spent="flag",
    pruned="flag",
    job="json",
    reasons="json",
    counts="json",
    lost="json",
    stats="json",
    shapes="json",
    seq="integer",
    fetched="time",
    reading="text",
    doubts="json",
)
PAGES = _collection(
    "pages",
    "harvest url",
    "url",
    "content_hash",
    harvest="text",
    site="text",
    url="text",
    state="text",
    alias_of="text",
    status="integer",
    cause="text",
    listing="flag",
    kind="text",
    title="text",
    referrer="text",
    content_hash="text",
    etag="text",
    last_modified="text",
    encoding="text",
    rendered="flag",
    analysis_key="text",
    place="json",
    sheets="json",
    notes="json",
    wants="bytes",
    reasons="bytes",
    summary="bytes",
    seq="integer",
    fetched="time",
)
SHEETS = _collection(
    "sheets",
    "harvest url",
    "url",
    "content_hash",
    harvest="text",
    site="text",
    url="text",
    content_hash="text",
    etag="text",
    last_modified="text",
    encoding="text",
    cause="text",
    seq="integer",
)
SOURCES = _collection("sources", content="bytes")
TEMPLATES = _collection("templates", site="text", content="bytes")
DOCUMENTS = _collection(
    "documents",
    "harvest url",
    harvest="text",
    site="text",
    url="text",
    title="text",
    parent="text",
    pages="integer",
)
GATHERED = _collection("gathered", "harvest", harvest="text", content="bytes")
FINDINGS = _collection(
    "findings",
    "harvest position",
    harvest="text",
    position="integer",
    record="text",
    found="flag",
    content="bytes",
    seq="integer",
)
WORKERS = _collection(
    "workers",
    host="text",
    pid="integer",
    machine="text",
    born="text",
    since="time",
    beat="time",
    harvest="text",
    progress="json",
)
LOCKS = _collection("locks", holder="text")
LESSONS = _collection("lessons", "site seq", site="text", seq="integer", at="time", content="text")
VERDICTS = _collection(
    "verdicts", "site other_site _id", site="text", other_site="text", same="flag", at="time"
)
APPOINTMENTS = _collection(
    "appointments",
    file="text",
    name="text",
    site="text",
    key="text",
    due="time",
    trouble="text",
    at="time",
)
COUNTERS = _collection("counters", value="integer")

COLLECTIONS = (
    RECORDS,
    CHANGES,
    HARVESTS,
    PAGES,
    SHEETS,
    SOURCES,
    TEMPLATES,
    DOCUMENTS,
    GATHERED,
    FINDINGS,
    WORKERS,
    LOCKS,
    LESSONS,
    VERDICTS,
    APPOINTMENTS,
    COUNTERS,
)
