"""Filters and sort orders: views of a listing that show only what it shows anyway.

The choice of links leaves those that it can tell at sight. These are told by trying a few.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from extraction.discovery.addresses import Address
from extraction.discovery.refinements import names_a_filter, refining_names

from crawler.frontier.content import entries, record_digest
from crawler.frontier.traps.model import Trap, series_of
from extraction.discovery.model import Link
from extraction.summary import PageSummary

STALE_VIEWS_TO_CONVINCE = 3


class Filters:
    def __init__(self) -> None:
        self._entries: set[int] = set()
        self._titles: dict[Address, str] = {}
        self._fruitful: set[Address] = set()
        self._stale_views: Counter[str] = Counter()
        # By the listing's path, the parameters that have only ever narrowed it.
        self._names: dict[str, set[str]] = defaultdict(set)

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        view = series_of(url)
        is_spent = self._is_stale(view, summary) and self._note_stale(view, summary.title)
        return {
            link.url: Trap.FILTER
            for link in fresh
            if self.covers(link.url) or (is_spent and _narrows(series_of(link.url), view))
        }

    def covers(self, url: str) -> bool:
        """Whether the address narrows a listing whose views have proved to show nothing new."""
        if not self._names or "?" not in url:
            return False
        view = series_of(url)
        if view.path not in self._names or view in self._fruitful:
            return False
        known = self._names[view.path]
        names = {name for name, _ in view.parameters if name in known or names_a_filter(name)}
        return bool(names) and _less(view, names) in self._titles

    def _is_stale(self, view: Address, summary: PageSummary) -> bool:
        shown = {record_digest(entry) for entry in entries(summary)}
        if shown:
            self._titles.setdefault(view, summary.title)
        if shown <= self._entries:
            return view not in self._fruitful
        self._entries |= shown
        self._fruitful.add(view)
        return False

    def _note_stale(self, view: Address, title: str) -> bool:
        """Count a view against the listing that it narrows. True once that has had enough."""
        listing = next((one for one in _wider(view) if self._is_view_of(view, title, one)), None)
        if listing is None:
            return False
        self._titles.setdefault(view, title)
        heading = self._titles[listing]
        self._stale_views[heading] += 1
        if self._stale_views[heading] < STALE_VIEWS_TO_CONVINCE:
            return False
        self._names[view.path] |= refining_names(view, listing)
        return True

    def _is_view_of(self, view: Address, title: str, listing: Address) -> bool:
        """A view keeps its listing's title, or is named as a filter; a category is neither."""
        if listing not in self._titles:
            return False
        if view.path != listing.path:
            return title == self._titles[listing]
        names = refining_names(view, listing)
        return bool(names) and (self._titles[listing] in title or all(map(names_a_filter, names)))


def _wider(view: Address) -> Iterator[Address]:
    """The addresses that this one would narrow, were they listings."""
    names = {name for name, _ in view.parameters}
    for dropped in ({*filter(names_a_filter, names)}, *({name} for name in sorted(names)), names):
        if dropped:
            yield _less(view, dropped)
    path = view.path
    while path := path.rpartition("/")[0]:
        yield view._replace(path=path)


def _less(view: Address, names: set[str]) -> Address:
    return view._replace(parameters=frozenset(p for p in view.parameters if p[0] not in names))


def _narrows(link: Address, view: Address) -> bool:
    return link == view or link.lies_beneath(view) or bool(refining_names(link, view))
