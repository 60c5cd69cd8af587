"""What makes a record the same thing on another day."""

import re

ORIGIN = re.compile(r"[a-zA-Z]+://[^/?#]*")


def address(url: str | None) -> str:
    """A URL less its scheme and host, which a site may change without changing its pages."""
    if url and (origin := ORIGIN.match(url)):
        return "/" + url[origin.end() :].removeprefix("/")
    return url or ""
