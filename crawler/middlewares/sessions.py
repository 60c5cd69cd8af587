"""Keeps a harvest in the session that its start page opened.

A shop may hold the currency, country or tax basis in the session, where no cookie shows it. A link
that leads straight back has probably set one, so that session is dropped for a new one.
"""

import asyncio
from http import HTTPStatus

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from crawler.middlewares.component import Component
from crawler.middlewares.cookies import CookiesMiddleware
from crawler.middlewares.errors import PageRefused
from extraction.html.urls import address

MOST_TRIES = 3


class SessionMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # A login has a session of its own making.
        if getattr(crawler.spider, "credentials", None):
            raise NotConfigured
        # A harvest that is resumed or joined has not made the choice that the start's query holds.
        self._needs_session = bool(address(self.start_url).parameters)
        self._lock = asyncio.Lock()
        # The requests on their way that may change the session.
        self._suspects: dict[Request, asyncio.Event] = {}
        crawler.signals.connect(self._sent, signals.request_reached_downloader)
        crawler.signals.connect(self._answered, signals.response_downloaded)
        crawler.signals.connect(self._ended, signals.request_left_downloader)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("purpose") == "start" and not self._lock.locked():
            self._needs_session = False
        elif cookies := self._cookies_of(request):
            async with self._lock:
                await self._open_session(cookies)

    async def process_response(self, request: Request, response: Response) -> Response:
        cookies = self._cookies_of(request)
        if cookies is None or await self._is_sound(cookies, request, response):
            return response
        # One at a time, so that no further switch can spoil it again.
        async with self._lock:
            for _ in range(MOST_TRIES):
                await self._await_suspects()
                await self._open_session(cookies)
                again = request.replace(meta={**request.meta, "again": True, "dont_cache": True})
                response = await self.crawler.engine.download_async(again)
                if await self._is_sound(cookies, response.request or again, response):
                    return response
        raise PageRefused("links keep changing the session before it is read")

    def _cookies_of(self, request: Request) -> CookiesMiddleware | None:
        """The jar, if the request is for a page whose session we watch."""
        meta = request.meta
        if meta.get("purpose") != "page" or meta.get("carried") or meta.get("again"):
            return None
        return self.crawler.get_downloader_middleware(CookiesMiddleware)

    async def _is_sound(
        self, cookies: CookiesMiddleware, request: Request, response: Response
    ) -> bool:
        """A switch may have acted before this answer was made, and its own may be yet to come."""
        if not request.meta.get("in_session") or cookies.leads_back(request, response):
            return True
        await self._await_suspects()
        return cookies.is_current(request)

    async def _await_suspects(self) -> None:
        for ended in list(self._suspects.values()):
            await ended.wait()

    async def _open_session(self, cookies: CookiesMiddleware) -> None:
        if not self._needs_session:
            return
        cookies.drop_session()
        meta = {"purpose": "start", "dont_cache": True}
        request = Request(self.start_url, NO_CALLBACK, meta=meta)
        status = (await self.crawler.engine.download_async(request)).status
        if status >= HTTPStatus.BAD_REQUEST:
            raise PageRefused(f"it needs a new session, and the start page answered {status}")
        self.crawler.stats.inc_value("sessions/opened")
        self._needs_session = False

    def _sent(self, request: Request) -> None:
        if request.meta.get("in_session") and request.meta.get("may_switch"):
            self._suspects[request] = asyncio.Event()

    def _answered(self, response: Response, request: Request) -> None:
        cookies = self.crawler.get_downloader_middleware(CookiesMiddleware)
        if cookies is None or request not in self._suspects:
            return
        if cookies.is_current(request) and cookies.leads_back(request, response):
            cookies.drop_session()
            self._needs_session = True

    def _ended(self, request: Request) -> None:
        if ended := self._suspects.pop(request, None):
            ended.set()
