"""Keeps the browser's cookies and the harvest's alike. Only the harvest's are ever sent."""

import asyncio
from contextlib import suppress

from playwright import async_api as playwright
from scrapy.crawler import Crawler

from crawler.middlewares.cookies import CookiesMiddleware, PlainCookie


class CookieMirror:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._lock = asyncio.Lock()
        # What the browser had when we last looked.
        self._known: set[PlainCookie] = set()

    async def show(self, context: playwright.BrowserContext, url: str) -> None:
        """Let a page's scripts see the cookies that went with its request."""
        if (jar := self._jar()) is None:
            return
        async with self._lock:
            await self._collect(context, jar)
            shown = {(one["name"], one["value"]) for one in await context.cookies(url)}
            origin = "/".join(url.split("/")[:3])
            for name, value in set(jar.pairs_for(url)) - shown:
                # Chromium is stricter about names and values than some servers are.
                with suppress(playwright.Error):
                    await context.add_cookies([{"name": name, "value": value, "url": origin}])
            self._known = await _cookies_of(context)

    async def collect(self, context: playwright.BrowserContext) -> None:
        """Take the cookies that scripts have set since we last looked."""
        if jar := self._jar():
            async with self._lock:
                await self._collect(context, jar)

    async def _collect(self, context: playwright.BrowserContext, jar: CookiesMiddleware) -> None:
        known, self._known = self._known, await _cookies_of(context)
        jar.keep(list(self._known - known))

    def _jar(self) -> CookiesMiddleware | None:
        return self._crawler.get_downloader_middleware(CookiesMiddleware)


async def _cookies_of(context: playwright.BrowserContext) -> set[PlainCookie]:
    """Those that a script could have set."""
    return {
        PlainCookie(one["name"], one["value"], one["domain"], one["path"], one["secure"])
        for one in await context.cookies()
        if not one["httpOnly"]
    }
