"""One process's part in a harvest: it opens what the walk needs, and closes it all again."""

import asyncio
import logging
from collections.abc import AsyncIterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler

from crawler.batching import batches
from crawler.configuration import open_pool
from crawler.export import rows
from crawler.extensions import ending
from crawler.extensions.progress import Progress, is_live, show_progress
from crawler.frontier.checkpoint import StartError, retry_losses
from crawler.frontier.queue import LinkQueue, LocalQueue
from crawler.frontier.scheduler import Walk
from crawler.frontier.shared.sharing import Sharing
from crawler.harvest import publishing
from crawler.harvest.policy import Policy
from crawler.pipelines.join import WalkedSite
from crawler.pipelines.tree import Reader
from crawler.spiders.arguments import Arguments
from crawler.spiders.effort import effort_of
from crawler.spiders.gone import GoneCheck
from crawler.spiders.visitor import Visitor
from crawler.store import open_store
from crawler.store.location import location_in
from crawler.store.models import UNFINISHED, Harvest, Json
from crawler.store.writer import StoreWriter

if TYPE_CHECKING:
    from crawler.browser import Renderer

logger = logging.getLogger(__name__)

MOVED = "The site %s was last harvested at %s; another shop needs its own -a site=NAME"


class Harvesting:
    """Making one begins, resumes or joins the harvest in the store."""

    def __init__(
        self,
        crawler: Crawler,
        arguments: Arguments,
        policy: Policy,
        renderer: "Renderer | None",
        sharing: Sharing | None,
    ) -> None:
        self._crawler = crawler
        self._arguments = arguments
        self._policy = policy
        self._location = location_in(crawler.settings)
        self._database = crawler.settings["MONGO_DATABASE"]
        self._writer = self._begin(shared=sharing is not None)
        self._pool = open_pool(arguments.config, crawler.settings)
        budget = arguments.max_pages
        queue: LinkQueue = sharing.queue(self._writer, budget) if sharing else LocalQueue(budget)
        self._walk = Walk(crawler, self._writer, queue, self._pool.capacity)
        reader = Reader(crawler, self._writer, self._pool, renderer)
        self._visitor = Visitor(crawler, self._walk, self._writer, reader, budget)
        self._joining = False
        progress = show_progress(self._measure, live=is_live(crawler.settings))
        self._meter = asyncio.create_task(progress)

    @property
    def harvest(self) -> Harvest:
        return self._writer.harvest

    async def walk(self) -> bool:
        """True when it falls to this process to finish the harvest."""
        store, harvest = self._writer.store, self.harvest
        stored = store.pages.count(harvest)
        doing = f"Going on, after {stored:,} pages, with" if stored else "Beginning"
        logger.info("%s harvest %s of %s", doing, harvest.id, harvest.job.start)
        if server := store.harvests.moved_from(harvest):
            logger.warning(MOVED, harvest.job.site, server)
        if stored:
            # Whatever killed the last process may have been a page.
            self._pool.isolate()
        revisiting = any(one.id != harvest.id for one in store.harvests.find(site=harvest.job.site))
        try:
            return await self._walk.run(self._visitor.send, revisiting=revisiting)
        except StartError as error:
            self._writer.harvest = publishing.fail(store, harvest, str(error), self._policy)
            raise
        except asyncio.CancelledError:
            logger.info("Stopping after the pages in hand; a second Ctrl-C stops at once")
            self._visitor.withdraw()
            raise

    async def walked_site(self) -> WalkedSite:
        self._joining = True
        # Joining can use the memory that these held.
        self._pool.close()
        self._walk.course = None
        if self.harvest.state == "running":
            self.harvest.budget_spent = self._walk.queue.waiting > 0
            self.harvest.stats = await self._writer.call(
                effort_of, self._writer.store, self.harvest
            )
            self.harvest.stats["schema_sources"] = self._arguments.config.sources
        schemas, enquiry = self._arguments.config.schemas, GoneCheck(self._crawler)
        return WalkedSite(self._writer, schemas, self._policy, enquiry.is_withdrawn)

    async def columns(self) -> list[str]:
        """The columns of a CSV feed."""
        schemas, records = self._arguments.config.schemas, self._writer.store.records
        found = await self._writer.call(rows.columns, records.of_harvest(self.harvest))
        return list(dict.fromkeys([*rows.declared_columns(schemas), *found]))

    async def records(self) -> AsyncIterator[Json]:
        unread = batches(self._writer.store.records.of_harvest(self.harvest))
        while batch := await self._writer.call(lambda: next(unread, None)):
            for record in batch:
                yield record

    async def close(self) -> ending.Ending:
        self._meter.cancel()
        self._pool.close()
        await self._writer.flush()
        ended = self.harvest.state not in UNFINISHED
        self._walk.queue.close(ended=ended)
        await self._writer.close()
        if ended:
            return ending.after_harvest(self.harvest, self._location, self._database)
        if self._walk.failure:
            return ending.after_error(self._walk.failure)
        return ending.after_interruption()

    def _begin(self, *, shared: bool) -> StoreWriter:
        store = open_store(self._location, self._database, patience=self._policy.patience)
        try:
            harvest = store.harvests.begin(
                self._arguments.job,
                name=self._arguments.harvest_name,
                shared=shared,
                resume_within=self._policy.resume_within,
            )
            alone = not shared or len(store.workers.live(harvest.id)) == 1
            if harvest.state == "running" and alone:
                retry_losses(store, harvest)
        except BaseException:
            store.close()
            raise
        return StoreWriter(store, harvest)

    def _measure(self) -> Progress:
        states, queued = self._walk.states, self._walk.queue.waiting
        progress = Progress(states["read"], queued, states["lost"], self._joining)
        self._writer.store.workers.report(asdict(progress))
        return progress
