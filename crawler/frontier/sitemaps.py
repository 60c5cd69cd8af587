"""Reading sitemaps as servers send them: XML, RSS, Atom or plain text, gzipped or not."""

import re
from dataclasses import dataclass, field
from html import unescape

from crawler.middlewares.packing import GZIP_MAGIC, BrokenPacking, unpack
from extraction.html.decoding import decode
from extraction.html.urls import resolve

# The most that the sitemap protocol allows.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024
SITEMAP_LINE = re.compile(r"\s*sitemap\s*:\s*([^\s#]+)", re.IGNORECASE)
# Scripts write sitemaps by hand, with notices before them and bare ampersands in them. An XML
# parser stops at those or drops text, so the few elements that matter are picked out instead.
ROOT = re.compile(r"<((?:\w+:)?)(urlset|sitemapindex|rss|feed)[\s>/]")
ENTRY_OF_ROOT = {"urlset": "url", "sitemapindex": "sitemap", "rss": "item", "feed": "entry"}
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);")
ATOM_LINK = re.compile(r"""<link\b(?![^<>]*\brel=["'](?!alternate))[^<>]*\bhref=["']([^"'<>]+)""")


class SitemapError(Exception):
    """A sitemap that cannot be read. The message names the cause."""


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    # When a page last changed, as it is written.
    lastmod: dict[str, str] = field(default_factory=dict)
    # One that breaks off still gives what came before.
    is_whole: bool = True


def sitemaps_in(robots: bytes, start_url: str) -> list[str]:
    """The sitemaps that a site's robots.txt names."""
    lines = map(SITEMAP_LINE.match, decode(robots, "utf-8").splitlines())
    return _absolute([line[1] for line in lines if line], start_url)


def read_sitemap(body: bytes, url: str, max_bytes: int = MAX_SITEMAP_BYTES) -> Sitemap:
    """The addresses in a sitemap."""
    body, is_whole = _unpacked(body, max_bytes)
    text = COMMENT.sub("", decode(body, "utf-8" if body.isascii() else None)).strip()
    if text.startswith(("http://", "https://")):
        lines = text.splitlines()
        return Sitemap(_absolute(lines if is_whole else lines[:-1], url), is_whole=is_whole)
    root = ROOT.search(text)
    if root is None:
        raise SitemapError("it is neither a sitemap, a feed nor a list of addresses")
    prefix, kind = root.groups()
    is_empty = text.endswith("/>") and text.rfind("<") == root.start()
    is_whole = is_empty or f"</{prefix}{kind}" in text
    dates: dict[str, str] = {}
    for entry in text[root.end() :].split(f"</{prefix}{ENTRY_OF_ROOT[kind]}>")[:-1]:
        # A feed's own link stands before its first entry.
        entry = entry[max(0, entry.find(f"<{prefix}{ENTRY_OF_ROOT[kind]}")) :]
        if page := resolve(url, link) if (link := _link_of(entry, prefix)) else None:
            dates[page] = _text_of(entry, f"{prefix}lastmod", "updated", "pubDate")
    if kind == "sitemapindex":
        return Sitemap(sitemaps=list(dates), is_whole=is_whole)
    lastmod = {page: date for page, date in dates.items() if date}
    return Sitemap(list(dates), lastmod=lastmod, is_whole=is_whole)


def _link_of(entry: str, prefix: str) -> str:
    if link := _text_of(entry, f"{prefix}loc", "link"):
        return link
    found = ATOM_LINK.search(entry)
    return _unescaped(found[1]) if found else ""


def _text_of(entry: str, *tags: str) -> str:
    """The text of the first of these elements that the entry has."""
    for tag in tags:
        if text := entry.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip():
            return _unescaped(text.removeprefix("<![CDATA[").removesuffix("]]>").strip())
    return ""


def _unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _unpacked(body: bytes, max_bytes: int) -> tuple[bytes, bool]:
    is_whole = True
    if body.startswith(GZIP_MAGIC):
        try:
            body, is_whole = unpack("gzip", body, max_bytes)
        except BrokenPacking:
            raise SitemapError("its gzip data is broken") from None
    if len(body) > max_bytes:
        raise SitemapError(f"it is larger than the limit of {max_bytes:,} bytes")
    return body, is_whole


def _absolute(addresses: list[str], base: str) -> list[str]:
    found = (resolve(base, one) for one in addresses if one.strip())
    return list(dict.fromkeys(filter(None, found)))
