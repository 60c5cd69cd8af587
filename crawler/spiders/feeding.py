"""Published records, for the feeds."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from typing import Any

from crawler.batching import batches
from crawler.export import rows
from crawler.store import Store
from crawler.store.models import Harvest, Json
from extraction.schemas import Schema

# Runs a function off the event loop.
Call = Callable[[Callable[[], Any]], Awaitable[Any]]


def columns_of(store: Store, harvests: Sequence[Harvest], schemas: Iterable[Schema]) -> list[str]:
    """The columns of a CSV feed."""
    found = rows.columns(record for one in harvests for record in store.records.of_harvest(one))
    return list(dict.fromkeys([*rows.declared_columns(schemas), *found]))


async def records_of(store: Store, harvests: Sequence[Harvest], call: Call) -> AsyncIterator[Json]:
    unread = batches(record for one in harvests for record in store.records.of_harvest(one))
    while batch := await call(lambda: next(unread, None)):
        for record in batch:
            yield record
