"""An address taken apart, so that its parts can be compared and left out."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, Self
from urllib.parse import unquote_plus

from extraction.html.urls import ADDRESSES_CACHED, address

# Never fails to match: what is malformed is for the downloader to refuse.
PARTS = re.compile(r"(?:([^:/?#]+://[^/?#]*))?([^?#]*)(?:\?([^#]*))?")


class Parameter(NamedTuple):
    """One part of a query. `name` is in lower case; `written` is the part as the site wrote it."""

    name: str
    value: str
    written: str


class Url(NamedTuple):
    """An address, less its fragment."""

    origin: str
    path: str
    query: tuple[Parameter, ...]

    def __str__(self) -> str:
        written = "&".join(parameter.written for parameter in self.query)
        return f"{self.origin}{self.path}?{written}" if written else self.origin + self.path

    @property
    def host(self) -> str:
        """The host, the same with or without `www.` and under either scheme."""
        return address(self.origin).host

    @property
    def segments(self) -> list[str]:
        return [segment for segment in self.path.split("/") if segment]

    @property
    def directory(self) -> str:
        return self.path[: self.path.rfind("/") + 1]

    @property
    def names(self) -> frozenset[str]:
        return frozenset(parameter.name for parameter in self.query)

    @property
    def normal(self) -> str:
        """The same for all spellings of one address."""
        return str(address(str(self)))

    def without(self, names: Iterable[str]) -> Self:
        return self._replace(query=tuple(one for one in self.query if one.name not in names))


@lru_cache(maxsize=ADDRESSES_CACHED)
def split(url: str) -> Url:
    origin, path, query = PARTS.match(url).groups("")  # type: ignore[union-attr]
    return Url(origin, path or "/", tuple(_parameter(part) for part in query.split("&") if part))


def _parameter(written: str) -> Parameter:
    # Bytes of other encodings are kept apart, not all replaced by one character.
    name, _, value = unquote_plus(written, errors="backslashreplace").partition("=")
    return Parameter(name.lower(), value, written)
