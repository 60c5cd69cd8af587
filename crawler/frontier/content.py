"""Short digests of what a page shows, by which two addresses prove to be one page."""

from collections.abc import Iterator

from extraction.records import Record
from extraction.summary import PageSummary

# These follow the address or the way to the page, not the thing that it shows.
INCIDENTAL_TERMS = frozenset({"url", "image", "category", "categories"})


def entries(summary: PageSummary) -> Iterator[Record]:
    """The records that the page only lists."""
    for reading in summary.readings.values():
        if reading.listed:
            yield from reading.records


def subjects(summary: PageSummary) -> Iterator[Record]:
    """The records whose own page this is."""
    for reading in summary.readings.values():
        if not reading.listed:
            yield from reading.records


def is_detail(summary: PageSummary) -> bool:
    return any(subjects(summary))


def record_digest(record: Record) -> int:
    fields = [pair for pair in record.fields.items() if pair[0] not in INCIDENTAL_TERMS]
    return hash((repr(fields), *record.attributes))


def records_digest(summary: PageSummary) -> int | None:
    """The same for pages that show the same records, in any order. None when there are none."""
    shown = frozenset(map(record_digest, (*subjects(summary), *entries(summary))))
    return hash(shown) if shown else None
