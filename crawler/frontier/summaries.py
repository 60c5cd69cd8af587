"""A harvest's stored pages, for those who read them several times."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from crawler.store.models import StoredPage

# A few thousand pages are thus read from the store once, and more cost no more memory.
BYTES_HELD = 12 * 1024 * 1024
BYTES_OF_AN_ADDRESS = 300


class CachedPage(NamedTuple):
    """What the index needs of a stored page. Only a page that was read has a summary."""

    url: str
    summary: bytes
    content_hash: str | None
    alias_of: str | None
    is_dead: bool


class SummaryCache:
    def __init__(
        self, pages: Callable[[], Iterable[StoredPage]], page: Callable[[str], StoredPage | None]
    ) -> None:
        self._pages = pages
        self._page = page
        self._held: dict[str, CachedPage] = {}
        self._holds_all = False

    def __iter__(self) -> Iterator[CachedPage]:
        if self._holds_all:
            yield from self._held.values()
            return
        size = 0
        for page in map(_cached, self._pages()):
            size += len(page.summary) + BYTES_OF_AN_ADDRESS
            if size <= BYTES_HELD:
                self._held[page.url] = page
            yield page
        self._holds_all = size <= BYTES_HELD

    def summary(self, url: str) -> bytes:
        page = self._held.get(url) or self._page(url)
        if page is None:
            raise KeyError(url)
        return page.summary


def _cached(page: StoredPage) -> CachedPage:
    summary = page.summary if page.state == "read" else b""
    # Each pass over the store makes the address anew, and several of them keep it.
    url = sys.intern(page.url)
    return CachedPage(url, summary, page.content_hash, page.alias_of, page.state == "dead")
