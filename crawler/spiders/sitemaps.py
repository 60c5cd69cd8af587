"""Fetching a site's sitemaps."""

import logging
import re
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK

from crawler.errors import CrawlerError
from crawler.frontier import Sitemap, SitemapError, read_sitemap, sitemaps_in
from crawler.frontier.losses import lost_part
from crawler.frontier.sitemaps import MAX_SITEMAP_BYTES
from crawler.middlewares.answers import is_outage
from crawler.middlewares.errors import Interrupted, PageRefused, describe_failure
from crawler.middlewares.packing import GZIP_MAGIC
from crawler.middlewares.robots import RobotsMiddleware
from crawler.store.models import StoredPage
from extraction.html.urls import address

logger = logging.getLogger(__name__)

# An index that names new indexes for ever must end somewhere.
MOST_SITEMAPS = 1000
REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


async def pages_in_sitemaps(
    crawler: Crawler, start: str, enough: int, deny: Sequence[str]
) -> tuple[dict[str, str | None], list[StoredPage]]:
    """The addresses in the site's sitemaps with their `lastmod`, up to more than enough; and the
    sitemaps lost."""
    named = sitemaps_in(await _robots(crawler, start), start)
    # Only robots.txt can vouch for a sitemap on another host.
    hosts = {address(url).host for url in (start, *named)}
    guess = None if named else urljoin(start, "/sitemap.xml")
    unread = deque([guess] if guess else named)
    seen: set[str] = set()
    pages: dict[str, str | None] = {}
    lost: list[StoredPage] = []
    while unread and len(pages) <= enough and len(seen) < MOST_SITEMAPS:
        url = unread.popleft()
        if url in seen or any(re.search(pattern, url) for pattern in deny):
            continue
        seen.add(url)
        try:
            sitemap = await _read(crawler, url, is_guess=url == guess)
        except PageRefused as refusal:
            lost.append(lost_part(url, start, refusal.cause))
            continue
        pages |= {page: sitemap.lastmod.get(page) for page in sitemap.pages}
        unread += (one for one in sitemap.sitemaps if address(one).host in hosts)
        if not sitemap.is_whole:
            lost.append(lost_part(url, start, "the sitemap breaks off"))
    if unread:
        logger.warning("Read only the first %d sitemaps", len(seen))
    return pages, lost


async def _robots(crawler: Crawler, start: str) -> bytes:
    """Where it is obeyed, it has been fetched already."""
    if obeyed := crawler.get_downloader_middleware(RobotsMiddleware):
        return await obeyed.content(start)
    with suppress(PageRefused):
        return await _download(crawler, urljoin(start, "/robots.txt"))
    return b""


async def _read(crawler: Crawler, url: str, *, is_guess: bool) -> Sitemap:
    """Raises `PageRefused` when it is lost. A site may answer anything where it has no sitemap."""
    body = await _download(crawler, url, may_refuse=is_guess)
    try:
        return read_sitemap(body, url) if body else Sitemap()
    except SitemapError as error:
        if is_guess and not body.startswith(GZIP_MAGIC):
            return Sitemap()
        raise PageRefused(str(error)) from error


async def _download(crawler: Crawler, url: str, *, may_refuse: bool = True) -> bytes:
    """Empty when there is no such file for us. Raises `PageRefused` when it is lost."""
    meta = {"purpose": "sitemap", "download_maxsize": MAX_SITEMAP_BYTES}
    try:
        response = await crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
    except (Interrupted, CrawlerError):
        raise
    except Exception as error:
        if isinstance(error, PageRefused) and not error.lost:
            return b""
        raise PageRefused(describe_failure(error)) from error
    status = response.status
    if is_outage(status) or (status in REFUSALS and not may_refuse):
        raise PageRefused(f"the server answered {status}")
    return response.body if status == HTTPStatus.OK else b""
