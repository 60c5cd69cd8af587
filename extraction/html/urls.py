"""Addresses as a browser reads them from a page."""

import re
from functools import lru_cache
from urllib.parse import urljoin

SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
ORIGIN = re.compile(r"https?://[^/?#]+")
# Joining to it finds an address that is malformed.
ANY_ORIGIN = "http://host"
IGNORED = str.maketrans("", "", "\t\r\n")


def resolve(base: str | None, href: str) -> str | None:
    """The http(s) address that `href` stands for, or None. With no base it stays relative."""
    href = href.strip()
    if not href.isprintable():
        href = href.translate(IGNORED)
    if scheme := SCHEME.match(href):
        if scheme[0].lower() not in ("http:", "https:"):
            return None
        if href.startswith("//", scheme.end()):
            return _join(ANY_ORIGIN, href)
    if base is None:
        return href if href and _join(ANY_ORIGIN, href) else None
    # From the origin, so that the links that every page of a site repeats hit the cache.
    if href.startswith("/") and (origin := ORIGIN.match(base)):
        return _join(origin[0], href)
    return _join(base, href)


@lru_cache(maxsize=4096)
def _join(base: str, href: str) -> str | None:
    try:
        return urljoin(base, href)
    except ValueError:
        return None
