"""`scrapy crawl`, with a harvest's closing lines and exit status."""

import asyncio
import gc
import logging
import sys
from argparse import Namespace
from contextlib import suppress

from scrapy import signals
from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import UsageError as ScrapyUsageError

from crawler.analysis.model import ALLOCATIONS_BETWEEN_COLLECTIONS
from crawler.configuration import check_settings
from crawler.errors import HarvestError, UsageError
from crawler.extensions.ending import Ending, after_error, after_interruption
from crawler.extensions.feeds import RecordFeeds
from crawler.extensions.logs import check_log_file, guard_logs, quieten_scrapy
from crawler.extensions.progress import is_live
from crawler.spiders.logicaldoc import LogicalDocSpider

logger = logging.getLogger(__name__)


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: Namespace) -> None:
        assert self.settings is not None
        guard_logs()
        try:
            super().process_options(args, opts)
            check_settings(self.settings)
            check_log_file(self.settings)
        except (ScrapyUsageError, UsageError) as error:
            ending = after_error(UsageError(str(error)))
            print(ending, file=sys.stderr)
            sys.exit(ending.status)
        # Scrapy introduces itself before `run`, and resets its loggers' levels as it does.
        logging.getLogger("scrapy.utils.log").addFilter(lambda line: line.levelno > logging.INFO)

    def run(self, args: list[str], opts: Namespace) -> None:
        if args != [LogicalDocSpider.name]:
            super().run(args, opts)
            return
        assert self.settings is not None
        quieten_scrapy(self.settings, show_stats=not is_live(self.settings))
        ending = self._harvest(opts.spargs)
        if self.settings["LOG_FILE"]:
            logger.log(logging.ERROR if ending.status else logging.INFO, "%s", ending)
        # The disk that stopped the harvest may be the one that takes this too.
        with suppress(OSError):
            print(ending, file=sys.stderr)
        self.exitcode = int(ending.status)

    def _harvest(self, arguments: dict[str, str]) -> Ending:
        process = self.crawler_process
        if not isinstance(process, AsyncCrawlerProcess):
            return after_error(UsageError("TWISTED_REACTOR must be the asyncio reactor."))
        crawler = process.create_crawler(LogicalDocSpider.name)
        crawler.signals.connect(_spare_the_collector, signals.spider_opened)
        crawling = process.crawl(crawler, **arguments)
        process.start()
        if error := _error_of(crawling):
            logger.debug("The harvest could not start", exc_info=error)
            return after_error(error)
        return (
            _feed_failure(crawler)
            or getattr(crawler.spider, "ending", None)
            or after_interruption()
        )


def _spare_the_collector() -> None:
    """What was imported lives to the end, and is not worth a look at each collection."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.enable()


def _error_of(task: asyncio.Task[None]) -> BaseException | None:
    return task.exception() if task.done() and not task.cancelled() else None


def _feed_failure(crawler: Crawler) -> Ending | None:
    feeds = crawler.get_extension(RecordFeeds) if crawler.settings.frozen else None
    if not (cause := feeds and feeds.cause_of_failure()):
        return None
    return after_error(HarvestError(f"The records are stored, but their feed is not: {cause}."))
