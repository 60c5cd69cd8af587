"""Cookies: the user's own beside the site's, and none that a link sets to change the shop.

Scrapy's middleware drops the user's `Cookie` header, and fetches a list of domains from elsewhere.
"""

import logging
import re
import urllib.request
from contextlib import suppress
from email.message import Message
from http import HTTPStatus
from http.cookiejar import Cookie, CookieJar
from typing import Any, NamedTuple, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.middlewares.answers import header
from crawler.middlewares.component import (
    WEB_SCHEMES,
    Component,
    is_same_server,
    registered_domain,
)
from extraction.html.urls import address, is_home, resolve, same_page

logger = logging.getLogger(__name__)

SETTING_NAME = re.compile(r"curr(?!ent)|countr|lang|locale|region|market|ship_?to", re.IGNORECASE)
# As a setting is written, and no session: `us`, `EUR`, `de_DE`, `list`.
SETTING_VALUE = re.compile(r"[A-Za-z]{2,8}(?:[-_][A-Za-z]{2})?")
LONGEST_SETTING = 16


class PlainCookie(NamedTuple):
    """A cookie as plain data. A `domain` that begins with a dot takes in the hosts beneath it."""

    name: str
    value: str
    domain: str
    path: str = "/"
    secure: bool = False


class CookiesMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not crawler.settings.getbool("COOKIES_ENABLED"):
            raise NotConfigured
        self._debug = crawler.settings.getbool("COOKIES_DEBUG")
        self._jar = CookieJar()
        headers = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")
        given = (str(one) for name, one in headers.items() if name.lower() == "cookie" and one)
        self._given = dict(_pairs("; ".join(given)))
        # Answers to the requests of an earlier session must not replace a later one's cookies.
        self._generation = 0
        # The domain, path and name of those that servers have set, as against scripts.
        self._served: set[tuple[str, str, str]] = set()

    def process_request(self, request: Request) -> None:
        if request.meta.get("dont_merge_cookies") or not request.url.startswith(WEB_SCHEMES):
            return
        request.meta["cookie_generation"] = self._generation
        pairs = self.pairs_for(request.url)
        served = {name for _, _, name in self._served} - self._given.keys()
        request.meta["in_session"] = any(name in served for name, _ in pairs)
        if isinstance(request.cookies, dict):
            pairs += [(str(name), str(value)) for name, value in request.cookies.items()]
        request.headers.pop("Cookie", None)
        if pairs:
            line = "; ".join(f"{name}={value}" for name, value in pairs)
            request.headers["Cookie"] = line.encode("latin-1", "replace")
            self._log("Sending", [name for name, _ in pairs], request)

    def process_response(self, request: Request, response: Response) -> Response:
        lines = response.headers.getlist("Set-Cookie")
        if not lines or not self.is_current(request):
            return response
        asked = urllib.request.Request(request.url)
        cookies = self._jar.make_cookies(cast(Any, _Answer(lines)), asked)
        self._log("Received", [cookie.name for cookie in cookies], request)
        for cookie in cookies:
            if not (_is_too_wide(cookie, request) or self._is_switched(cookie, request, response)):
                self._jar.set_cookie_if_ok(cookie, asked)
                self._served.add((cookie.domain, cookie.path, cookie.name))
        return response

    def pairs_for(self, url: str) -> list[tuple[str, str]]:
        """The cookies that go to an address. The user's overrule the site's of the same name."""
        asked = urllib.request.Request(url)
        self._jar.add_cookie_header(asked)
        given = self._given if is_same_server(self.start_url, url) else {}
        held = _pairs(asked.get_header("Cookie", ""))
        return [pair for pair in held if pair[0] not in given] + list(given.items())

    def begin_session(self) -> None:
        self._generation += 1

    def drop_session(self) -> None:
        """Forget what servers have set. The user's cookies and those of scripts stay."""
        self.begin_session()
        while self._served:
            with suppress(KeyError):
                self._jar.clear(*self._served.pop())

    def is_current(self, request: Request) -> bool:
        """Whether the request was sent in the session that is still in force."""
        return request.meta.get("cookie_generation") == self._generation

    def held(self) -> list[PlainCookie]:
        return [PlainCookie(c.name, c.value or "", c.domain, c.path, c.secure) for c in self._jar]

    def keep(self, cookies: list[PlainCookie]) -> None:
        """Take cookies that a script, or another worker's login, has got."""
        for name, value, domain, path, secure in cookies:
            is_wide = domain.startswith(".")
            # The jar's own spelling of a host with no dot.
            domain = domain if "." in domain else f"{domain}.local"
            scope = domain, is_wide, is_wide, path, True, secure
            self._jar.set_cookie(
                Cookie(0, name, value, None, False, *scope, None, True, None, None, {})
            )

    def _is_switched(self, cookie: Cookie, request: Request, response: Response) -> bool:
        """Whether a link, which nothing had shown to be a switch, has chosen a setting."""
        if request.meta.get("purpose") != "page" or "signing_in" in request.meta:
            return False
        value = cookie.value or ""
        is_known = any(name == cookie.name for name, _ in self.pairs_for(request.url))
        if SETTING_VALUE.fullmatch(value) and value.lower() in _words_of(request.url):
            return True
        if is_known and SETTING_NAME.search(cookie.name) and len(value) <= LONGEST_SETTING:
            return True
        return self.leads_back(request, response)

    def leads_back(self, request: Request, response: Response) -> bool:
        """A switch sends the visitor home, or back to where they were."""
        location = header(response.headers, "Location")
        if not location or response.status < HTTPStatus.MULTIPLE_CHOICES:
            return False
        target = resolve(request.url, location)
        # A test of whether we keep cookies leads to the page that was asked for.
        if any(
            same_page(target, url) for url in (request.url, *request.meta.get("redirect_urls", ()))
        ):
            return False
        origins = (self.start_url, header(request.headers, "Referer"))
        return is_home(target) or any(same_page(target, url) for url in origins)

    def _log(self, verb: str, names: list[str], request: Request) -> None:
        if self._debug:
            logger.debug("%s the cookies %s: %s", verb, ", ".join(names), request)


class _Answer:
    """As much of an HTTP response as the standard library's jar reads."""

    def __init__(self, lines: list[bytes]) -> None:
        self._headers = Message()
        for line in lines:
            self._headers["Set-Cookie"] = line.decode("latin-1")

    def info(self) -> Message:
        return self._headers


def _pairs(line: str) -> list[tuple[str, str]]:
    parts = (part.strip().partition("=") for part in line.split(";"))
    return [(name, value) for name, _, value in parts if name]


def _words_of(url: str) -> set[str]:
    place = address(url)
    return {part.lower() for part in (*place.path.split("/"), *dict(place.parameters).values())}


def _is_too_wide(cookie: Cookie, request: Request) -> bool:
    """Whether it is for all of a public suffix, such as `co.uk`."""
    domain = cookie.domain.lstrip(".")
    if not cookie.domain_specified or address(request.url).host.partition(":")[0] == domain:
        return False
    return not registered_domain(domain)
