"""The last step before the wire, round whichever download handlers the settings name.

The pace is kept here and not in a middleware: requests that have passed the middlewares still wait
in Scrapy's slots, and would be sent in the middle of a pause.
"""

import inspect
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.defer import Deferred
from twisted.protocols.basic import LineReceiver

from crawler.middlewares.pacing import Pacer
from crawler.middlewares.secrets import SecretsMiddleware

# As much as Chromium takes. Twisted reads a header as one line, and has no setting for it.
LONGEST_HEADER_BYTES = 256 * 1024


class PacedDownloadHandler(BaseDownloadHandler):
    """Hands each request, in its turn and with its tokens, to `WRAPPED_DOWNLOAD_HANDLERS`."""

    scheme = "http"

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        LineReceiver.MAX_LENGTH = max(LineReceiver.MAX_LENGTH, LONGEST_HEADER_BYTES)
        self._pacer = Pacer(crawler)
        wrapped = load_object(crawler.settings.getdict("WRAPPED_DOWNLOAD_HANDLERS")[self.scheme])
        self._wrapped: Any = build_from_crawler(wrapped, crawler)

    async def download_request(self, request: Request) -> Response:
        return await self._pacer.send(request, self._download)

    async def close(self) -> None:
        await self._pacer.close()
        await _result_of(getattr(self._wrapped, "close", lambda: None)())

    async def _download(self, request: Request) -> Response:
        secrets = self.crawler.get_downloader_middleware(SecretsMiddleware)
        url = secrets.unmasked(request.url) if secrets else request.url
        if url == request.url:
            return await self._send(request)
        sent = request.replace(url=url)
        response = await self._send(sent)
        request.meta.update(sent.meta)
        return response.replace(url=request.url)

    async def _send(self, request: Request) -> Response:
        download = self._wrapped.download_request
        # Many plug-ins still have the interface that Scrapy had before coroutines.
        spider = () if inspect.iscoroutinefunction(download) else (self.crawler.spider,)
        response: Response = await _result_of(download(request, *spider))
        return response


class PacedHttpsDownloadHandler(PacedDownloadHandler):
    scheme = "https"


async def _result_of(value: Any) -> Any:
    if isinstance(value, Deferred):
        return await maybe_deferred_to_future(value)
    return await value if inspect.isawaitable(value) else value
