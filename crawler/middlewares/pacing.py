"""Crawl-delay, Retry-After and back-off."""

from __future__ import annotations

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from http import HTTPStatus
from time import monotonic, time
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadConnectionRefusedError, DownloadTimeoutError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.backoff import OVERLOADED, BackOff, retry_after
from crawler.middlewares.errors import Interrupted, PageRefused

if TYPE_CHECKING:
    from crawler.middlewares.turns import SharedTurns

logger = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 1.0
# An overloaded server has asked us to come back, so it gets more tries than a broken one.
EXTRA_RETRIES = 2
# How soon a waiting request notices that the harvest is stopping.
WAKING_SECONDS = 0.25


@dataclass(slots=True)
class _Server:
    name: str
    back_off: BackOff
    last_sent: float = -math.inf
    paused_until: float = -math.inf
    # Why it is asked for nothing more in this harvest.
    left_because: str | None = None
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)


class Pacer:
    """Waits for a server's turn before a request is sent."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._settings = crawler.settings
        self._longest_delay = crawler.settings.getfloat("CRAWL_DELAY_MAX")
        self._servers: dict[str, _Server] = {}

    async def send(
        self, request: Request, download: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        server = self._server(urlparse_cached(request).netloc)
        # By the wall clock, since another worker may be given the retry.
        while (wait := request.meta.get("retry_at", 0) - time()) > 0:
            await self._sleep(server, wait)
        await self._take_turn(server, request.meta.get("crawl_delay", 0))
        sent = monotonic()
        try:
            response = await download(request)
        except DownloadTimeoutError:
            server.back_off.timed_out()
            raise
        except DownloadConnectionRefusedError:
            # A server that was there is restarting, and every page would be lost in a moment.
            if server.back_off.has_served:
                await self._back_off(server, request, sent)
            raise
        if response.status in OVERLOADED:
            self._crawler.stats.inc_value(f"pacing/answered_{response.status}")
            await self._back_off(
                server, request, sent, response.status, retry_after(response.headers)
            )
        else:
            server.back_off.served(sent)
        return response

    async def close(self) -> None:
        if self._servers and self._shared:
            await self._shared.close()

    @cached_property
    def _shared(self) -> SharedTurns | None:
        url = self._settings.get("REDIS_URL")
        namespace = getattr(self._crawler.spider, "redis_namespace", None)
        if not (url and namespace):
            return None
        # The Redis client comes with an extra.
        from crawler.middlewares.turns import SharedTurns

        return SharedTurns(url, namespace)

    def _server(self, name: str) -> _Server:
        if name not in self._servers:
            longest_pause = self._settings.getfloat("RETRY_AFTER_MAX")
            back_off = BackOff(
                first_pause=min(FIRST_PAUSE_SECONDS, longest_pause),
                longest_pause=longest_pause,
                patience=self._settings.getfloat("BACKOFF_GIVE_UP"),
            )
            self._servers[name] = _Server(name, back_off)
        return self._servers[name]

    async def _take_turn(self, server: _Server, crawl_delay: float) -> None:
        async with server.queue:
            _refuse_if_given_up(server)
            while wait := await self._time_to_turn(server, max(crawl_delay, server.back_off.gap)):
                await self._sleep(server, wait)
            server.last_sent = monotonic()

    async def _time_to_turn(self, server: _Server, gap: float) -> float:
        wait = max(server.paused_until, server.last_sent + gap) - monotonic()
        if wait > 0:
            return wait
        wait = await self._shared.take(server.name, gap) if self._shared else 0
        if wait > max(gap, server.back_off.longest_pause, self._longest_delay):
            _leave(server, wait)
        return wait

    async def _sleep(self, server: _Server, seconds: float) -> None:
        if not self._crawler.crawling:
            raise Interrupted("the harvest is stopping")
        _refuse_if_given_up(server)
        await asyncio.sleep(min(seconds, WAKING_SECONDS))

    async def _back_off(
        self,
        server: _Server,
        request: Request,
        sent: float,
        status: int = HTTPStatus.SERVICE_UNAVAILABLE,
        asked: float = 0,
    ) -> None:
        back_off, now = server.back_off, monotonic()
        retries = request.meta.get("retry_times", 0)
        pause = back_off.refused(status, sent=sent, now=now, first_try=not retries)
        pause = max(pause, asked)
        if asked > back_off.longest_pause:
            _leave(server, asked)
        self._plan_retry(request, back_off, asked)
        if pause > 0 and now + pause > server.paused_until:
            if not server.left_because:
                logger.info("%s is busy or away; pausing for %g s", server.name, pause)
            server.paused_until = now + pause
            if self._shared:
                await self._shared.pause(server.name, pause)

    def _plan_retry(self, request: Request, back_off: BackOff, asked: float) -> None:
        """Tell Scrapy's retry middleware how often to try, and ourselves when."""
        meta = request.meta
        if usual := self._settings.getint("RETRY_TIMES"):
            meta.setdefault("max_retry_times", usual + EXTRA_RETRIES)
        if not asked:
            meta["retry_at"] = time() + back_off.pause_before_retry(meta.get("retry_times", 0))


def _leave(server: _Server, seconds: float) -> None:
    server.left_because = (
        f"{server.name} asks to be left alone for {seconds:.0f} s, and the limit is "
        f"{server.back_off.longest_pause:g} s (RETRY_AFTER_MAX)"
    )


def _refuse_if_given_up(server: _Server) -> None:
    if server.left_because:
        raise PageRefused(server.left_because)
    if server.back_off.given_up:
        raise PageRefused(f"{server.name} keeps answering 429, 503 or not at all (BACKOFF_GIVE_UP)")
