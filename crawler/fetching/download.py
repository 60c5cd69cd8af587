"""The process that downloads one page. It reads the URL, and writes the page or a sentence."""

import asyncio
import sys
from collections.abc import AsyncIterator
from http import HTTPStatus

import msgspec
from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings

from crawler.browser import Renderer
from crawler.configuration import check_settings
from crawler.errors import CrawlerError, HarvestError
from crawler.fetching.model import Fetched
from crawler.frontier.policy import may_fetch_sheet
from crawler.frontier.request import without_credentials
from crawler.limits import limits_of
from crawler.middlewares.answers import declared_encoding
from crawler.middlewares.errors import PageRefused, describe_failure
from extraction.blocks.obstacles import hollowness
from extraction.css.sheets import missing_stylesheets
from extraction.html.parsing import parse
from extraction.summary import PageSummary, summarise
from extraction.values.context import Options

# A harvest's settings, less what stores and reports. One page needs no throttle.
OWN_SETTINGS = {
    "AUTOTHROTTLE_ENABLED": False,
    "EXTENSIONS": {},
    "ITEM_PIPELINES": {},
    "LOG_ENABLED": False,
    "SPIDER_MODULES": [],
}


class OnePageSpider(Spider):
    name = "page"

    def __init__(self, url: str, renderer: Renderer | None) -> None:
        super().__init__()
        self.given_url = url
        self.start_url = without_credentials(url)
        self.renderer = renderer
        self.page: Fetched | None = None
        self.cause = "the download was interrupted"
        self._sheets: dict[str, bytes] = {}

    async def start(self) -> AsyncIterator[Request]:
        try:
            self.page = await self._load()
        except Exception as error:
            self.cause = describe_failure(error)
        return
        yield

    async def _load(self) -> Fetched:
        request = Request(self.start_url, meta={"purpose": "start"})
        response = await self.crawler.engine.download_async(request)
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise PageRefused(f"it answered {response.status}")
        if hollow := hollowness(response.body):
            raise PageRefused(hollow.reason)
        if self.renderer:
            outcome = await self.renderer.read(response, self._analyse)
            response, summary, warning = outcome.response, outcome.summary, outcome.cut
        else:
            summary, warning = await self._analyse(response), None
        if warning := summary.obstacle.reason if summary.obstacle else warning:
            print(f"Warning: {response.url}: {warning}.", file=sys.stderr)
        encoding = declared_encoding(response.headers)
        return Fetched(response.body, response.url, encoding, self._sheets)

    async def _analyse(self, response: Response) -> PageSummary:
        encoding = declared_encoding(response.headers)
        document = parse(response.body, response.url, encoding, limits_of(self.settings))
        while missing := missing_stylesheets(document, self._sheets):
            sheets = await asyncio.gather(*(self._sheet(url, response.url) for url in missing))
            self._sheets |= zip(missing, sheets, strict=True)
        return summarise(document, self._sheets, [], Options())

    async def _sheet(self, url: str, page_url: str) -> bytes:
        """The stylesheet, or nothing: a page can be read without it."""
        meta = {"download_maxsize": self.settings.getint("LIMIT_STYLESHEET_BYTES")}
        try:
            if not may_fetch_sheet(self.settings, page_url, url):
                return b""
            response = await self.crawler.engine.download_async(Request(url, meta=meta))
        except Exception:
            return b""
        return response.body if response.status == HTTPStatus.OK else b""


def download(url: str, render: bool) -> Fetched:
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.setdict(OWN_SETTINGS)
    check_settings(settings)
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(OnePageSpider)
    process.crawl(crawler, url, Renderer(crawler, "always") if render else None)
    process.start()
    spider = crawler.spider
    assert isinstance(spider, OnePageSpider)
    if spider.page is None:
        raise HarvestError(f"Cannot fetch {spider.start_url}: {spider.cause}.")
    return spider.page


def main() -> int:
    url, render = msgspec.msgpack.decode(sys.stdin.buffer.read())
    try:
        sys.stdout.buffer.write(msgspec.msgpack.encode(download(url, render)))
    except CrawlerError as error:
        sys.stdout.buffer.write(str(error).encode())
        return error.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
