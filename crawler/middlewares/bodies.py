"""Bodies that are not worth having: those that are no pages, and those past the size limit."""

from http import HTTPStatus

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest, StopDownload
from scrapy.http import Headers, Response

from crawler.middlewares.answers import header
from crawler.middlewares.component import Component
from crawler.middlewares.errors import PageRefused

PAGE_PURPOSES = ("start", "page")
# A server that names no type usually sends HTML.
PAGE_TYPES = ("text/html", "application/xhtml+xml", "")
# Reading this much costs less than the new connection that hanging up would.
SMALL_BYTES = 16 * 1024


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
                raise PageRefused(f"it is {media_type}, not HTML", lost=False)
            # Only the status matters, and a body that was cut off cannot be unpacked.
            response.headers.pop("Content-Encoding", None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, DownloadCancelledError):
            limit = _size_limit(request, self.crawler.settings.getint("DOWNLOAD_MAXSIZE"))
            raise PageRefused(f"it is larger than {limit}") from exception


class DecompressionMiddleware(HttpCompressionMiddleware):
    """Scrapy's decompression, with refusals that name their cause."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if not response.body:
            return response
        try:
            return super().process_response(request, response)
        except IgnoreRequest:
            cause = f"it unpacks to more than {_size_limit(request, self._max_size)}"
        except Exception:
            # Each of the four codecs has errors of its own.
            cause = "its compression is broken"
        # Chained to the error above, this one would keep all that was unpacked in memory.
        raise PageRefused(cause)


def _unwanted_type(request: Request, headers: Headers) -> str | None:
    if request.meta.get("purpose") not in PAGE_PURPOSES:
        return None
    declared = header(headers, "Content-Type")
    media_type = declared.partition(";")[0].partition(",")[0].strip().lower()
    return None if media_type in PAGE_TYPES else media_type


def _size_limit(request: Request, page_bytes: int) -> str:
    if own_limit := request.meta.get("download_maxsize"):
        return f"its size limit of {own_limit:,} bytes"
    return f"the page size limit of {page_bytes:,} bytes (LIMIT_PAGE_BYTES)"
