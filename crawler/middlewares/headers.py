"""The headers of an ordinary client, and the user's own, which are for the site alone."""

from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from w3lib.http import basic_auth_header

from crawler.errors import UsageError
from crawler.middlewares.component import PAGE_PURPOSES, Component, is_same_server

ACCEPT_PAGE = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
# These say only what kind of client asks.
PUBLIC_HEADERS = ("accept", "accept-language", "accept-encoding", "user-agent")


def refuse_private_headers(settings: BaseSettings) -> None:
    """For a list of several hosts, where nothing says which of them is to have a secret."""
    given = settings.getdict("DEFAULT_REQUEST_HEADERS")
    if names := [name for name in given if given[name] and name.lower() not in PUBLIC_HEADERS]:
        raise UsageError(
            f"urls has several hosts, and each would get your {', '.join(names)} from "
            "DEFAULT_REQUEST_HEADERS: give the host that is to have it a list of its own."
        )


class HeadersMiddleware(Component):
    """Takes the place of Scrapy's, which sends `DEFAULT_REQUEST_HEADERS` to any host."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        given = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")
        self._headers = {name: str(one).encode() for name, one in given.items() if one is not None}
        if "accept-language" not in map(str.lower, given):
            # Any is welcome: asking for English would change what a shop shows.
            self._headers["Accept-Language"] = b"*"
        start = urlsplit(getattr(crawler.spider, "given_url", ""))
        if start.username:
            user, password = unquote(start.username), unquote(start.password or "")
            self._headers["Authorization"] = basic_auth_header(user, password, encoding="utf-8")

    def process_request(self, request: Request) -> None:
        at_home = is_same_server(self.start_url, request.url)
        for name, value in self._headers.items():
            if at_home or name.lower() in PUBLIC_HEADERS:
                request.headers.setdefault(name, value)
            elif request.headers.get(name) == value:
                # A redirect has brought it along.
                del request.headers[name]
        wants_page = request.meta.get("purpose") in PAGE_PURPOSES
        request.headers.setdefault("Accept", ACCEPT_PAGE if wants_page else "*/*")
