"""A harvest's way to its store: one thread, and pages written in batches."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from crawler.store import Store
from crawler.store.models import Harvest, StoredPage
from extraction.limits import MIB

Result = TypeVar("Result")

# A killed harvest fetches its unwritten pages again, so they are few and do not wait long.
MOST_UNWRITTEN = 16
BATCH_BYTES = 4 * MIB
BATCH_SECONDS = 0.05


class StoreWriter:
    """`on_written` is told of each batch, and `on_failure` of the error that ends all writing."""

    def __init__(self, store: Store, harvest: Harvest) -> None:
        self.store = store
        self.harvest = harvest
        self.on_written: Callable[[Sequence[StoredPage]], None] = lambda pages: None
        self.on_failure: Callable[[Exception], None] = lambda error: None
        self._thread = ThreadPoolExecutor(1, "store")
        self._pages: list[StoredPage] = []
        self._sources: dict[str, bytes] = {}
        self._bytes = 0
        # The pages that wait, and those being written.
        self._unwritten = 0
        self._due = asyncio.Event()
        self._writer: asyncio.Task[None] | None = None
        self._failed = False

    @property
    def behind(self) -> bool:
        """Whether so much is unwritten that no more should be downloaded for now."""
        return self._unwritten >= MOST_UNWRITTEN or self._bytes >= BATCH_BYTES

    async def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)

    def add(self, pages: Sequence[StoredPage], source: bytes | None = None) -> None:
        """Have the pages written soon, in this order. The source is the first one's."""
        if self._failed:
            return
        self._pages += pages
        self._unwritten += len(pages)
        if source is not None and pages[0].content_hash:
            self._sources[pages[0].content_hash] = source
            self._bytes += len(source)
        if self.behind:
            self._due.set()
        if self._writer is None:
            self._writer = asyncio.create_task(self._write_all())

    async def flush(self) -> None:
        while self._writer is not None:
            self._due.set()
            await asyncio.shield(self._writer)

    async def close(self) -> None:
        await self.flush()
        await self.call(self.store.close)
        self._thread.shutdown()

    async def _write_all(self) -> None:
        try:
            while self._pages:
                timer = asyncio.get_running_loop().call_later(BATCH_SECONDS, self._due.set)
                await self._due.wait()
                timer.cancel()
                self._due.clear()
                pages, sources = self._pages, self._sources
                self._pages, self._sources, self._bytes = [], {}, 0
                await self.call(self._write, pages, sources)
                self._unwritten -= len(pages)
                self.on_written(pages)
        except Exception as error:
            self._failed = True
            self.on_failure(error)
        finally:
            self._writer = None

    def _write(self, pages: list[StoredPage], sources: dict[str, bytes]) -> None:
        self.store.sources.put(sources)
        self.store.pages.put(self.harvest, pages)
