"""One process's part in a harvest: it opens what the walk needs, and closes it all again."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from datetime import timedelta
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler

from crawler.analysis.pool import AnalysisPool
from crawler.configuration import open_pool
from crawler.extensions import ending
from crawler.extensions.progress import Progress, is_live, show_progress
from crawler.frontier.carrying import Carrying, Mode
from crawler.frontier.checkpoint import StartError, retry_losses
from crawler.frontier.messages import Callbacks
from crawler.frontier.queue import LinkQueue, LocalQueue
from crawler.frontier.scheduler import Scheduler
from crawler.frontier.shared.sharing import Sharing
from crawler.harvest import publishing
from crawler.harvest.policy import Policy
from crawler.pipelines.context import Context
from crawler.pipelines.reading import Reader
from crawler.pipelines.walls import BehindLogin
from crawler.reextraction import Rereader
from crawler.spiders.arguments import Arguments, with_lessons
from crawler.spiders.feeding import columns_of, records_of
from crawler.spiders.finishing import Finishing
from crawler.spiders.rounds import Rounds
from crawler.spiders.visitor import Visitor
from crawler.store import Store, open_store
from crawler.store.location import location_in
from crawler.store.models import UNFINISHED, Harvest, Json
from crawler.store.writer import StoreWriter

if TYPE_CHECKING:
    from crawler.browser import Renderer

logger = logging.getLogger(__name__)

LIMITS_OF_A_RUN = ("CLOSESPIDER_TIMEOUT", "CLOSESPIDER_PAGECOUNT")
LONGEST_HARVEST = timedelta(days=30)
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
        pool: AnalysisPool | None,
    ) -> None:
        """Given no `pool`, it has its own."""
        scheduler, shared = crawler.engine.scheduler, sharing is not None
        assert isinstance(scheduler, Scheduler)
        self._crawler = crawler
        self._arguments = arguments
        self._policy = policy
        self._location = location_in(crawler.settings)
        self._database = crawler.settings["MONGO_DATABASE"]
        self._writer = writer = self._begin(shared=shared)
        if self._arguments.config.key != arguments.config.key:
            # A pool that several sites share knows none's lessons.
            arguments, pool = self._arguments, None
        self._pool = pool or open_pool(arguments.config, crawler.settings)
        self._owns_pool = pool is None
        self._queue: LinkQueue
        self._queue, tasks = sharing.open(writer) if sharing else (LocalQueue(), None)
        self.scheduler = scheduler
        days = crawler.settings.getfloat("REFRESH_DAYS") if arguments.refresh == "changed" else None
        self._carrying = Carrying(writer.store, writer.harvest, Mode(arguments.max_pages, days))
        self.visitor = Visitor(crawler, scheduler, arguments)
        sitemap_pages = self.visitor.sitemap_pages
        self.rounds = Rounds(scheduler, writer, self._carrying, sitemap_pages, shared=shared)
        self.context = Context(
            config=arguments.config,
            policy=policy,
            reader=Reader(crawler, writer, self._pool, renderer),
            reread=Rereader(writer.store, arguments.config, crawler.settings).records,
            scheduler=scheduler,
            writer=writer,
        )
        self._finishing = Finishing(crawler, self.context, arguments, tasks)
        self._joining = self._stopping = False
        # The hosts of a list run side by side, and a terminal has one live line.
        live = is_live(crawler.settings) and not arguments.job.listed
        progress = show_progress(self._measure, live=live)
        self._meter = asyncio.create_task(progress)

    @property
    def harvest(self) -> Harvest:
        return self._writer.harvest

    def walk(self, callbacks: Callbacks, on_failure: Callable[[Exception], None]) -> None:
        """Set the scheduler going. It asks the spider to plan whenever the queue is dry."""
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
        self.scheduler.begin(
            self._writer,
            self._queue,
            callbacks,
            listed=self._arguments.pages,
            backlog=self._pool.capacity,
            carrying=self._carrying,
            comparable=self.context.reader.comparable if revisiting else None,
            on_failure=on_failure,
        )

    def note_failure(self, error: Exception) -> None:
        """Only a site that cannot be entered ends the harvest for good."""
        if isinstance(error, StartError | BehindLogin):
            store = self._writer.store
            self._writer.harvest = publishing.fail(store, self.harvest, str(error), self._policy)

    def finishing(self) -> Finishing:
        """The walk is over, and joining can use the memory that it held."""
        self._joining = True
        self._close_pool()
        self.scheduler.policy = None
        return self._finishing

    async def columns(self) -> list[str]:
        """The columns of a CSV feed."""
        store, schemas = self._writer.store, self._arguments.config.schemas
        return await self._writer.call(columns_of, store, [self.harvest], schemas)

    def records(self) -> AsyncIterator[Json]:
        return records_of(self._writer.store, [self.harvest], self._writer.call)

    async def close(self) -> ending.Ending:
        self._meter.cancel()
        self._close_pool()
        await self._writer.flush()
        ended = self.harvest.state not in UNFINISHED
        await self._queue.close(ended=ended)
        await self._writer.close()
        if ended:
            return ending.after_harvest(self.harvest, self._location, self._database)
        return ending.after_interruption()

    def _close_pool(self) -> None:
        if self._owns_pool:
            self._pool.close()

    def _begin(self, *, shared: bool) -> StoreWriter:
        store = open_store(self._location, self._database, patience=self._policy.patience)
        try:
            self._arguments = with_lessons(self._arguments, store)
            harvest = store.harvests.begin(
                self._arguments.job,
                name=self._arguments.harvest_name,
                shared=shared,
                resume_within=self._resume_within(store),
            )
            alone = not shared or len(store.workers.live(harvest.id)) == 1
            if harvest.state == "running" and alone:
                retry_losses(store, harvest)
        except BaseException:
            store.close()
            raise
        return StoreWriter(store, harvest)

    def _resume_within(self, store: Store) -> timedelta:
        """A harvest that is cut short on every run would never end if each began afresh."""
        is_limited = any(map(self._crawler.settings.getfloat, LIMITS_OF_A_RUN))
        last = store.harvests.last(self._arguments.job, ["published", "held", "abandoned"])
        if is_limited or (last is not None and last.state == "abandoned"):
            return max(LONGEST_HARVEST, self._policy.resume_within)
        return self._policy.resume_within

    def _measure(self) -> Progress:
        if not (self._crawler.crawling or self._stopping):
            self._stopping = True
            logger.info("Stopping after the pages in hand; a second Ctrl-C stops at once")
        states = self.scheduler.states
        progress = Progress(states["read"], self._queue.waiting, states["lost"], self._joining)
        self._writer.store.workers.report(asdict(progress))
        return progress
