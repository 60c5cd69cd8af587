"""The process that downloads one page: a harvest with a budget of one, into a temporary store.

It reads the URL, and writes the page or a sentence.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from crawler.errors import CrawlerError, HarvestError
from crawler.fetching.model import Fetched
from crawler.frontier.checkpoint import StartError
from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import PageItem
from crawler.spiders.logicaldoc import LogicalDocSpider


class CopyingPipeline(Pipeline):
    """Takes the page as the tree pipeline read it, even if it is a notice in place of content."""

    page: Fetched | None = None

    def process_item(self, item: object) -> object:
        if isinstance(item, PageItem) and (read := item.read):
            page, obstacle, sources = (
                read.page,
                read.summary.obstacle,
                self.context.writer.store.sources,
            )
            sheets = {url: sources.get(digest) or b"" for url, digest in page.sheets.items()}
            self.page = Fetched(read.source or b"", page.url, page.encoding, sheets)
            if warning := obstacle.reason if obstacle else read.cut:
                print(f"Warning: {page.url}: {warning}.", file=sys.stderr)
        return item


# A harvest's settings, less what reaches beyond this process. One page needs no throttle.
OWN_SETTINGS = {
    "AUTOTHROTTLE_ENABLED": False,
    "ITEM_PIPELINES": {CopyingPipeline: -25},
    "LOG_ENABLED": False,
    **dict.fromkeys(("MONGO_URI", "REDIS_URL", "WEBHOOK_URL"), ""),
}


def download(url: str, render: bool, folder: Path) -> Fetched:
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.setdict(OWN_SETTINGS | {"SQLITE_PATH": str(folder / "page.db")})
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(LogicalDocSpider)
    mode = "always" if render else "never"
    crawling = process.crawl(crawler, start=url, max_pages=1, render=mode)
    process.start()
    if crawling.done() and (error := crawling.exception()):
        raise error
    copying = crawler.get_item_pipeline(CopyingPipeline)
    if copying and copying.page:
        return copying.page
    assert isinstance(crawler.spider, LogicalDocSpider)
    failure = crawler.spider.failure
    if isinstance(failure, StartError):
        raise HarvestError(f"Cannot fetch {failure.page.url}: {failure.page.cause}.")
    raise failure or HarvestError("The download was interrupted.")


def main() -> int:
    url, render = msgspec.msgpack.decode(sys.stdin.buffer.read())
    try:
        with TemporaryDirectory() as folder:
            sys.stdout.buffer.write(msgspec.msgpack.encode(download(url, render, Path(folder))))
    except CrawlerError as error:
        sys.stdout.buffer.write(str(error).encode())
        return error.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
