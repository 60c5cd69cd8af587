"""A list of pages: each of its hosts is harvested by a crawler of its own, in this process.

So each has its own politeness, session and place in the store, and none waits for another.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import NamedTuple

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from crawler.analysis.pool import AnalysisPool
from crawler.configuration import open_pool
from crawler.errors import Status
from crawler.extensions import ending
from crawler.harvest.policy import Policy
from crawler.pipelines.processor import ItemProcessor
from crawler.spiders.arguments import Arguments
from crawler.spiders.feeding import columns_of, records_of
from crawler.spiders.page_list import PageList
from crawler.store import Store, open_store
from crawler.store.location import location_in
from crawler.store.models import UNFINISHED, Harvest, Job, Json

logger = logging.getLogger(__name__)

HOSTS_AT_A_TIME = 16
WAKING_SECONDS = 0.25
ROWS_SHOWN = 20


class Host(NamedTuple):
    """What the crawler of the list gives to the crawler of one host."""

    arguments: Arguments
    pool: AnalysisPool


class Hosts:
    def __init__(self, crawler: Crawler, arguments: Arguments, settings: Settings) -> None:
        """`settings` are the crawler's, from before its add-ons changed them."""
        assert arguments.page_list is not None
        self._crawler = crawler
        self._arguments = arguments
        self._list: PageList = arguments.page_list
        self._unapplied = settings
        self._location = location_in(crawler.settings)
        self._database = crawler.settings["MONGO_DATABASE"]
        patience = Policy.from_settings(crawler.settings).patience
        self._store: Store = open_store(self._location, self._database, patience=patience)
        self._pool = open_pool(arguments.config, crawler.settings)
        self._places = asyncio.Semaphore(HOSTS_AT_A_TIME)
        self._running: set[Crawler] = set()
        self._endings: dict[str, ending.Ending] = {}
        self._harvests: dict[str, Harvest] = {}

    async def harvest(self) -> bool:
        """False if it was stopped before the end, or has no harvest to give."""
        for sentence in self._list.bad_rows:
            logger.warning("Skipped %s", sentence)
        hosts = [*map(self._arguments.of_server, self._list.servers), *self._dropped_hosts()]
        everything = asyncio.gather(*map(self._harvest_host, hosts))
        while not everything.done():
            await asyncio.wait([everything], timeout=WAKING_SECONDS)
            if not self._crawler.crawling:
                await asyncio.gather(*(one.stop_async() for one in list(self._running)))
        await everything
        return bool(self._harvests) and ending.after_interruption() not in self._endings.values()

    async def columns(self) -> list[str]:
        schemas = self._arguments.config.schemas
        return await asyncio.to_thread(columns_of, self._store, self._published(), schemas)

    def records(self) -> AsyncIterator[Json]:
        """A host whose harvest failed or is held gives its last published records."""
        return records_of(self._store, self._published(), asyncio.to_thread)

    def close(self) -> ending.Ending:
        self._pool.close()
        with self._store:
            unread = [*self._list.bad_rows, *self._unread_rows()]
        lines = [line for server in sorted(self._endings) for line in self._lines_of(server)]
        lines += [f"No page from {sentence}" for sentence in unread[:ROWS_SHOWN]]
        if len(unread) > ROWS_SHOWN:
            lines.append(f"No page from {len(unread) - ROWS_SHOWN:,} more rows.")
        statuses = {one.status for one in self._endings.values()}
        if not statuses or statuses <= {Status.FAILED, Status.USAGE}:
            return ending.Ending(max(statuses, default=Status.FAILED), lines)
        status = Status.COMPLETE if statuses == {Status.COMPLETE} else Status.PARTIAL
        return ending.Ending(status, [*lines, *ending.whereabouts(self._location, self._database)])

    async def _harvest_host(self, arguments: Arguments) -> None:
        server = arguments.job.server
        async with self._places:
            self._endings[server] = ending.after_interruption()
            if not self._crawler.crawling:
                return
            crawler = Crawler(self._crawler.spidercls, self._settings())
            self._running.add(crawler)
            try:
                await crawler.crawl_async(_host=Host(arguments, self._pool))
            except Exception as error:
                self._endings[server] = ending.after_error(error)
            else:
                self._endings[server] = crawler.spider.ending or self._endings[server]  # type: ignore[union-attr]
            self._running.discard(crawler)
        if (
            harvest := self._store.harvests.last(arguments.job)
        ) and harvest.state not in UNFINISHED:
            self._harvests[server] = harvest

    def _settings(self) -> Settings:
        """The feeds and the user's pipelines stay here, so that each is opened once."""
        processor = self._crawler.engine.scraper.itemproc
        assert isinstance(processor, ItemProcessor)
        before_store = processor.before_store

        class UsersPipelines:
            async def process_item(self, item: object) -> object:
                return await before_store.process_item_async(item)

        settings = self._unapplied.copy()
        for name in ("FEEDS", "ITEM_PIPELINES"):
            del settings[name]
        own = {"FEEDS": {}, "ITEM_PIPELINES": {UsersPipelines: 0}, "STATS_DUMP": False}
        settings.setdict(own | {"LOG_FILE_APPEND": True}, "cmdline")
        return settings

    def _dropped_hosts(self) -> Iterator[Arguments]:
        """Those that the file no longer names are harvested with no pages, so their records go."""
        for last in self._store.harvests.last_of_jobs(states=["published"]):
            job = last.job
            is_ours = (job.listed, job.schemas) == (
                str(self._list.path),
                self._arguments.job.schemas,
            )
            if is_ours and job.server not in self._list.servers and last.counts.get("records"):
                job = replace(job, arguments=self._arguments.job.arguments)
                yield replace(
                    self._arguments,
                    job=job,
                    given_url=job.start,
                    harvest_name=None,
                    login_url=None,
                    page_list=None,
                )

    def _published(self) -> list[Harvest]:
        jobs: Iterator[Job] = (self._arguments.of_server(one).job for one in self._list.servers)
        return [last for job in jobs if (last := self._store.harvests.last(job, ["published"]))]

    def _lines_of(self, server: str) -> list[str]:
        end, harvest = self._endings[server], self._harvests.get(server)
        if harvest and harvest.status == end.status != Status.FAILED:
            return ending.harvest_lines(harvest)
        return [f"{server}: {line}" for line in end.lines]

    def _unread_rows(self) -> Iterator[str]:
        """Lost pages are named already."""
        for server, harvest in self._harvests.items():
            listed = self._list.servers.get(server, {})
            for url, page in self._store.pages.get_many(harvest, listed, heavy=()).items():
                if page.state in ("dead", "left"):
                    yield f"{listed[url].where}: {page.cause}."
