"""Filters and sort orders: views of a listing that show only what it shows anyway.

Most are told at sight, and left in any scope. The others are told by trying a few.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from crawler.frontier.traps.model import Trap, series_of
from extraction.discovery.model import Link, LinkKind, Signal
from extraction.discovery.refinements import names_a_filter, refining_names
from extraction.discovery.series import paging
from extraction.html.urls import Address, address
from extraction.summary import PageSummary

STALE_VIEWS_TO_CONVINCE = 3


class Filters:
    def __init__(self) -> None:
        self._shown: set[int] = set()
        self._titles: dict[Address, str] = {}
        self._fruitful: set[Address] = set()
        self._stale_views: Counter[str] = Counter()
        # The paths of the listings that have had enough stale views, and what narrowed those.
        self._spent_paths: set[str] = set()
        self._names: set[str] = set()

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        view = series_of(url)
        is_spent = self._is_stale(view, summary) and self._note_stale(view, summary.title)
        return {
            link.url: Trap.FILTER
            for link in fresh
            if link.reason is Signal.FILTER
            or self.covers(link.url)
            or (is_spent and _narrows(series_of(link.url), view))
        }

    def covers(self, url: str) -> bool:
        """Whether the address narrows a listing in a way that has proved to show nothing new."""
        if not self._names or "?" not in url or (view := series_of(url)) in self._fruitful:
            return False
        if paging(address(url)).is_marked:
            # A pager goes on from a page that was read, and that page has judged it.
            return False
        is_spent = view.path in self._spent_paths
        names = {name for name, _ in view.parameters}
        narrowing = names & self._names | set(filter(names_a_filter, names) if is_spent else ())
        return bool(narrowing) and _less(view, narrowing) in self._titles

    def _is_stale(self, view: Address, summary: PageSummary) -> bool:
        if summary.subjects or not (shown := _shown(view, summary)):
            return False
        self._titles.setdefault(view, summary.title)
        if filters := {name for name, _ in view.parameters if names_a_filter(name)}:
            # The listing itself may have gone to another worker.
            self._titles.setdefault(_less(view, filters), summary.title)
        if shown <= self._shown:
            return view not in self._fruitful
        self._shown |= shown
        self._fruitful.add(view)
        return False

    def _note_stale(self, view: Address, title: str) -> bool:
        """Count a view against the listing that it narrows. True once that has had enough."""
        listing = next((one for one in _wider(view) if self._is_view_of(view, title, one)), None)
        if listing is None:
            return False
        heading = self._titles[listing]
        self._stale_views[heading] += 1
        if self._stale_views[heading] < STALE_VIEWS_TO_CONVINCE:
            return False
        self._spent_paths.add(view.path)
        self._names |= refining_names(view, listing)
        return True

    def _is_view_of(self, view: Address, title: str, listing: Address) -> bool:
        """A view keeps its listing's title, or is named as a filter; a category is neither."""
        if listing not in self._titles:
            return False
        if view.path != listing.path:
            return title == self._titles[listing]
        names = refining_names(view, listing)
        return bool(names) and (self._titles[listing] in title or all(map(names_a_filter, names)))


def _shown(view: Address, summary: PageSummary) -> set[int]:
    """A page's entries. Where none were read, its links down and its words stand for them."""
    if listed := {entry.digest for entry in summary.entries}:
        return listed
    links = [(link.kind, series_of(link.url)) for link in summary.navigation.links]
    if not view.parameters and not any(to.path == view.path and to != view for _, to in links):
        return set()
    down = (to for kind, to in links if kind is LinkKind.DOWN and not refining_names(to, view))
    return {hash(summary.title), *map(hash, down), *map(hash, summary.navigation.words)}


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
