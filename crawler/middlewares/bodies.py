"""Bodies that are not worth having: no pages, past the size limit, or cut short."""

import sys
from http import HTTPStatus

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.retry import get_retry_request
from scrapy.exceptions import DownloadCancelledError, NotConfigured, StopDownload
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from crawler.middlewares.answers import header
from crawler.middlewares.component import PAGE_PURPOSES, Component
from crawler.middlewares.errors import NotAPage, PageRefused
from crawler.middlewares.packing import CODECS, BrokenPacking, Unpacked, unpack

# A server that names no type usually sends HTML.
PAGE_TYPES = ("text/html", "application/xhtml+xml", "")
# Reading this much costs less than the new connection that hanging up would.
SMALL_BYTES = 16 * 1024
ACCEPTED_CODECS = "gzip, deflate, br"


class BodyMiddleware(Component):
    """Hangs up when a request for a page is answered with another kind of file."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._headers_received, signals.headers_received)

    def _headers_received(self, headers: Headers, body_length: object, request: Request) -> None:
        small = isinstance(body_length, int) and 0 <= body_length <= SMALL_BYTES
        if not small and _unwanted_type(request, headers):
            raise StopDownload(fail=False)

    def process_response(self, request: Request, response: Response) -> Response:
        if media_type := _unwanted_type(request, response.headers):
            if response.status < HTTPStatus.MULTIPLE_CHOICES:
                self.crawler.stats.inc_value("bodies/not_a_page")
                raise NotAPage(media_type, len(response.body))
            # Only the status matters, and a body that was cut off cannot be unpacked.
            response.headers.pop("Content-Encoding", None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, DownloadCancelledError):
            limit = _size_limit(request, self.crawler.settings.getint("DOWNLOAD_MAXSIZE"))
            raise PageRefused(f"it is larger than {limit}") from exception


class DecompressionMiddleware(Component):
    """Unpacks a body. One that breaks off is asked for again, and then lost."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getbool("COMPRESSION_ENABLED"):
            raise NotConfigured
        self._page_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE")

    def process_request(self, request: Request) -> None:
        request.headers.setdefault("Accept-Encoding", ACCEPTED_CODECS)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        declared = b",".join(response.headers.getlist("Content-Encoding")).decode("latin-1")
        codecs = [one for one in map(str.strip, declared.lower().split(",")) if one in CODECS]
        if not (codecs and response.body):
            return response
        body = response.body
        for codec in reversed(codecs):
            body, is_whole = self._unpack(request, codec, body)
            # Some servers send all of a page, and leave out the checksum.
            if not (is_whole or body.rstrip()[-7:].lower() == b"</html>"):
                return self._again(request)
        del response.headers["Content-Encoding"]
        kind = responsetypes.from_args(headers=response.headers, url=response.url, body=body)
        return response.replace(cls=kind, body=body)

    def _unpack(self, request: Request, codec: str, body: bytes) -> Unpacked:
        limit = request.meta.get("download_maxsize", self._page_bytes) or sys.maxsize - 1
        try:
            unpacked = unpack(codec, body, limit)
        except BrokenPacking:
            raise PageRefused("its compression is broken") from None
        if len(unpacked.data) > limit:
            # The error's traceback would keep it in memory.
            del unpacked
            raise PageRefused(f"it unpacks to more than {_size_limit(request, self._page_bytes)}")
        return unpacked

    def _again(self, request: Request) -> Request:
        spider, settings = self.crawler.spider, self.crawler.settings
        if spider and settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry"):
            retry = get_retry_request(request, spider=spider, reason="cut short")
            if retry is not None:
                retry.meta["dont_cache"] = True
                return retry
        raise PageRefused("the answer broke off")


def _unwanted_type(request: Request, headers: Headers) -> str | None:
    if request.meta.get("purpose") not in PAGE_PURPOSES or "signing_in" in request.meta:
        return None
    declared = header(headers, "Content-Type")
    media_type = declared.partition(";")[0].partition(",")[0].strip().lower()
    return None if media_type in PAGE_TYPES else media_type


def _size_limit(request: Request, page_bytes: int) -> str:
    if own_limit := request.meta.get("download_maxsize"):
        return f"its size limit of {own_limit:,} bytes"
    return f"the page size limit of {page_bytes:,} bytes (LIMIT_PAGE_BYTES)"
