"""Stylesheets, fetched once a harvest and only when they have changed."""

import asyncio
import logging
import re
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from crawler.frontier.policy import may_fetch_sheet
from crawler.frontier.request import GONE, conditions, redirect_target, validators
from crawler.middlewares.errors import Interrupted, describe_failure
from crawler.store.models import StoredSheet, content_hash
from crawler.store.writer import StoreWriter
from extraction.blocks.obstacles import SNIFFED_BYTES
from extraction.css.sheets import moved

logger = logging.getLogger(__name__)

MOST_HOPS = 5
# An error page that came with status 200.
PAGE_OPENINGS = (b"<!doctype", b"<html")
# Any stylesheet has a declaration, an at-rule or a comment; a server's complaint has none.
SIGN_OF_CSS = re.compile(rb"[{;]\s*[-*\w]+\s*:|@[a-z]|/\*|[^\s{}]\s*\{\s*\}|\0")
ENDINGS = (b"}", b";", b"*/")
# A server that fails in mid-answer adds a few words to what it has sent.
LONGEST_COMPLAINT = 500


class Stylesheets:
    """A sheet that cannot be had is empty, and so is its digest."""

    def __init__(self, crawler: Crawler, writer: StoreWriter) -> None:
        self._crawler = crawler
        self._writer = writer
        self._allowed = partial(may_fetch_sheet, crawler.settings)
        self._largest = crawler.settings.getint("LIMIT_STYLESHEET_BYTES")
        self._digests: dict[str, str] = {}
        self._fetching: dict[str, asyncio.Task[str]] = {}

    async def digest(self, page: str, url: str) -> str:
        """The content hash of a sheet that `page` uses."""
        if url not in self._digests:
            if url not in self._fetching:
                self._fetching[url] = asyncio.create_task(self._obtain(page, url))
            self._digests[url] = await self._fetching[url]
            self._fetching.pop(url, None)
        return self._digests[url]

    async def content(self, page: str, url: str) -> bytes:
        digest = await self.digest(page, url)
        content = await self._writer.call(self._writer.store.sources.get, digest)
        return content or b""

    async def _obtain(self, page: str, url: str) -> str:
        if not self._allowed(page, url):
            self._crawler.stats.inc_value("stylesheets/offsite")
            return ""
        call, sources, harvest = self._writer.call, self._writer.store.sources, self._writer.harvest
        sheet = await call(sources.sheet, harvest, url)
        if sheet is None:
            sheet = await self._refresh(page, url, await call(sources.previous_sheet, harvest, url))
            await call(sources.put_sheets, harvest, [sheet])
        return sheet.content_hash or ""

    async def _refresh(self, page: str, url: str, known: StoredSheet | None) -> StoredSheet:
        try:
            response = await self._download(page, url, known)
        except Interrupted:
            raise
        except Exception as error:
            return self._make_do(url, known, describe_failure(error))
        etag, last_modified = validators(response, known)
        if known and response.status == HTTPStatus.NOT_MODIFIED:
            return replace(known, etag=etag, last_modified=last_modified)
        if response.status in GONE:
            self._crawler.stats.inc_value("stylesheets/dead")
            return known or StoredSheet(url=url)
        if response.status != HTTPStatus.OK:
            return self._make_do(url, known, f"the server answered {response.status}")
        if response.body[:SNIFFED_BYTES].lstrip().lower().startswith(PAGE_OPENINGS):
            return self._make_do(url, known, "it is a page")
        css = moved(response.body, url, response.url)
        get = self._writer.store.sources.get
        last = await self._writer.call(get, known.content_hash) if known else None
        if flaw := _flaw_of(css, last or b""):
            return self._make_do(url, known, flaw)
        digest = content_hash(css)
        await self._writer.call(self._writer.store.sources.put, {digest: css})
        self._crawler.stats.inc_value("stylesheets/downloaded")
        return StoredSheet(url=url, content_hash=digest, etag=etag, last_modified=last_modified)

    def _make_do(self, url: str, known: StoredSheet | None, cause: str) -> StoredSheet:
        """Without its sheet a page shows what it should hide, so the last copy is better."""
        self._crawler.stats.inc_value("stylesheets/failed")
        action = "Using the last copy of" if known else "Skipped"
        logger.warning("%s the stylesheet %s: %s", action, url, cause)
        return known or StoredSheet(url=url, cause=cause)

    async def _download(self, page: str, url: str, known: StoredSheet | None) -> Response:
        trail = [page]
        while True:
            meta = {
                "purpose": "sheet",
                "dont_redirect": True,
                "redirect_urls": list(trail),
                "download_maxsize": self._largest,
            }
            headers = {"Accept": "text/css,*/*;q=0.1", **conditions(known)}
            request = Request(url, NO_CALLBACK, headers=headers, meta=meta)
            response = await self._crawler.engine.download_async(request)
            target = redirect_target(response)
            if not target or not self._allowed(page, target) or len(trail) > MOST_HOPS:
                return response
            trail.append(url)
            url = target


def _flaw_of(body: bytes, last: bytes) -> str | None:
    """Why an answer with status 200 is not the sheet. `last` is our copy of it, if we have one."""
    if (body.strip() or last.strip()) and not SIGN_OF_CSS.search(body):
        return "it is no stylesheet"
    is_a_part = len(body) < len(last) and last.startswith(body[:-LONGEST_COMPLAINT])
    return "it breaks off" if is_a_part and not body.rstrip().endswith(ENDINGS) else None
