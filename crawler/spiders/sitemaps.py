"""Fetching a site's sitemaps, for `scope=site`."""

import logging
from collections import deque
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from crawler.frontier import SitemapError, read_sitemap, sitemaps_of
from crawler.frontier.losses import lost_part
from crawler.frontier.sitemaps import MAX_SITEMAP_BYTES
from crawler.middlewares.answers import is_outage
from crawler.middlewares.errors import Interrupted, PageRefused, describe_failure
from crawler.store.models import StoredPage

logger = logging.getLogger(__name__)

# An index that names new indexes for ever must end somewhere.
MOST_SITEMAPS = 1000


async def pages_in_sitemaps(
    crawler: Crawler, start: str, enough: int
) -> tuple[list[str], list[StoredPage]]:
    """The addresses in the site's sitemaps, up to more than enough; and the sitemaps lost."""
    robots = b""
    with suppress(PageRefused):
        robots = await _download(crawler, urljoin(start, "/robots.txt"))
    unread = deque(sitemaps_of(robots.decode(errors="replace"), start))
    seen: set[str] = set()
    pages: list[str] = []
    lost: list[StoredPage] = []
    while unread and len(pages) <= enough and len(seen) < MOST_SITEMAPS:
        if (url := unread.popleft()) in seen:
            continue
        seen.add(url)
        try:
            if body := await _download(crawler, url):
                sitemap = read_sitemap(body, url)
                pages += sitemap.pages
                unread += sitemap.sitemaps
        except PageRefused as refusal:
            lost.append(lost_part(url, start, refusal.cause))
        except SitemapError as error:
            logger.warning("Skipped the sitemap %s: %s", url, error)
    if unread:
        logger.warning("Read only the first %d sitemaps", len(seen))
    return pages, lost


async def _download(crawler: Crawler, url: str) -> bytes:
    """Empty when there is no such file for us. Raises `PageRefused` when it is lost."""
    meta = {"purpose": "sitemap", "download_maxsize": MAX_SITEMAP_BYTES}
    try:
        response = await crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
    except Interrupted:
        raise
    except Exception as error:
        if isinstance(error, PageRefused) and not error.lost:
            return b""
        raise PageRefused(describe_failure(error)) from error
    status = response.status
    if is_outage(status):
        raise PageRefused(f"the server answered {status}")
    return response.body if status == HTTPStatus.OK else b""
