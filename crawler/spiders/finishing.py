"""The steps after the walk: the site is joined, read a batch at a time, and published.

One worker leads. Each batch is a task that any worker may take, and waits in the store once it is
read, so that a kill costs only the batches in hand.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec
from scrapy.crawler import Crawler

from crawler.batching import batches
from crawler.errors import HarvestError, StoreError
from crawler.harvest.publishing import publish
from crawler.harvest.screening import screen_pages
from crawler.pipelines.context import Context
from crawler.pipelines.items import Batch, ThingItem
from crawler.pipelines.join import things_of
from crawler.pipelines.review import review
from crawler.pipelines.site import StoredSite
from crawler.spiders.arguments import Arguments
from crawler.spiders.effort import effort_of
from crawler.store.models import digest
from extraction.records import Record

if TYPE_CHECKING:
    from crawler.frontier.shared.tasks import Tasks

POLL_SECONDS = 0.1


class Finishing:
    def __init__(
        self, crawler: Crawler, context: Context, arguments: Arguments, tasks: "Tasks | None"
    ) -> None:
        self._crawler = crawler
        self._context = context
        self._writer = context.writer
        self._arguments = arguments
        self._tasks = tasks
        self._site: StoredSite | None = None
        # It names the pages, the things and the pipelines that a batch depends on.
        self._plan = ""
        self._edited = 0
        self._dropped: set[str] = set()

    async def lead(self) -> AsyncIterator[ThingItem]:
        """If a killed worker had begun to publish, only that is completed."""
        writer = self._writer
        if writer.harvest.state == "running":
            try:
                async for item in self._read_all():
                    yield item
            except HarvestError:
                # The pipeline that failed may be mended, and must then see every record.
                await writer.call(writer.store.gathered.clear, writer.harvest)
                raise
        await writer.call(self._publish)

    async def help(self) -> AsyncIterator[ThingItem]:
        assert self._tasks is not None
        site = self._site or await self._writer.call(self._join)
        while self._site and self._crawler.crawling and (task := await self._tasks.take()):
            if task.plan != self._plan:
                # A new leader has fetched more pages since we joined them.
                self._site = None
            elif not await self._writer.call(self._stored, task.number):
                async for item in self._read(site, task.number):
                    yield item
            await self._tasks.acknowledge(task)

    async def _read_all(self) -> AsyncIterator[ThingItem]:
        call, tasks = self._writer.call, self._tasks
        self._site = None
        await call(self._review)
        if tasks:
            await tasks.announce()
        site = await call(self._join)
        await call(site.save_places)
        if tasks:
            await tasks.offer(self._plan, site.independent_batches())
            async for item in self.help():
                yield item
            while await tasks.are_in_hand():
                await asyncio.sleep(POLL_SECONDS)
            await tasks.withdraw()
        self._site = site
        for number in range(site.batch_count):
            while not (batch := await call(self._stored, number)):
                async for item in self._read(site, number):
                    yield item
            site.note(number, batch.tally)
            self._edited += sum(bool(record.edits) for record in batch.records)
            self._dropped |= batch.dropped
        await call(site.note_doubts)

    def _review(self) -> None:
        """All that changes the stored pages, before any worker joins them."""
        store, harvest, listed = self._writer.store, self._writer.harvest, self._arguments.pages
        harvest.stats = effort_of(store, harvest) | {"schema_sources": self._context.config.sources}
        screen_pages(store, harvest)
        for urls in batches(listed):
            pages = store.pages.get_many(harvest, urls)
            for url, page in pages.items():
                page.notes["row"] = list(listed[url].cells.items())
            store.pages.put(harvest, list(pages.values()))
        review(store, harvest)

    def _join(self) -> StoredSite:
        site = StoredSite(self._writer.store, self._writer.harvest, self._context.config.schemas)
        pipelines = self._crawler.settings.getdict("ITEM_PIPELINES")
        self._site, self._plan = site, digest(site.signature(), sorted(map(str, pipelines.items())))
        return site

    async def _read(self, site: StoredSite, number: int) -> AsyncIterator[ThingItem]:
        writer, batch = self._writer, Batch()
        async for item in things_of(site, number, batch, writer):
            yield item
            await item.processed()
        await writer.call(writer.store.gathered.put, writer.harvest, self._name(number), batch)

    def _stored(self, number: int) -> Batch | None:
        stored = self._writer.store.gathered.get(self._writer.harvest, self._name(number))
        return msgspec.convert(stored, Batch) if stored else None

    def _name(self, number: int) -> str:
        return f"{self._plan}:{number}"

    def _publish(self) -> None:
        context, writer = self._context, self._writer
        store, harvest, schemas = writer.store, writer.harvest, context.config.schemas
        if self._edited or self._dropped:
            harvest.stats["pipelines"] = {"edited": self._edited, "dropped": len(self._dropped)}
        records = self._records(self._site.batch_count if self._site else 0)
        # Publishing can use its memory.
        self._site = None
        writer.harvest = publish(
            store, harvest, records, schemas, context.policy, context.reread, self._dropped
        )
        # What is left goes when the harvest's pages are pruned.
        with suppress(StoreError):
            store.gathered.clear(harvest)

    def _records(self, batch_count: int) -> Iterator[Record]:
        for number in range(batch_count):
            if not (batch := self._stored(number)):
                raise StoreError("Records that were read have vanished from the store.")
            yield from batch.records
