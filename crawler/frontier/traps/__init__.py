"""Recognising the parts of a site that never end, or that show the same things over and over.

A trap is known by what its pages show, not by their number: a listing goes on for as long as it
shows new entries, and a chain of pages for as long as it says new things.
"""

from collections.abc import Sequence

from crawler.frontier.traps.chains import Chains
from crawler.frontier.traps.filters import Filters
from crawler.frontier.traps.model import Trap
from crawler.frontier.traps.pagers import Pagers
from crawler.frontier.traps.paths import Paths
from extraction.discovery.model import Link
from extraction.summary import PageSummary

__all__ = ["Trap", "Traps"]


class Traps:
    """What the pages seen so far have shown. The addresses given to it are plain."""

    def __init__(self) -> None:
        self._filters = Filters()
        # Chains come last, since each link that they see spends some of an allowance.
        self._watchers = (Paths(), Pagers(), self._filters, Chains())

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        """Learn from a page, and say which of the links that it is first to offer enter a trap."""
        trapped: dict[str, Trap] = {}
        for watcher in self._watchers:
            trapped |= watcher.judge(url, summary, fresh)
            fresh = [link for link in fresh if link.url not in trapped]
        return trapped

    def holds(self, url: str) -> Trap | None:
        """The trap that an address has turned out to lie in since it was queued."""
        return Trap.FILTER if self._filters.covers(url) else None
