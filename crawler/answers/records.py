"""The stored records, whole or a variant at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from crawler.answers.answer import begun
from crawler.answers.selection import Location, Selection, select
from crawler.errors import UsageError
from crawler.export.variants import variant_records
from crawler.store.models import Json
from extraction.identity import Shape


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredRecord:
    """A record in the store. `to_dict` has all of it."""

    id: str
    # Of a variant: its product's id.
    parent: str | None
    site: str
    schema: str
    url: str
    fields: dict[str, Any]
    attributes: list[dict[str, str]]
    confidence: float
    # These three are None for the records of a held harvest.
    status: str | None
    first_seen: datetime | None
    last_seen: datetime | None
    _whole: Json = field(repr=False)

    @classmethod
    def of(cls, record: Json) -> Self:
        first, last = (record.get(name) for name in ("first_seen", "last_seen"))
        return cls(
            id=record["_id"],
            parent=record.get("parent"),
            site=record["site"],
            schema=record["schema"],
            url=record["url"],
            fields=record["fields"],
            attributes=record["attributes"],
            confidence=record["confidence"],
            status=record.get("status"),
            first_seen=first and datetime.fromisoformat(first),
            last_seen=last and datetime.fromisoformat(last),
            _whole=record,
        )

    def to_dict(self) -> dict[str, Any]:
        """The record in its documented form, ready for JSON."""
        return self._whole


def records(
    store: Location = None,
    *,
    site: str | None = None,
    harvest: str | None = None,
    gone: bool = False,
    variants: bool = False,
) -> Iterator[StoredRecord]:
    """The active records, or the gone ones, streamed and all of one night.

    With `variants`, a product that has any gives a record for each of them instead.
    """

    def stream() -> Iterator[StoredRecord]:
        with (
            select(store, site, harvest) as selection,
            selection.store.publications.steady(selection.sites()),
        ):
            for record in _selected(selection, "gone" if gone else "active"):
                parts = variant_records(record) if variants else ()
                yield from map(StoredRecord.of, parts or [record])

    return begun(stream())


def shapes_of(selection: Selection) -> list[Shape]:
    """The newest shape of each schema."""
    shapes: dict[str, Shape] = {}
    last = selection.store.harvests.last_of_jobs(
        selection.site, ("published", "held"), rereadings=True
    )
    for harvest in [*last, *filter(None, [selection.harvest])]:
        shapes |= harvest.shapes_by_name()
    return list(shapes.values())


def _selected(selection: Selection, status: str) -> Iterator[Json]:
    stored, harvest = selection.store.records, selection.harvest
    if harvest is None:
        return (one for site in selection.sites() for one in stored.of_site(site, status))
    if harvest.pruned:
        raise UsageError(f"The harvest {harvest.id} has been pruned; KEEP_PAGES keeps more.")
    found = stored.of_harvest(harvest, found=status == "active")
    return (one for one in found if one.get("status", status) == status)
