"""Chromium, kept running by scrapy-playwright."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import count

from playwright import async_api as playwright
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from crawler.browser.failure import Failure
from crawler.browser.launching import launch_options
from crawler.browser.login import fill_in
from crawler.browser.relay import Downloads, Relay
from crawler.browser.tab import Tab, script
from crawler.middlewares.answers import declared_encoding
from crawler.middlewares.errors import Interrupted, PageRefused
from crawler.middlewares.login import Credentials, LoginMiddleware, Submitted
from crawler.middlewares.login.model import Storage
from crawler.middlewares.login.signs import Sign
from crawler.middlewares.secrets import SecretsMiddleware
from extraction.html.decoding import decode

# Starting the browser and opening a page are no fault of that page.
OPENING_SECONDS = 60
CLOSING_SECONDS = 10
WINDOW = {"width": 1280, "height": 1024}


@dataclass(slots=True, frozen=True)
class Shown:
    response: Response
    failures: list[Failure]
    # Why its listing was not loaded to the end.
    cut: str | None


class Chromium:
    """Renders pages that are already downloaded. It starts with the first of them."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._timeout = settings.getfloat("BROWSER_TIMEOUT")
        self._loads = settings.getint("LIMIT_LOAD_MORE")
        pages = max(1, settings.getint("BROWSER_PAGES"))
        self._free_pages = asyncio.Semaphore(pages)
        self._downloads = Downloads(crawler, self._timeout)
        self._context = {
            "user_agent": settings["USER_AGENT"],
            "viewport": WINDOW,
            "service_workers": "block",
            "accept_downloads": False,
        }
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._handler.config.launch_options = launch_options(settings)
        self._handler.config.max_pages_per_context = 2 * pages
        self._handler.config.target_closed_max_retries = 0
        crawler.signals.connect(self._handler.close, signals.engine_stopped)
        # It logs a traceback for each page that fails, which we report as lost.
        logging.getLogger("scrapy-playwright").setLevel(logging.ERROR)

    async def render(self, response: Response) -> Shown:
        """The page as the browser shows it. Raises `PageRefused` when it hangs or crashes."""
        login = self._crawler.get_downloader_middleware(LoginMiddleware)
        for tries in count():
            session = await login.session() if login else None
            async with self._opened(response, session.storage if session else {}) as (
                _,
                tab,
                relay,
            ):
                shown = await self._shown(response, tab, relay)
            if not (login and session and relay.has_data):
                break
            # The page came within the session, but its data may not have.
            signs = {Sign.NO_WAY_OUT, Sign.DENIED} if relay.was_denied else {Sign.NO_WAY_OUT}
            if await login.was_signed_in(session.id, frozenset(signs), tries):
                break
        return shown

    async def fill_in(self, response: Response, credentials: Credentials) -> Submitted:
        async with self._opened(response, None) as (page, tab, relay):
            page.set_default_timeout(1000 * self._timeout)
            submitted = await fill_in(page, tab, relay, credentials)
            await self._downloads.cookies.collect(page.context)
            return submitted

    @asynccontextmanager
    async def _opened(
        self, response: Response, storage: Storage | None
    ) -> AsyncIterator[tuple[playwright.Page, Tab, Relay]]:
        async with self._free_pages:
            if not self._crawler.crawling:
                raise Interrupted
            opened: list[playwright.Page] = []
            try:
                html = decode(response.body, declared_encoding(response.headers))
                relay = Relay(self._downloads, response, html)
                await self._open(response.url, relay, opened, storage)
                yield opened[0], Tab(opened[0], relay, self._timeout), relay
            except (TimeoutError, playwright.TimeoutError) as error:
                cause = f"it hung in the browser for {self._timeout:g} s (BROWSER_TIMEOUT)"
                raise PageRefused(cause) from error
            except playwright.Error as error:
                if not self._crawler.crawling:
                    raise Interrupted from error
                raise PageRefused(f"the browser failed: {error.message.splitlines()[0]}") from error
            finally:
                for page in opened:
                    with suppress(TimeoutError, playwright.Error):
                        await asyncio.wait_for(page.close(), CLOSING_SECONDS)

    async def _shown(self, response: Response, tab: Tab, relay: Relay) -> Shown:
        await tab.settle()
        leads_to, relay.destination = relay.destination, None
        cut = await tab.load_more(self._loads)
        html = await tab.snapshot(leads_to, continues_at=relay.destination)
        if relay.interrupted:
            raise Interrupted
        self._crawler.stats.inc_value("browser/pages")
        secrets = self._crawler.get_downloader_middleware(SecretsMiddleware)
        body = html.encode(errors="replace")
        rendered = HtmlResponse(
            response.url,
            status=response.status,
            headers={"Content-Type": "text/html; charset=utf-8"},
            body=secrets.masked(body) if secrets else body,
            request=response.request,
        )
        return Shown(rendered, relay.failures, cut)

    async def _open(
        self, url: str, relay: Relay, opened: list[playwright.Page], storage: Storage | None
    ) -> None:
        """`storage` is what the login left with the browser; None on the login page itself."""
        deadline = asyncio.timeout(OPENING_SECONDS)

        async def prepare(page: playwright.Page, request: Request) -> None:
            opened.append(page)
            page.on("popup", lambda popup: popup.close())
            await page.add_init_script(script("watch"))
            if storage != {}:
                await page.add_init_script(f"({script('storage')})({json.dumps(storage)})")
            await self._downloads.cookies.show(page.context, url)
            # The route that is added last is asked first, so scrapy-playwright's never is.
            await page.route("**", relay.answer)
            deadline.reschedule(asyncio.get_running_loop().time() + self._timeout)

        meta = {
            "playwright": True,
            "playwright_include_page": True,
            "playwright_context_kwargs": self._context,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
        }
        async with deadline:
            await self._handler.download_request(Request(url, meta=meta))
