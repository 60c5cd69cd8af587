"""Asks a site about the own pages of records that are missing from its listings."""

import asyncio
from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from crawler.frontier.request import GONE

# These requests come on top of the page budget, and are made while the site's lock is held.
MOST_ENQUIRIES = 100
WAKING_SECONDS = 0.25


class GoneCheck:
    """Made in the crawler's own thread, and asked from another."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._loop = asyncio.get_running_loop()
        self._left = MOST_ENQUIRIES

    def is_withdrawn(self, url: str) -> bool:
        """Whether the server says that there is no such page."""
        if not (self._left and self._crawler.crawling and self._loop.is_running()):
            return False
        self._left -= 1
        answer = asyncio.run_coroutine_threadsafe(self._ask(url), self._loop)
        # A second Ctrl-C stops the loop, and no answer would ever come.
        while self._loop.is_running():
            with suppress(TimeoutError):
                return answer.result(WAKING_SECONDS)
        return False

    async def _ask(self, url: str) -> bool:
        request = Request(url, NO_CALLBACK, meta={"purpose": "page", "dont_redirect": True})
        self._crawler.stats.inc_value("pages/enquired")
        try:
            response = await self._crawler.engine.download_async(request)
        except Exception:
            self._left = 0
            return False
        return response.status in GONE
