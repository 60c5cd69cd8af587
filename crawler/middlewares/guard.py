"""Keeps a site's links, redirects and stylesheets from leading into the user's own network."""

import asyncio
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.middlewares.addresses import (
    Address,
    Zone,
    look_up,
    read_networks,
    zone_of,
    zone_of_name,
)
from crawler.middlewares.answers import header
from crawler.middlewares.component import WEB_SCHEMES, Component
from crawler.middlewares.errors import PageRefused


class AddressGuardMiddleware(Component):
    """Refuses what lies further in than the start page, or than the page that leads to it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._allowed = read_networks(crawler.settings.getlist("ALLOWED_NETWORKS"))
        self._lookups: dict[str, asyncio.Task[list[Address]]] = {}
        self._zones: dict[str, Zone] = {}
        self._judged_by_name: set[str] = set()
        self._start_zone: Zone | None = None

    async def process_request(self, request: Request) -> None:
        if request.url.startswith("data:"):
            return
        if not request.url.startswith(WEB_SCHEMES):
            raise PageRefused("only http and https addresses are fetched", lost=False)
        host = urlparse_cached(request).hostname or ""
        proxied = bool(request.meta.get("proxy"))
        if self._start_zone is None:
            # A resumed harvest, or a late worker, need not begin with the start page.
            self._start_zone = await self._zone(_host(self.start_url), proxied=proxied)
        self._check(request, await self._zone(host, proxied=proxied))

    def process_response(self, request: Request, response: Response) -> Response:
        # Without Scrapy's DNS cache, a name can change its address after it was checked.
        if response.ip_address and not request.meta.get("proxy"):
            host = urlparse_cached(request).hostname or ""
            if self._zones.get(host) is Zone.PUBLIC:
                self._check(request, self._zone_of([response.ip_address]))
        return response

    def _check(self, request: Request, zone: Zone) -> None:
        if zone is Zone.PUBLIC:
            return
        redirects = request.meta.get("redirect_urls", [])
        referrer = header(request.headers, "Referer")
        leaders = [self._zones.get(_host(url)) for url in (*redirects, referrer) if url]
        leaders.append(self._start_zone or Zone.PUBLIC)
        if any(leader is not None and leader < zone for leader in leaders):
            self.crawler.stats.inc_value("guard/refused")
            raise PageRefused(
                f"{urlparse_cached(request).hostname} is a private address, to which the site "
                "may not lead (ALLOWED_NETWORKS)",
                lost=bool(redirects),
            )

    async def _zone(self, host: str, *, proxied: bool) -> Zone:
        """The host's zone. A name is looked up once, as it is for the downloads."""
        if host not in self._zones or (host in self._judged_by_name and not proxied):
            if addresses := await self._addresses(host):
                self._zones[host] = self._zone_of(addresses)
                self._judged_by_name.discard(host)
            elif proxied:
                self._zones[host] = zone_of_name(host)
                self._judged_by_name.add(host)
            else:
                raise CannotResolveHostError(host)
        return self._zones[host]

    async def _addresses(self, host: str) -> list[Address]:
        # One look-up at a time, or a second answer could replace the checked one in the cache.
        if host not in self._lookups:
            self._lookups[host] = asyncio.create_task(look_up(host))
        try:
            return await self._lookups[host]
        finally:
            self._lookups.pop(host, None)

    def _zone_of(self, addresses: list[Address]) -> Zone:
        return zone_of(
            address
            for address in addresses
            if not any(address in network for network in self._allowed)
        )


def _host(url: str) -> str:
    return urlsplit(url).hostname or ""
