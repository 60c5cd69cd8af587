"""Reading sitemaps: XML or plain text, gzipped or not, and their indexes."""

import zlib
from dataclasses import dataclass, field
from urllib.parse import urljoin

from extraction.html.urls import resolve

# The most that the sitemap protocol allows.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024
GZIP_MAGIC = b"\x1f\x8b"
GZIP_WINDOW = 16 + zlib.MAX_WBITS


class SitemapError(Exception):
    """A sitemap that cannot be read. The message names the cause."""


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def sitemaps_of(robots: str, start_url: str) -> list[str]:
    """The sitemaps that a site's robots.txt names, or else the usual one."""
    from scrapy.utils.sitemap import sitemap_urls_from_robots

    named = sitemap_urls_from_robots(robots.encode(errors="replace"))
    return _absolute(list(named), start_url) or [urljoin(start_url, "/sitemap.xml")]


def read_sitemap(body: bytes, url: str, max_bytes: int = MAX_SITEMAP_BYTES) -> Sitemap:
    """The addresses in a sitemap. A page that stands in its place holds none."""
    from lxml.etree import LxmlError
    from scrapy.utils.sitemap import Sitemap as XmlSitemap

    body = _unpacked(body, max_bytes).removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith((b"http://", b"https://")):
        return Sitemap(pages=_absolute(body.decode(errors="replace").split(), url))
    try:
        parsed = XmlSitemap(body)
        listed = _absolute([entry["loc"] for entry in parsed], url)
    except (LxmlError, AttributeError, StopIteration) as error:
        raise SitemapError("it is neither XML nor a list of addresses") from error
    if parsed.type == "sitemapindex":
        return Sitemap(sitemaps=listed)
    return Sitemap(pages=listed if parsed.type == "urlset" else [])


def _unpacked(body: bytes, max_bytes: int) -> bytes:
    if body.startswith(GZIP_MAGIC):
        try:
            body = zlib.decompressobj(GZIP_WINDOW).decompress(body, max_bytes + 1)
        except zlib.error as error:
            raise SitemapError(f"its gzip data is broken ({error})") from error
    if len(body) > max_bytes:
        raise SitemapError(f"it is larger than the limit of {max_bytes:,} bytes")
    return body


def _absolute(addresses: list[str], base: str) -> list[str]:
    return list(dict.fromkeys(filter(None, (resolve(base, one) for one in addresses if one))))
