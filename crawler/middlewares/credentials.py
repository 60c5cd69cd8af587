"""Keeps the user's secrets with the site for which they were given."""

import re
from urllib.parse import unquote, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from w3lib.http import basic_auth_header

from crawler.middlewares.component import Component

SECRET_HEADER = re.compile(r"auth|cookie|key|secret|session|token", re.IGNORECASE)


class CredentialsMiddleware(Component):
    """Sends the start URL's password, and secret default headers, to the start's server alone."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        defaults = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")
        self._secrets: dict[str, bytes] = {
            name: str(value).encode()
            for name, value in defaults.items()
            if SECRET_HEADER.search(name)
        }
        given = urlsplit(getattr(crawler.spider, "given_url", ""))
        if given.username:
            user, password = unquote(given.username), unquote(given.password or "")
            self._secrets["Authorization"] = basic_auth_header(user, password, encoding="utf-8")

    def process_request(self, request: Request) -> None:
        if not self._secrets:
            return
        at_home = is_same_server(self.start_url, request.url)
        for name, value in self._secrets.items():
            if at_home:
                request.headers.setdefault(name, value)
            elif request.headers.get(name) == value:
                del request.headers[name]


def is_same_server(home_url: str, url: str) -> bool:
    """Whether `url` has the origin of `home_url`, or is that origin's move to https."""
    home, other = urlsplit(home_url), urlsplit(url)
    if home.hostname != other.hostname:
        return False
    home_port, port = (one.port or (443 if one.scheme == "https" else 80) for one in (home, other))
    if home.scheme == other.scheme:
        return home_port == port
    return (home_port, other.scheme, port) == (80, "https", 443)
