"""Reading what a server answers."""

import re
from http import HTTPStatus

from scrapy.http import Headers

CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)


def header(headers: Headers, name: str) -> str:
    """Empty when it is absent."""
    return (headers.get(name) or b"").decode("latin-1")


def declared_encoding(headers: Headers) -> str | None:
    """The charset in Content-Type, as the server spelt it."""
    found = CHARSET.search(header(headers, "Content-Type"))
    return found[1] if found else None


def is_outage(status: int) -> bool:
    """Whether the server failed to say if it has the file."""
    return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS
