"""What an address alone tells: its site and directory, and whether it is a file or an action."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

INDEX_FILE = re.compile(
    r"(?<![^/])(?:index|[Dd]efault)(?:\.[a-z]{2})?\.(?:[sx]?html?|php|aspx?|jsp)$"
)
PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi)$", re.IGNORECASE)
STATIC_SUFFIXES = (".html", ".htm", ".xhtml")
FILE_SUFFIX = re.compile(
    r"""\.(?: jpe?g|png|gif|webp|avif|svgz?|bmp|ico|tiff?|heic|psd|eps       # images
            | pdf|ps|dvi|epub|mobi|rtf|docx?|xlsx?|pptx?|od[tsp]|csv|txt     # documents
            | zip|rar|7z|tar|t?gz|bz2|xz|zst|iso|jar|whl                     # archives
            | exe|msi|dmg|apk|deb|rpm|bin                                    # programs
            | mp[34]|m4[av]|mov|avi|wmv|flv|mkv|webm|og[gv]|wav|swf          # sound and film
            | css|js|json|xml|rss|atom|ics|vcf|woff2?|ttf|dwg|dxf|stl        # not for reading
        )$""",
    re.IGNORECASE | re.VERBOSE,
)
ACTION = re.compile(
    r"""(?<![a-z])(?:
          (?:add|remove|delete)[-_]?(?:to|from|2)?[-_]?(?:cart|basket|bag|wish[-_]?list|compare)
        | (?:cart|basket|wish[-_]?list|compare|favou?rites?)(?:\.\w+)?[-_/?&.|]+(?:index/)?
          (?:add|remove|delete|update|clear|change)
        | (?:action|act|do|task|cmd|op)=(?:[\w-]*[-_])?
          (?:add|buy|remove|delete|compare|wishlist|edit|vote)
        | (?:log|sign)[-_]?(?:out|off)
    )(?![a-z])""",
    re.VERBOSE,
)
ACCOUNT = re.compile(
    r"""(?:/|route=|controller=)
        (?: cart | checkout | wish[-_]?list | compare | (?:wp-)?log[-_]?in | sign[-_]?(?:in|up)
          | (?:my-?)?account | basket(?=(?:\.\w+)?\?(?!p)) )
        (?: (?:\.\w+|/)?(?:$|[?&]) | (?<=account)/ | (?<=checkout)/ )""",
    re.VERBOSE,
)
# Long, and of letters and digits: a session's or a visit's id, which may be new in every link.
TOKEN = re.compile(r"(?=.*\d)[0-9A-Za-z]{8,}")
TRAIL = re.compile(r"\d+(?:_\d+)+")
# Enough for the menus of a large site; each product's address is soon done with.
ADDRESSES_CACHED = 2048


class Address(NamedTuple):
    """A URL less what never tells pages apart: scheme, `www.`, index file and closing slash."""

    host: str
    path: str
    parameters: frozenset[tuple[str, str]]

    @property
    def stem(self) -> str:
        """The path without `.html` and the like."""
        return PAGE_SUFFIX.sub("", self.path)

    @property
    def is_root(self) -> bool:
        return not self.path and not self.parameters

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
        parts = urlsplit(url)
    except ValueError:
        return Address("", url, frozenset())
    host = parts.netloc.rpartition("@")[2].lower().removeprefix("www.")
    path = INDEX_FILE.sub("", unquote(parts.path).partition(";")[0]).rstrip("/")
    parameters = frozenset(parse_qsl(parts.query, keep_blank_values=True) if parts.query else ())
    return Address(host.removesuffix(":80").removesuffix(":443"), path, parameters)


@lru_cache(maxsize=ADDRESSES_CACHED)
def directory(url: str) -> Address:
    """The directory that the page stands in; an index page stands in its own."""
    return (
        address(url.partition("?")[0].rpartition("/")[0] + "/") if address(url).path else root(url)
    )


def root(url: str) -> Address:
    return Address(address(url).host, "", frozenset())


def is_index(url: str) -> bool:
    """Whether the address is that of its directory's own page."""
    return address(url) == directory(url)


@lru_cache(maxsize=ADDRESSES_CACHED)
def is_file(url: str) -> bool:
    """Whether the address names an image, a document, an archive or the like."""
    place = address(url)
    if FILE_SUFFIX.search(place.path):
        return not url.endswith("/")
    return any(FILE_SUFFIX.search(value) for _, value in place.parameters)


def is_static(url: str) -> bool:
    """A plain HTML file cannot act, whatever it is called."""
    return url.endswith(STATIC_SUFFIXES) and "?" not in url


@lru_cache(maxsize=ADDRESSES_CACHED)
def acts(url: str) -> bool:
    """Whether the address changes something."""
    return not is_static(url) and ACTION.search(_target(url)) is not None


@lru_cache(maxsize=ADDRESSES_CACHED)
def opens_account(url: str) -> bool:
    """Whether the address is that of the visitor's basket or account."""
    return not is_static(url) and ACCOUNT.search(_target(url)) is not None


def _target(url: str) -> str:
    return "/" + unquote(url).lower().split("://", 1)[-1].partition("/")[2]
