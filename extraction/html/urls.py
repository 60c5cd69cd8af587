"""Addresses as a browser reads them, by the WHATWG URL Standard, and which are one page."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urljoin

import ada_url
import endec

from extraction.vocabulary import phrases

SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")
ORIGIN = re.compile(r"https?://[^/?#]+")
DIRECTORY = re.compile(rf"{ORIGIN.pattern}[^?#]*/")
# Stands in for the base of a page that has no address.
NO_HOST = "host.invalid"
NO_BASE = f"http://{NO_HOST}/"
IGNORED = str.maketrans("", "", "\t\r\n")
BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# `index` in lower case only: a manual may keep its index of terms in Index.html.
INDEX_FILE = re.compile(r"(?<=/)(?:index|[Dd]efault)(?:\.[a-z]{2})?\.(?:[sx]?html?|php|aspx?|jsp)$")
PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi)$", re.IGNORECASE)
SESSION_IN_PATH = re.compile(
    r"""
      ;(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*     # a path parameter, as Java writes it
    | /\((?:[A-Z]\([\w-]+\))+\)(?=/)                     # /(S(...))/, as ASP.NET writes it
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Long, and of letters and digits: a session's or a visit's id, which may be new in every link.
TOKEN = re.compile(r"(?=.*\d)[0-9A-Za-z]{8,}")
TRAIL = re.compile(r"\d+(?:_\d+)+")
# Enough for the menus of a large site; each product's address is soon done with.
ADDRESSES_CACHED = 2048


def resolve(base: str | None, href: str, encoding: str = "utf-8") -> str | None:
    """The http(s) address that `href` stands for, or None. With no base it stays relative.

    `encoding` is that of the page, in which a browser sends the query.
    """
    # From as little of the base as counts, so that the links that a site repeats hit the cache.
    needed = None
    if base and href.startswith(("/", "http://", "https://")):
        needed = ORIGIN.match(base)
    elif base and (href[:1].isalnum() or href[:1] == ".") and ":" not in href:
        needed = DIRECTORY.match(base)
    return _resolve(needed[0] if needed else base, href, encoding)


@lru_cache(maxsize=4096)
def _resolve(base: str | None, href: str, encoding: str) -> str | None:
    href = href.strip()
    if not href.isprintable():
        href = href.translate(IGNORED)
    if not href.isascii():
        href = _with_query_in(encoding, href)
    if scheme := SCHEME.match(href):
        if scheme[0].lower() not in ("http:", "https:"):
            return None
        if href.startswith("//", scheme.end()):
            return _join(NO_BASE, href)
    if base is None or not SCHEME.match(base):
        # The standard has no relative base, as a sheet beside a saved page has.
        return _join_relative(base or "", href) if href and _join(NO_BASE, href) else None
    return _join(base, href)


def same_page(one: str | None, other: str | None) -> bool:
    """Whether two addresses are spellings of one page. `address` is the key that says so."""
    return one is not None and other is not None and address(one) == address(other)


def is_home(url: str | None) -> bool:
    """Whether an address, which may be relative, is that of its site's home page."""
    return bool(url) and address(url).is_home


class Address(NamedTuple):
    """A URL less what never tells pages apart: scheme, `www.`, index file and closing slash."""

    host: str
    path: str
    parameters: frozenset[tuple[str, str]]

    def __str__(self) -> str:
        query = "&".join(sorted(f"{name}={value}" for name, value in self.parameters))
        return f"{self.host}{self.path}?{query}" if query else self.host + self.path

    @property
    def stem(self) -> str:
        """The path without `.html` and the like."""
        return PAGE_SUFFIX.sub("", self.path)

    @property
    def is_home(self) -> bool:
        """At the root of its site, with no parameter but such as choose a language."""
        if self.path:
            return False
        settings = phrases("navigation", "setting_parameter").all
        return all(name in settings or name == "ref" for name, _ in self.parameters)

    def lies_beneath(self, other: "Address") -> bool:
        """Whether this address is in the directory that the other one names."""
        return not other.parameters and self.path.startswith(other.stem + "/")

    def elaborates(self, other: "Address") -> bool:
        """Whether this is the other address and more: `ann/cv`, `ann-cv.html`, `cv.php?id=7`."""
        if other.parameters:
            return other.parameters <= self.parameters and self != other
        stem = other.stem
        return (
            bool(stem)
            and self != other
            and self.path.startswith(stem)
            and self.path[len(stem) :][:1] in "/-_."
        )

    def extends_trail(self, other: "Address") -> bool:
        """Whether one parameter is the other address's and more: `path=20`, `path=20_27`."""
        trails = dict(self.parameters) if self.path == other.path else {}
        return any(
            TRAIL.fullmatch(trail := trails.get(name, "")) and trail.startswith(value + "_")
            for name, value in other.parameters
        )

    def parameters_beyond(self, other: "Address") -> set[tuple[str, str]]:
        """The parameters that the other address lacks, changing tokens aside."""
        tokens = {name for name, value in other.parameters if TOKEN.fullmatch(value)}
        return {pair for pair in self.parameters - other.parameters if pair[0] not in tokens}


@lru_cache(maxsize=ADDRESSES_CACHED)
def address(url: str) -> Address:
    try:
        parts = ada_url.URL(url, NO_BASE)
    except ValueError:
        return Address("", url, frozenset())
    host = parts.host.removeprefix("www.").removeprefix(NO_HOST)
    # Bytes of other encodings are kept apart, not all replaced by one character.
    path = unquote(parts.pathname, errors="backslashreplace")
    if ";" in path or "(" in path:
        path = SESSION_IN_PATH.sub("", path)
    query = parts.search[1:]
    pairs = parse_qsl(query, keep_blank_values=True, errors="backslashreplace") if query else ()
    return Address(host, INDEX_FILE.sub("", path).rstrip("/"), frozenset(pairs))


def _with_query_in(encoding: str, href: str) -> str:
    def escaped(text: re.Match[str]) -> str:
        return quote(endec.encode(text[0], encoding, "xmlcharrefreplace"))

    rest, hash_mark, fragment = href.partition("#")
    place, question_mark, query = rest.partition("?")
    return place + question_mark + BEYOND_ASCII.sub(escaped, query) + hash_mark + fragment


def _join(base: str, href: str) -> str | None:
    try:
        return ada_url.join_url(base, href)
    except ValueError:
        return None


def _join_relative(base: str, href: str) -> str | None:
    try:
        return urljoin(base, href)
    except ValueError:
        return None
