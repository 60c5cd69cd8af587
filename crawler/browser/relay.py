"""The browser's requests, downloaded by Scrapy so that every rule of a harvest holds for them.

Letting the browser fetch for itself would not do: Playwright does not show it the redirects.
"""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urlsplit

from playwright import async_api as playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.datatypes import LocalCache

from crawler.browser.cookies import CookieMirror
from crawler.browser.failure import Failure
from crawler.frontier.policy import may_fetch_sheet
from crawler.middlewares.answers import is_outage
from crawler.middlewares.component import is_same_site
from crawler.middlewares.errors import Interrupted, describe_failure
from crawler.middlewares.login.signs import DENIALS

# Images, fonts, media, frames and beacons add nothing to a page's text.
ASSETS = ("script", "stylesheet")
DATA = ("xhr", "fetch")
ASSETS_KEPT = 128
KEPT_BYTES = 4 * 2**20
# Headers that belong to a connection or to an identity, which are Scrapy's and not the page's.
NOT_SENT = re.compile(r"host|cookie|user-agent|accept-encoding|content-length|if-.*|sec-.*|:.*")
NOT_RETURNED = ("content-length", "content-encoding", "transfer-encoding", "location", "set-cookie")
REFUSALS = (HTTPStatus.FORBIDDEN, HTTPStatus.REQUEST_TIMEOUT)


class Downloads:
    """Downloads for all of a browser's pages. A script or stylesheet is fetched once."""

    def __init__(self, crawler: Crawler, timeout: float) -> None:
        self._crawler = crawler
        self.cookies = CookieMirror(crawler)
        self._meta = {
            "purpose": "data",
            "download_timeout": timeout,
            "max_retry_times": 1,
            "allow_offsite": True,
        }
        self._assets: LocalCache[str, asyncio.Task[Response]] = LocalCache(ASSETS_KEPT)

    def is_needed(self, asked: playwright.Request, page_url: str) -> bool:
        if asked.resource_type == "stylesheet":
            return may_fetch_sheet(self._crawler.settings, page_url, asked.url)
        return asked.resource_type in ASSETS + DATA

    async def get(self, asked: playwright.Request, meta: dict[str, bool]) -> Response:
        if asked.resource_type not in ASSETS:
            await self.cookies.collect(asked.frame.page.context)
            return await self._download(asked, meta)
        task = self._assets.get(asked.url) or asyncio.create_task(self._download(asked, meta))
        self._assets[asked.url] = task
        keep = False
        try:
            response = await task
            keep = not _is_fault(response.status) and len(response.body) <= KEPT_BYTES
            return response
        finally:
            if not keep:
                self._assets.pop(asked.url, None)

    async def _download(self, asked: playwright.Request, meta: dict[str, bool]) -> Response:
        request = _request_of(asked).replace(meta=self._meta | meta)
        self._crawler.stats.inc_value("browser/requests")
        return await self._crawler.engine.download_async(request)


class Relay:
    """Answers one page's requests. The page itself is already downloaded, and is never left."""

    def __init__(self, downloads: Downloads, page: Response, html: str) -> None:
        is_login = page.request is not None and "signing_in" in page.request.meta
        self._meta = {"signing_in": True, "dont_cache": True} if is_login else {}
        self._may_go_to: Callable[[str], bool] | None = None
        self._downloads = downloads
        self._page = page
        self._html: str | None = html
        self._seen: set[tuple[str, bytes | None]] = set()
        # What the page is waiting for. A request that it repeats is polling, and is not here.
        self.pending: set[asyncio.Task[None]] = set()
        self.failures: list[Failure] = []
        # Where a script tried to go.
        self.destination: str | None = None
        # The same as a request, which for a form has its fields.
        self.departure: Request | None = None
        self.interrupted = False
        # Whether any data has come from the page's own host, and whether some was denied.
        self.has_data = self.was_denied = False

    def keep_to(self, may_go_to: Callable[[str], bool]) -> None:
        """Once a password is typed in, each request goes to the site alone, and is sent once."""
        self._may_go_to = may_go_to
        self._meta |= {"dont_redirect": True, "dont_retry": True}

    def expect_repeats(self) -> None:
        """After a click or a scroll, the page may rightly ask again for what it has had."""
        self._seen.clear()

    async def answer(self, route: playwright.Route) -> None:
        asked = route.request
        # The page may be closed at any moment.
        with suppress(playwright.Error):
            if asked.is_navigation_request() and asked.frame.parent_frame is None:
                await self._navigate(route)
            elif self._may_go_to and not self._may_go_to(asked.url):
                await route.abort()
            elif self._downloads.is_needed(asked, self._page.url):
                await self._start_download(route)
            else:
                await route.abort()

    async def _navigate(self, route: playwright.Route) -> None:
        if self._html is None:
            self.destination, self.departure = route.request.url, _request_of(route.request)
            await route.fulfill(status=HTTPStatus.NO_CONTENT)
            return
        html, self._html = self._html, None
        headers = _headers(self._page) | {"content-type": "text/html; charset=utf-8"}
        await route.fulfill(headers=headers, body=html.encode(errors="replace"))

    async def _start_download(self, route: playwright.Route) -> None:
        task = asyncio.create_task(self._download(route))
        identity = (route.request.url, route.request.post_data_buffer)
        if identity not in self._seen:
            self._seen.add(identity)
            self.pending.add(task)
            task.add_done_callback(self.pending.discard)
        await task

    async def _download(self, route: playwright.Route) -> None:
        asked = route.request
        try:
            response = await self._downloads.get(asked, self._meta)
        except Exception as error:
            self.interrupted |= isinstance(error, Interrupted)
            self._note_failure(asked, describe_failure(error))
            await route.abort()
            return
        if asked.resource_type in DATA and is_same_site(self._page.url, asked.url):
            self.has_data = True
            self.was_denied |= response.status in DENIALS
        if _is_fault(response.status):
            self._note_failure(asked, f"it answered {response.status}")
        if "Set-Cookie" in response.headers:
            await self._downloads.cookies.show(asked.frame.page.context, asked.url)
        await route.fulfill(status=response.status, headers=_headers(response), body=response.body)

    def _note_failure(self, asked: playwright.Request, cause: str) -> None:
        if asked.resource_type != "stylesheet":
            is_own = urlsplit(asked.url).hostname == urlsplit(self._page.url).hostname
            self.failures.append(Failure(f"it could not load {asked.url}: {cause}", is_own))


def _request_of(asked: playwright.Request) -> Request:
    headers = {name: text for name, text in asked.headers.items() if not NOT_SENT.fullmatch(name)}
    return Request(asked.url, NO_CALLBACK, asked.method, headers, asked.post_data_buffer)


def _is_fault(status: int) -> bool:
    return is_outage(status) or status in REFUSALS


def _headers(response: Response) -> dict[str, str]:
    headers = {}
    for raw_name, values in response.headers.items():
        name = raw_name.decode("latin-1").lower()
        if name not in NOT_RETURNED:
            headers[name] = b", ".join(values).decode("latin-1")
    return headers
