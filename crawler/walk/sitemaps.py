"""Fetching a site's sitemaps, for `scope=site`."""

import logging
from collections import deque
from http import HTTPStatus
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from crawler.frontier import SitemapError, read_sitemap, sitemaps_of
from crawler.frontier.sitemaps import MAX_SITEMAP_BYTES
from crawler.middlewares.errors import Interrupted, describe_failure
from crawler.walk.errand import GONE

logger = logging.getLogger(__name__)

# An index that names new indexes for ever must end somewhere.
MOST_SITEMAPS = 1000


async def pages_in_sitemaps(crawler: Crawler, start: str, enough: int) -> list[str]:
    """The addresses that the site's sitemaps give, read until there are more than enough."""
    robots = await _download(crawler, urljoin(start, "/robots.txt"))
    unread = deque(sitemaps_of(robots.decode(errors="replace"), start))
    seen: set[str] = set()
    pages: list[str] = []
    while unread and len(pages) <= enough:
        if (url := unread.popleft()) in seen:
            continue
        if len(seen) == MOST_SITEMAPS:
            logger.warning("Read only the first %d sitemaps", MOST_SITEMAPS)
            break
        seen.add(url)
        try:
            if body := await _download(crawler, url):
                sitemap = read_sitemap(body, url)
                pages += sitemap.pages
                unread += sitemap.sitemaps
        except SitemapError as error:
            logger.warning("Skipped the sitemap %s: %s", url, error)
    return pages


async def _download(crawler: Crawler, url: str) -> bytes:
    """Empty when the file cannot be had."""
    meta = {"purpose": "sitemap", "download_maxsize": MAX_SITEMAP_BYTES}
    try:
        response = await crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
    except Interrupted:
        raise
    except Exception as error:
        logger.warning("Skipped %s: %s", url, describe_failure(error))
        return b""
    if response.status == HTTPStatus.OK:
        return response.body
    if response.status not in GONE:
        logger.warning("Skipped %s: the server answered %d", url, response.status)
    return b""
