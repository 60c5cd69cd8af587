"""Learning that /collections/sale/products/kettle is a longer way to /products/kettle."""

from collections import Counter

from crawler.frontier.idle import PAGES_TO_CONVINCE
from crawler.frontier.url import Url

# A directory and a name: the name alone may well recur in another part of the site.
SEGMENTS_KEPT = 2


class Shortcuts:
    """The directories in which a thing's name says all, whatever stands before them."""

    def __init__(self) -> None:
        # By the end of a path: the whole of the first such path, and what it showed.
        self._endings: dict[int, tuple[int, int]] = {}
        self._alike: Counter[str] = Counter()
        self._refuted: set[str] = set()
        self.directories: frozenset[str] = frozenset()

    def observe(self, url: Url, content: int) -> None:
        """Note that a detail page's address showed this content."""
        if len(url.segments) < SEGMENTS_KEPT:
            return
        directory, whole = url.segments[-SEGMENTS_KEPT], hash(url.path)
        first, shown = self._endings.setdefault(hash(_cut(url).normal), (whole, content))
        if first == whole:
            return
        if shown == content:
            self._alike[directory] += 1
        else:
            self._refuted.add(directory)
        convincing = (one for one, pages in self._alike.items() if pages >= PAGES_TO_CONVINCE)
        self.directories = frozenset(convincing) - self._refuted

    def forget_pages(self) -> None:
        self._endings.clear()

    def shorten(self, url: Url) -> Url:
        return _cut(url) if self.leads_to(url) else url

    def leads_to(self, url: Url) -> bool:
        segments = url.segments if self.directories else ()
        return len(segments) >= SEGMENTS_KEPT and segments[-SEGMENTS_KEPT] in self.directories


def _cut(url: Url) -> Url:
    ending = "/".join(url.segments[-SEGMENTS_KEPT:])
    return url._replace(path=f"/{ending}/" if url.path.endswith("/") else f"/{ending}")
