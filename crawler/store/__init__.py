"""One store for harvests, pages and records, in MongoDB or in an SQLite file."""

import warnings
from pathlib import Path
from typing import Self

from crawler.store.appointments import Appointments
from crawler.store.backends.base import Backend
from crawler.store.backends.sqlite import SqliteBackend
from crawler.store.changes import Changes
from crawler.store.findings import Findings
from crawler.store.gathered import Gathered
from crawler.store.harvests import Harvests
from crawler.store.lessons import Lessons
from crawler.store.location import DEFAULT_PATH, check_file_name, is_mongo
from crawler.store.models import Job
from crawler.store.pages import Pages
from crawler.store.pruning import forget, prune
from crawler.store.publications import Publications
from crawler.store.records import Records
from crawler.store.sources import Sources
from crawler.store.verdicts import Verdicts
from crawler.store.workers import Workers
from extraction.schemas import Schema

__all__ = ["DEFAULT_PATH", "Store", "is_mongo", "open_store"]

# Seconds to wait for a MongoDB that has gone away, or for an SQLite file that is busy.
PATIENCE = 60.0


class Store:
    """Synchronous, and safe to call from any thread. Closing it gives up all that it holds."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.location = backend.location
        self.workers = Workers(backend)
        self.harvests = Harvests(backend, self.workers)
        self.pages = Pages(backend)
        self.sources = Sources(backend)
        self.gathered = Gathered(backend)
        self.findings = Findings(backend)
        self.records = Records(backend, self.findings)
        self.changes = Changes(backend, self.workers)
        self.publications = Publications(backend, self.workers)
        self.lessons = Lessons(backend)
        self.verdicts = Verdicts(backend)
        self.appointments = Appointments(backend)

    def prune(self, job: Job, keep_pages: int, keep_harvests: int) -> None:
        """Keep so many of a job's newest harvests, 0 meaning all. Records and changes all stay."""
        prune(self._backend, self.harvests, job, keep_pages, keep_harvests)

    def forget(self, site: str) -> None:
        """Remove all that is known of a site, unless it is being harvested."""
        with self.publications.exclusively(site), self.workers.holding("begin"):
            forget(self._backend, self.harvests, self.workers, site)

    def describe(self, schema: Schema) -> None:
        """Let the store's own query language see this schema's records with their types."""
        self._backend.describe(schema)

    def close(self) -> None:
        self.workers.leave()
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_store(
    location: str | Path,
    database: str | None = None,
    *,
    create: bool = True,
    patience: float = PATIENCE,
) -> Store:
    """Open a MongoDB URI or a file. Without `create` it must exist. An older one is migrated."""
    location = str(location)
    if is_mongo(location):
        with warnings.catch_warnings():
            # The driver's TLS code warns of ciphers that it merely imports.
            warnings.filterwarnings("ignore", module=r"pymongo\.")
            from crawler.store.backends.mongo import MongoBackend

        return Store(MongoBackend(location, database, create=create, patience=patience))
    check_file_name(location)
    return Store(SqliteBackend(Path(location).expanduser(), create=create, patience=patience))
