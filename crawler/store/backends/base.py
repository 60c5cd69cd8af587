"""What a backend must do. Each write is idempotent, so that it can be tried again."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from crawler.batching import BATCH, batches
from crawler.errors import StoreError
from crawler.store.layout import FORMAT, Collection
from extraction.schemas import Schema

Row = dict[str, Any]
# By column, or `column.key` of a json one:
# a value, or tests as MongoDB writes them, of "$in", "$ne", "$lt", "$gt" and "$gte".
Where = Mapping[str, Any]


def check_format(version: object, location: str) -> None:
    if not isinstance(version, int) or version > FORMAT:
        raise StoreError(
            f"The store {location} has format {version}, newer than the format {FORMAT} that this "
            "release reads: upgrade logicaldoc."
        )


class Backend(ABC):
    """Rows in collections. Any thread may call it, and all failures are StoreErrors.

    A json column takes Decimals and dates, which MongoDB keeps typed, and gives them back as text.
    """

    # Fit to be shown: it holds no password.
    location: str
    has_transactions = False

    @abstractmethod
    def select(
        self,
        collection: Collection,
        where: Where,
        *,
        columns: Sequence[str] = (),
        order: Sequence[str] = (),
        after: Sequence[Any] = (),
        descending: bool = False,
        limit: int = 0,
    ) -> list[Row]:
        """The matching rows; with `after`, only those that follow these values of `order`."""

    @abstractmethod
    def count(self, collection: Collection, where: Where) -> int: ...

    @abstractmethod
    def put(self, collection: Collection, rows: Sequence[Row]) -> None:
        """Write whole rows, over those with the same ids."""

    @abstractmethod
    def add(self, collection: Collection, rows: Sequence[Row]) -> None:
        """Write the rows whose ids are new. No reader sees one before those ahead of it."""

    @abstractmethod
    def patch(self, collection: Collection, rows: Sequence[Row]) -> None:
        """Set the given columns, the same in each, of the rows with these ids."""

    @abstractmethod
    def update(self, collection: Collection, where: Where, values: Row) -> None:
        """Set columns of all matching rows. Testing and setting a row is one step."""

    @abstractmethod
    def delete(self, collection: Collection, where: Where) -> None: ...

    @abstractmethod
    def advance(self) -> int:
        """The next number of the store's own sequence, which orders events whatever clocks say."""

    @abstractmethod
    def close(self) -> None: ...

    def describe(self, schema: Schema) -> None:  # noqa: B027
        """Make a typed view of a schema's records, where values are not stored typed."""

    def atomically(self) -> AbstractContextManager[None]:
        """Readers see all of the block's writes or none, where the backend has transactions."""
        return nullcontext()

    def snapshot(self) -> AbstractContextManager[None]:
        """The block's reads see one moment, where the backend has transactions."""
        return nullcontext()

    def get(
        self, collection: Collection, ids: Iterable[str], columns: Sequence[str] = ()
    ) -> dict[str, Row]:
        """The rows that exist, by id."""
        columns = ("_id", *columns) if columns else ()
        return {
            row["_id"]: row
            for batch in batches(ids)
            for row in self.select(collection, {"_id": {"$in": batch}}, columns=columns)
        }

    def scan(
        self,
        collection: Collection,
        where: Where,
        order: Sequence[str] = ("_id",),
        columns: Sequence[str] = (),
    ) -> Iterator[Row]:
        """All matching rows in an order that has no ties, with no cursor open between batches."""
        columns = tuple(dict.fromkeys((*order, *columns))) if columns else ()
        after: list[Any] = []
        while rows := self.select(
            collection, where, columns=columns, order=order, after=after, limit=BATCH
        ):
            after = [rows[-1][column] for column in order]
            yield from rows
            if len(rows) < BATCH:
                return
