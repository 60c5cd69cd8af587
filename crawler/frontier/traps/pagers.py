"""Pagers that offer a next page when the listing has ended."""

from collections import defaultdict
from collections.abc import Sequence

from crawler.frontier.traps.model import Trap, family_of, series_of
from extraction.discovery.model import Link, LinkKind, Signal
from extraction.summary import PageSummary


class Pagers:
    def __init__(self) -> None:
        self._first_shown_at: dict[int, int] = {}
        self._stocked: set[int] = set()
        # Of each listing whose pages are guessed, the entries so far.
        self._entries: dict[int, set[int]] = defaultdict(set)

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        if guess := next((link.url for link in fresh if link.reason is Signal.GUESSED_PAGE), None):
            return {} if self._adds_entries(url, summary) else {guess: Trap.ENDLESS_PAGER}
        if not any(link.kind is LinkKind.NEXT for link in summary.navigation.links):
            return {}
        has_ended = self._has_ended(url, summary)
        if not has_ended or any(link.kind is LinkKind.DOWN for link in fresh):
            return {}
        return {link.url: Trap.ENDLESS_PAGER for link in fresh if link.kind is LinkKind.NEXT}

    def _adds_entries(self, url: str, summary: PageSummary) -> bool:
        """A server that ignores the number may still shuffle its goods."""
        known = self._entries[hash(series_of(url))]
        count = len(known)
        known.update(one.digest for one in summary.entries)
        return len(known) > count

    def _has_ended(self, url: str, summary: PageSummary) -> bool:
        """The page repeats another of its listing, or has nothing left to list."""
        listing = hash(series_of(url))
        if records := summary.digest:
            self._stocked.add(listing)
            # A pager's numbers may stand where they cannot be told from the rest of the address.
            shown = [hash((listing, records)), hash((family_of(url), summary.title, records))]
        elif listing in self._stocked:
            return True
        else:
            shown = [hash((family_of(url), summary.title, summary.navigation.fingerprint))]
        places = {self._first_shown_at.setdefault(one, hash(url)) for one in shown}
        return places != {hash(url)}
