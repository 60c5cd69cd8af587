"""Turns a server's answer into a page and its summary, doing no work that was done before."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING

import msgspec
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.analysis.model import PageSource, Unreadable, note_summary
from crawler.analysis.pool import AnalysisPool
from crawler.analysis.sameness import read_the_same
from crawler.frontier.request import PageRequest, validators
from crawler.middlewares.answers import declared_encoding
from crawler.middlewares.errors import PageRefused
from crawler.pipelines.stylesheets import Stylesheets
from crawler.store.models import GUESSED, Json, StoredPage, content_hash
from crawler.store.writer import StoreWriter
from extraction.discovery.model import LinkKind, Signal
from extraction.html.urls import is_home
from extraction.summary import PageSummary

if TYPE_CHECKING:
    from crawler.browser import Renderer

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Read:
    page: StoredPage
    summary: PageSummary
    # None when the store has it already.
    source: bytes | None
    # Why a rendered listing may go on beyond what was loaded.
    cut: str | None = None


class Reader:
    """Raises `PageRefused` for a page that cannot be analysed."""

    def __init__(
        self, crawler: Crawler, writer: StoreWriter, pool: AnalysisPool, renderer: "Renderer | None"
    ) -> None:
        self._stats = crawler.stats
        self._writer = writer
        self._pool = pool
        self._renderer = renderer
        self._sheets = Stylesheets(crawler, writer)

    def comparable(self, previous: StoredPage | None) -> StoredPage | None:
        """An earlier page, if the same source would still mean the same content."""
        if previous is None or previous.rendered:
            return None
        # Only the renderer can tell whether a page needs it, and only from a fresh download.
        if self._renderer and previous.analysis_key != self._pool.config.key:
            return None
        return previous

    async def read(self, asked: PageRequest, response: Response) -> Read:
        read = await (self._carry(asked) if asked.carried else self._read(asked, response))
        page, summary = read.page, read.summary
        page.notes["link"] = asked.link.kind
        page.notes["records"] = len(summary.shown)
        if summary.hides_prices:
            page.notes["hides_prices"] = True
        _note_guesses(asked, read)
        if asked.is_start and _is_a_bare_home(summary):
            summary.obstacle, summary.awaits_script = None, True
        if not self._renderer:
            _note_need_of_scripts(asked, read)
        return read

    async def _read(self, asked: PageRequest, response: Response) -> Read:
        known = self.comparable(asked.previous)
        page = StoredPage(url=asked.url, status=response.status, referrer=asked.link.referrer)
        page.etag, page.last_modified = validators(response, known)
        if response.status == HTTPStatus.NOT_MODIFIED:
            if known is None:
                raise PageRefused("the server answered 304 unasked")
            self._stats.inc_value("pages/not_modified")
            page.content_hash, page.encoding, source = known.content_hash, known.encoding, None
        else:
            self._stats.inc_value("pages/downloaded")
            source = _note_source(page, response)
            page.notes["bytes"] = len(source)
        if known and await self._is_unchanged(page, source, known):
            # Another build with our version number may have left a summary of another shape.
            with suppress(msgspec.DecodeError):
                summary = note_summary(page, known.summary, self._pool.config)
                self._stats.inc_value("pages/reused")
                page.sheets, page.notes["reused"] = known.sheets, True
                page.content_hash = known.content_hash
                return Read(page, summary, None)
        if self._renderer and source is not None:
            return await self._render(self._renderer, page, response)
        if source is None:
            source = await self._stored_source(page)
        return Read(page, await self._analyse(page, source), source)

    async def _carry(self, asked: PageRequest) -> Read:
        """The earlier page as it was, with the time at which it was fetched."""
        known, link = asked.previous, asked.link
        assert known is not None
        self._stats.inc_value("pages/carried")
        notes: Json = {"carried": asked.carried, "depth": link.depth}
        page = replace(known, referrer=link.referrer, notes=notes, place=None)
        if await self._digests(page, list(known.sheets)) != known.sheets:
            # Its markup may not go with the new stylesheets.
            notes["outdated"] = True
        if known.summary and known.analysis_key == self._pool.config.key:
            return Read(page, note_summary(page, known.summary, self._pool.config), None)
        source = await self._stored_source(page)
        return Read(page, await self._analyse(page, source), source)

    async def _stored_source(self, page: StoredPage) -> bytes:
        source = await self._writer.call(self._writer.store.sources.get, page.content_hash)
        if source is None:
            raise PageRefused("it is unchanged, but our copy has just been pruned")
        return source

    async def _is_unchanged(
        self, page: StoredPage, source: bytes | None, known: StoredPage
    ) -> bool:
        config = self._pool.config
        is_alike = (page.encoding, config.key) == (known.encoding, known.analysis_key)
        if not (is_alike and config.reuses_work):
            return False
        if source is not None and page.content_hash != known.content_hash:
            earlier = await self._writer.call(self._writer.store.sources.get, known.content_hash)
            taken = known.summary + " ".join(known.sheets).encode()
            if earlier is None or not read_the_same(earlier, source, taken):
                return False
        return await self._digests(page, list(known.sheets)) == known.sheets

    async def _render(self, renderer: "Renderer", page: StoredPage, response: Response) -> Read:
        async def analyse(shown: Response) -> PageSummary:
            return await self._analyse(page, _note_source(page, shown))

        outcome = await renderer.read(response, analyse)
        page.rendered = outcome.rendered
        return Read(page, outcome.summary, outcome.response.body, outcome.cut)

    async def _analyse(self, page: StoredPage, body: bytes) -> PageSummary:
        source = PageSource(page.url, body, page.encoding)
        analysis = await self._pool.analyse(source, partial(self._sheets.content, page.url))
        self._stats.inc_value("pages/analysed")
        if isinstance(analysis, Unreadable):
            if analysis.trace:
                logger.debug("Analysing %s:\n%s", page.url, analysis.trace)
            raise PageRefused(analysis.cause)
        page.sheets = await self._digests(page, analysis.sheets)
        return note_summary(page, analysis.summary, self._pool.config)

    async def _digests(self, page: StoredPage, urls: list[str]) -> dict[str, str]:
        return {url: await self._sheets.digest(page.url, url) for url in urls}


def _note_source(page: StoredPage, response: Response) -> bytes:
    page.content_hash = content_hash(response.body)
    page.encoding = declared_encoding(response.headers)
    return response.body


def _is_a_bare_home(summary: PageSummary) -> bool:
    """It has nothing but its menus. What a script adds to it, they lead to as well."""
    has_menu = any(link.kind is LinkKind.MENU for link in summary.navigation.links)
    is_shell = summary.obstacle is not None and summary.obstacle.kind == "shell"
    return is_shell and has_menu and is_home(summary.url)


def _note_guesses(asked: PageRequest, read: Read) -> None:
    """A guess was right if its page lists other things than the one before."""
    summary, notes = read.summary, read.page.notes
    is_guessed = asked.link.kind == GUESSED
    if is_guessed or any(one.reason is Signal.GUESSED_PAGE for one in summary.navigation.links):
        notes["listed"] = summary.digest if summary.entries else None
    if summary.pages_by_script and not (is_guessed or is_home(summary.url)):
        notes["pages_by_script"] = True


def _note_need_of_scripts(asked: PageRequest, read: Read) -> None:
    summary = read.summary
    if asked.is_start and summary.obstacle and summary.obstacle.kind == "shell":
        # Its menu may still lead to pages that can be read.
        read.cut, summary.obstacle = summary.obstacle.reason, None
    elif summary.awaits_script and asked.link.kind != GUESSED:
        given = (one for one in summary.navigation.links if one.reason is not Signal.GUESSED_PAGE)
        kinds = {asked.link.kind, *(link.kind for link in given)}
        read.page.notes["awaits_script"] = "paged" if LinkKind.NEXT in kinds else "alone"
