"""The one spider: it yields an item for each page, a request for each link, and then records."""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from crawler.configuration import check_settings, slips
from crawler.errors import AlreadyRunning, HarvestError, UsageError
from crawler.export.csv_feed import wants_columns
from crawler.extensions.ending import Ending, after_error, sentence_for
from crawler.extensions.feeds import check_feeds
from crawler.extensions.logs import guard_logs
from crawler.frontier.messages import Callbacks, local_request
from crawler.frontier.request import PageRequest
from crawler.frontier.shared.sharing import Sharing
from crawler.harvest.policy import Policy
from crawler.harvest.webhook import announce_breakdown
from crawler.limits import limits_of
from crawler.middlewares.headers import refuse_private_headers
from crawler.middlewares.login import read_credentials
from crawler.pipelines import PIPELINES
from crawler.pipelines.context import Context
from crawler.spiders.arguments import read_arguments
from crawler.spiders.harvesting import Harvesting
from crawler.spiders.hosts import Host, Hosts
from crawler.store.location import location_in
from crawler.store.models import UNFINISHED

if TYPE_CHECKING:
    from crawler.browser import Renderer

logger = logging.getLogger(__name__)

COMPONENTS: dict[str, dict[str, int | None]] = {
    "ITEM_PIPELINES_BASE": {**PIPELINES},
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "crawler.frontier.carrying.CarryMiddleware": 1,
        "crawler.middlewares.sessions.SessionMiddleware": 585,
    },
    "EXTENSIONS_BASE": {
        "scrapy.extensions.feedexport.FeedExporter": None,
        "crawler.extensions.feeds.RecordFeeds": 0,
    },
}


