"""Which worker took which page of a shared harvest, and how often it has been tried."""

from collections.abc import Iterator, Sequence

import msgspec

from crawler.store.backends.base import Backend, batches
from crawler.store.layout import ATTEMPTS, PAGES
from crawler.store.models import Attempt, Harvest
from crawler.store.pages import row_id
from crawler.store.workers import Workers


class Attempts:
    def __init__(self, backend: Backend, workers: Workers) -> None:
        self._backend = backend
        self._workers = workers

    def take(self, harvest: Harvest, urls: Sequence[str]) -> dict[str, int]:
        """Note that this worker is about to read these pages. Gives which try it is, from 1."""
        ids = {url: row_id(harvest, url) for url in urls}
        earlier = self._backend.get(ATTEMPTS, ids.values(), ["tries"])
        tries = {url: earlier.get(key, {}).get("tries", 0) + 1 for url, key in ids.items()}
        taker = {"harvest": harvest.id, "worker": self._workers.id}
        rows = [{"_id": ids[url], "url": url, "tries": n, **taker} for url, n in tries.items()]
        self._backend.put(ATTEMPTS, rows)
        return tries

    def count(self, harvest: Harvest) -> int:
        """How many distinct pages all workers together have taken."""
        return self._backend.count(ATTEMPTS, {"harvest": harvest.id})

    def open(self, harvest: Harvest) -> Iterator[Attempt]:
        """The pages that were taken and are not stored, whether or not their workers still live."""
        for batch in batches(self._backend.scan(ATTEMPTS, {"harvest": harvest.id})):
            stored = self._backend.get(PAGES, (row["_id"] for row in batch), ["_id"])
            yield from (msgspec.convert(row, Attempt) for row in batch if row["_id"] not in stored)
