"""The start URL's tokens and the login's session exist only on the wire.

A shop repeats them in its links. They are masked in each answer before anything reads or stores
it, and the download handler puts a token back into a request to the site.
"""

import re
from urllib.parse import quote, unquote, unquote_plus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.middlewares.component import Component, is_same_server
from crawler.redaction import MASK, secret_parameters

# Other text may stand in a page by chance, as 1234 does in a price, or a customer's name.
UNMISTAKABLE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%+/=.|:-]{12,}|[A-Za-z]{20,}")


class SecretsMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._tokens = secret_parameters(getattr(crawler.spider, "given_url", ""))
        # What to put in the place of each pattern.
        self._masks: dict[re.Pattern[bytes], bytes] = {}
        for name, value in self._tokens.items():
            assignment = rf"({re.escape(name)}(?:=|%3[Dd])){_any_spelling(value)}(?![\w-])"
            self._masks[re.compile(assignment.encode())] = rb"\1" + MASK.encode()
            self._hide(value, MASK)

    def hide_session(self, secrets: list[str], password: str) -> None:
        """From now on, take a session's values out of answers, and the password out of fields."""
        field = rb"""(?<=value=["'])%s(?=["'])""" % re.escape(password.encode())
        self._masks[re.compile(field)] = b""
        for secret in secrets:
            self._hide(secret, "")

    def _hide(self, secret: str, stand_in: str) -> None:
        if UNMISTAKABLE.fullmatch(secret):
            self._masks[re.compile(_any_spelling(secret).encode())] = stand_in.encode()

    def masked(self, data: bytes) -> bytes:
        for pattern, mask in self._masks.items():
            data = pattern.sub(mask, data)
        return data

    def unmasked(self, url: str) -> str:
        """The address as the site must get it."""
        if self._tokens and is_same_server(self.start_url, url):
            for name, value in self._tokens.items():
                for mark in "?&;":
                    url = url.replace(f"{mark}{name}={MASK}", f"{mark}{name}={value}")
        return url

    def process_response(self, request: Request, response: Response) -> Response:
        # What a script or the login asks for is stored nowhere, and must work as it was sent.
        if not self._masks or request.meta.get("purpose") == "data" or "signing_in" in request.meta:
            return response
        if location := response.headers.get("Location"):
            response.headers["Location"] = self.masked(location)
        return response.replace(body=self.masked(response.body))


def _any_spelling(text: str) -> str:
    plain = {text, unquote(text), unquote_plus(text)}
    escaped = {quote(one, safe=safe) for one in plain for safe in ("", "/")}
    spellings = sorted(plain | escaped, key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, spellings))})"