class LogicalDocSpider(Spider):
    """Wrong arguments or settings raise `UsageError`. All else is in `ending` once it closes."""

    name = "logicaldoc"
    # Both are there once the harvest has begun.
    context: Context
    _harvesting: Harvesting

    def __init__(self, start: str = "", _host: Host | None = None, **arguments: Any) -> None:
        # Scrapy makes each argument an attribute, and `start` is the name of a method.
        super().__init__(**arguments)
        self._given = {"start": start, **arguments}
        self._host = _host
        self._has_begun = False
        self._hosts: Hosts | None = None
        self._sharing: Sharing | None = None
        self.renderer: Renderer | None = None
        self.ending: Ending | None = None
        self.failure: Exception | None = None
        # For the feeds.
        self.gave_all_records = False
        self.columns: list[str] = []

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Ours go beside Scrapy's own components, so that a user's do not replace them."""
        for name, components in COMPONENTS.items():
            settings.set(name, {**settings.getdict(name), **components}, "spider")
        settings.set("SCHEDULER", "crawler.frontier.scheduler.Scheduler", "cmdline")
        settings.set("ITEM_PROCESSOR", "crawler.pipelines.processor.ItemProcessor", "cmdline")
        # A harvest resumes from its store, and saved requests would be fetched twice.
        settings.set("JOBDIR", None, "cmdline")

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        guard_logs()
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._configure(crawler.settings)
        return spider

    @property
    def redis_namespace(self) -> str | None:
        return self._sharing.namespace if self._sharing else None

    async def start(self) -> AsyncIterator[Request]:
        if self._arguments.page_list:
            yield local_request(self._harvest_hosts)
            return
        try:
            pool = self._host.pool if self._host else None
            self._harvesting = Harvesting(
                self.crawler, self._arguments, self._policy, self.renderer, self._sharing, pool
            )
            self.context, self._has_begun = self._harvesting.context, True
            callbacks = Callbacks(self.parse, self._failed, self._plan, self._help)
            self._harvesting.walk(callbacks, self._break_off)
            # Workers wait for their turn to plan.
            entries = None if self._sharing else await self._harvesting.rounds.open_next()
        except Exception as error:
            self._fail(error)
            raise CloseSpider("failed") from error
        for request in self._harvesting.scheduler.offer(entries or ()):
            yield request

    async def parse(self, response: Response, asked: PageRequest) -> AsyncIterator[object]:
        async for output in self._harvesting.visitor.answered(asked, response):
            yield output

    async def closed(self, reason: str) -> None:
        if self._has_begun:
            ending = await self._harvesting.close()
            self.ending = self.ending or ending
        elif self._hosts:
            ending = self._hosts.close()
            self.ending = self.ending or ending

    def _configure(self, settings: BaseSettings) -> None:
        check_settings(settings)
        for slip in () if self._host else slips(settings):
            logger.warning("%s", slip)
        self._arguments = (
            self._host.arguments if self._host else read_arguments(self._given, limits_of(settings))
        )
        self._policy = Policy.from_settings(settings)
        self._policy.expected.check(self._arguments.config.schemas)
        check_feeds(settings.getdict("FEEDS"), location_in(settings))
        self.start_url = self._arguments.job.start
        self.given_url = self._arguments.given_url
        if login_url := self._arguments.login_url:
            self.credentials = read_credentials(login_url, self.start_url, settings)
        if self._arguments.page_list:
            if len(self._arguments.page_list.servers) > 1:
                refuse_private_headers(settings)
            self._hosts_settings = self.crawler.settings.copy()
            return
        if (mode := self._arguments.config.render) != "never":
            from crawler.browser import Renderer

            self.renderer = Renderer(self.crawler, mode)
        try:
            self._sharing = Sharing.if_asked(settings, self._arguments.harvest_name)
        except HarvestError as error:
            self._announce(error)
            raise

    def _failed(self, failure: Failure) -> None:
        asked = failure.request.cb_kwargs["asked"]  # type: ignore[attr-defined]
        self._harvesting.visitor.failed(asked, failure.value or Exception())

    async def _plan(self, response: Response) -> AsyncIterator[object]:
        """The queue is dry: yield the requests of another round, or else finish."""
        scheduler = self._harvesting.scheduler
        try:
            if (entries := await self._harvesting.rounds.open_next()) is not None:
                for request in scheduler.offer(entries):
                    yield request
                return
            scheduler.end()
            # Another worker may have finished it.
            if self._harvesting.harvest.state in UNFINISHED:
                async for item in self._finish():
                    yield item
        except Exception as error:
            scheduler.fail(error)

    async def _help(self, response: Response) -> AsyncIterator[object]:
        """Another worker is finishing: yield the things of the batches that it has yet to read."""
        try:
            async for thing in self._harvesting.finishing().help():
                yield thing
        except Exception as error:
            self._harvesting.scheduler.fail(error)

    async def _finish(self) -> AsyncIterator[object]:
        async for thing in self._harvesting.finishing().lead():
            yield thing
        # After a held harvest, the feeds stay as the last one that was trusted left them.
        if not self._host and self._harvesting.harvest.state != "held":
            async for record in self._records(self._harvesting):
                yield record

    async def _harvest_hosts(self, response: Response) -> AsyncIterator[object]:
        try:
            self._hosts = Hosts(self.crawler, self._arguments, self._hosts_settings)
            if await self._hosts.harvest():
                async for record in self._records(self._hosts):
                    yield record
        except Exception as error:
            self._fail(error)

    async def _records(self, source: Harvesting | Hosts) -> AsyncIterator[object]:
        if wants_columns(self.settings):
            self.columns = await source.columns()
        async for record in source.records():
            yield record
        self.gave_all_records = True

    def _break_off(self, error: Exception) -> None:
        self._fail(error)
        self._closing = asyncio.create_task(self.crawler.engine.close_spider_async(reason="failed"))

    def _fail(self, error: Exception) -> None:
        logger.debug("The harvest failed", exc_info=error)
        # The cause is all that there is to tell.
        logging.getLogger("scrapy.statscollectors").setLevel(logging.WARNING)
        self.failure, self.ending = error, after_error(error)
        if self._has_begun:
            self._harvesting.note_failure(error)
        if not isinstance(error, AlreadyRunning | UsageError):
            self._announce(error)

    def _announce(self, error: Exception) -> None:
        begun = self._harvesting.harvest if self._has_begun else None
        # One that has ended has told of that itself.
        if begun is None or begun.state in UNFINISHED:
            announce_breakdown(self._arguments.job, begun, sentence_for(error), self._policy)
