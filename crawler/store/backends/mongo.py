"""The store in MongoDB, which rides out a restart of the server."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pymongo import IndexModel, MongoClient, ReplaceOne, UpdateOne, errors
from pymongo.read_preferences import ReadPreference
from pymongo.write_concern import WriteConcern

from crawler.errors import NoStore, StoreError, UsageError
from crawler.redaction import redact
from crawler.store.backends.base import Backend, Row, Where, check_format
from crawler.store.backends.documents import CODECS, PARTS, Documents
from crawler.store.layout import COLLECTIONS, COUNTERS, FORMAT, SEQUENCE, Collection
from crawler.store.location import DEFAULT_DATABASE, database_of
from crawler.store.migration import migrate

logger = logging.getLogger(__name__)
T = TypeVar("T")

META = "meta"
MARKER = {"_id": "logicaldoc"}
TIMEOUTS_MS = {"serverSelectionTimeoutMS": 3000, "connectTimeoutMS": 3000, "socketTimeoutMS": 60000}
RETRY_PAUSE = 0.25
UNAUTHORIZED, DUPLICATE_KEY = 13, 11000
# What a server answers while it shuts down, starts, or hands over to another.
PASSING_CODES = frozenset({6, 7, 43, 89, 91, 189, 262, 9001, 10107, 11600, 11602, 13435, 13436})


class MongoBackend(Backend):
    def __init__(self, uri: str, named: str | None, *, create: bool, patience: float) -> None:
        database = database_of(uri, named)
        self.location = f"{redact(uri.replace(' ', '%20'))} (database {database})"
        # A server that was never there is reported at once; only one that goes away is waited for.
        self._patience = 0.0
        self._given_up: StoreError | None = None
        self._client = self._connect(uri)
        try:
            if not named and database != DEFAULT_DATABASE:
                self._try(lambda: self._check_not_mislaid(database))
            self._open(database, create)
        except BaseException:
            self._client.close()
            raise
        self._patience = patience

    def _connect(self, uri: str) -> MongoClient[Row]:
        timeouts: Row = {n: ms for n, ms in TIMEOUTS_MS.items() if n.lower() not in uri.lower()}
        try:
            return MongoClient(uri, appname="logicaldoc", **timeouts)
        except (errors.InvalidURI, ValueError):
            # The driver's own message may quote a part of the password.
            raise UsageError(
                f"The MongoDB URI {self.location} is malformed: check its host and port, and "
                "percent-encode the user name and password."
            ) from None
        except (errors.PyMongoError, OSError) as error:
            raise self._failure(error) from None

    def _check_not_mislaid(self, name: str) -> None:
        """Format 1 was written to the default database, whichever one the URI named."""
        try:
            if self._client.get_database(name)[META].find_one(MARKER):
                return
            marker = self._client[DEFAULT_DATABASE][META].find_one(MARKER)
        except errors.InvalidName:
            return
        except errors.OperationFailure as error:
            if _code(error) != UNAUTHORIZED:
                raise
            return
        if marker and marker.get("first_format", 1) == 1:
            raise StoreError(
                f"{self.location} is empty, and an earlier release kept its store in the database "
                f"{DEFAULT_DATABASE}: set MONGO_DATABASE={DEFAULT_DATABASE} to open that, or "
                f"MONGO_DATABASE={name} to begin a new one."
            )

    def _open(self, name: str, create: bool) -> None:
        if not self._client.write_concern.acknowledged:
            raise UsageError("A harvest must know that its writes arrive: take w=0 out of the URI.")
        # Journalled, because a write lost in a restart would leave a hole behind later ones.
        concern = WriteConcern(**{"j": True, **self._client.write_concern.document})
        try:
            database = self._client.get_database(name, CODECS, ReadPreference.PRIMARY, concern)
        except errors.InvalidName as error:
            raise UsageError(f"{name!r} cannot name a MongoDB database: {error}.") from None
        self._database = database
        self._documents = Documents(database)
        is_older = self._try(lambda: self._check(create)) < FORMAT
        if create or (is_older and self._try(self._may_write)):
            self._try(self._create)
            if is_older:
                migrate(self)
                self._try(lambda: database[META].update_one(MARKER, {"$set": {"format": FORMAT}}))

    def _may_write(self) -> bool:
        """A user who may only read gets an older store as it is, with its new columns empty."""
        try:
            self._database[META].update_one(MARKER, {"$max": {"format": 1}})
        except errors.OperationFailure as error:
            if _code(error) != UNAUTHORIZED:
                raise
            return False
        return True

    def _check(self, create: bool) -> int:
        """The format that the store has, or will have if it is new."""
        ours = {PARTS, META, *(collection.name for collection in COLLECTIONS)}
        present = ours.intersection(self._database.list_collection_names())
        filled = sorted(name for name in present if self._database[name].find_one({}, ["_id"]))
        # Read last, since a process that is making the store writes it first.
        if marker := self._database[META].find_one(MARKER):
            check_format(marker.get("format"), self.location)
            return int(marker["format"])
        if filled:
            raise StoreError(
                f"{self.location} is not a logicaldoc store: its collection {filled[0]} holds "
                "other data, so it was left untouched."
            )
        if not create:
            raise NoStore(f"There is no store at {self.location}: run a harvest first.")
        return FORMAT

    def _create(self) -> None:
        new = {"format": FORMAT, "first_format": FORMAT}
        self._database[META].update_one(MARKER, {"$setOnInsert": new}, upsert=True)
        for collection in COLLECTIONS:
            if indexes := [IndexModel(list(columns)) for columns in collection.indexes]:
                self._database[collection.name].create_indexes(indexes)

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
        if after:
            where = {"$and": [where, _beyond(order, after, "$lt" if descending else "$gt")]}
        sort = [(name, -1 if descending else 1) for name in order] or None
        wanted = columns or tuple(collection.columns)

        def find() -> list[Row]:
            found = self._database[collection.name].find(
                where, [*wanted, PARTS], sort=sort, limit=limit, batch_size=limit
            )
            return [self._documents.to_row(collection, one, wanted) for one in found]

        return self._try(find)

    def count(self, collection: Collection, where: Where) -> int:
        return self._try(lambda: self._database[collection.name].count_documents(where))

    def put(self, collection: Collection, rows: Sequence[Row]) -> None:
        def replace() -> None:
            documents = [(row["_id"], self._documents.from_row(collection, row)) for row in rows]
            writes = [ReplaceOne({"_id": key}, one, upsert=True) for key, one in documents]
            self._database[collection.name].bulk_write(writes)

        if rows:
            self._try(replace)

    def add(self, collection: Collection, rows: Sequence[Row]) -> None:
        def insert() -> None:
            documents = [self._documents.from_row(collection, row) for row in rows]
            while documents:
                try:
                    self._database[collection.name].insert_many(documents)
                    return
                except errors.BulkWriteError as error:
                    if _code(error) != DUPLICATE_KEY:
                        raise
                    del documents[: error.details["writeErrors"][0]["index"] + 1]

        self._try(insert)

    def patch(self, collection: Collection, rows: Sequence[Row]) -> None:
        if writes := [UpdateOne({"_id": row["_id"]}, {"$set": row}) for row in rows]:
            self._try(lambda: self._database[collection.name].bulk_write(writes))

    def update(self, collection: Collection, where: Where, values: Row) -> None:
        self._try(lambda: self._database[collection.name].update_many(where, {"$set": values}))

    def delete(self, collection: Collection, where: Where) -> None:
        self._try(lambda: self._database[collection.name].delete_many(where))
        self._try(lambda: self._documents.sweep(collection))

    def advance(self) -> int:
        counters, step = self._database[COUNTERS.name], {"$inc": {"value": 1}}
        before = self._try(
            lambda: counters.find_one_and_update({"_id": SEQUENCE}, step, upsert=True)
        )
        return int(before["value"]) + 1 if before else 1

    def close(self) -> None:
        self._patience = 0.0
        self._client.close()

    def _try(self, operation: Callable[[], T]) -> T:
        """Repeat an idempotent operation while the server is away, as long as patience lasts."""
        away_since = None
        while self._given_up is None:
            try:
                return operation()
            except errors.PyMongoError as error:
                if not _is_passing(error):
                    raise self._failure(error) from None
                if away_since is None and self._patience:
                    logger.warning("MongoDB does not answer; waiting %g s for it", self._patience)
                away_since = away_since or time.monotonic()
                if time.monotonic() - away_since >= self._patience:
                    # Whatever tidies up after this failure should not wait all over again.
                    self._given_up = self._failure(error)
                else:
                    time.sleep(RETRY_PAUSE)
        raise self._given_up

    def _failure(self, error: Exception) -> StoreError:
        verb = "reached" if _is_passing(error) else "used"
        return StoreError(f"MongoDB at {self.location} cannot be {verb}: {_cause(error)}.")


def _beyond(order: Sequence[str], values: Sequence[Any], operator: str) -> Row:
    """The test for rows that come after these values, written so that an index can seek to them."""
    if len(order) == 1:
        return {order[0]: {operator: values[0]}}
    ties = {order[0]: values[0], **_beyond(order[1:], values[1:], operator)}
    return {order[0]: {f"{operator}e": values[0]}, "$or": [{order[0]: {operator: values[0]}}, ties]}


def _complaint(error: Exception) -> Row:
    details = getattr(error, "details", None)
    if not isinstance(details, dict):
        return {}
    first: Row = (details.get("writeErrors") or details.get("writeConcernErrors") or [details])[0]
    return first


def _code(error: Exception) -> int | None:
    return _complaint(error).get("code")


def _is_passing(error: Exception) -> bool:
    return isinstance(error, errors.ConnectionFailure) or _code(error) in PASSING_CODES


def _cause(error: Exception) -> str:
    """The driver's message, less its account of timeouts and topology."""
    message = _complaint(error).get("errmsg") or str(error)
    for tail in (" (configured timeouts", ", Timeout:", ", full error", " on logicaldoc to exec"):
        message = message.partition(tail)[0]
    return redact(message).rstrip(".")
