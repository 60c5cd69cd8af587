"""Which carried pages to fetch after all. It is judged once the listings and sitemaps are read."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from heapq import nsmallest

from crawler.batching import batches
from crawler.frontier.carrying import Carrying, is_about_a_thing
from crawler.frontier.checkpoint import start_page
from crawler.frontier.request import URGENT
from crawler.store import Store
from crawler.store.models import Harvest, QueuedLink, StoredPage
from extraction.summary import Shown, decode

SUMMARIES_AT_A_TIME = 50


@dataclass(slots=True)
class Backlog:
    # Their copies are known to be out of date.
    changed: list[QueuedLink] = field(default_factory=list)
    # The one that has waited longest is first.
    due: list[QueuedLink] = field(default_factory=list)


@dataclass(slots=True)
class _News:
    """What tonight's listings say, by the hash of each entry's page."""

    listed: set[int] = field(default_factory=set)
    priced: set[int] = field(default_factory=set)
    changed: set[int] = field(default_factory=set)


class Refresh:
    """`key` is the same for the addresses of one page."""

    def __init__(
        self, store: Store, harvest: Harvest, carrying: Carrying, key: Callable[[str], str]
    ) -> None:
        self._store = store
        self._harvest = harvest
        self._carrying = carrying
        self._key = key

    def backlog(self) -> Backlog:
        carried: list[_Carried] = []
        aliases: dict[int, int] = {}
        for page in self._store.pages.scan(self._harvest, heavy=()):
            if page.alias_of:
                aliases[self._hash(page.url)] = self._hash(page.alias_of)
            elif "carried" in page.notes:
                carried.append(_Carried.of(page))
        if not carried:
            return Backlog()
        news, dates = self._read_listings(aliases), self._dates(self._harvest)
        changed = {one.url for one in carried if self._has_changed(one, news, dates)}
        parts = {one.url for one in carried if self._is_part(one, news)}
        due = {one.url for one in carried if self._is_due(one, news, dates, one.url in parts)}
        resting = {one.url for one in carried} - due
        found = Backlog()
        for one in sorted(carried, key=lambda one: one.seq):
            # A thing is read whole, so its sub-pages go with it.
            owner = self._carrying.owners[one.url] if one.url in parts else one.url
            if one.url in changed or owner in changed:
                found.changed.append(one.link)
            elif one.url in due or owner not in resting:
                found.due.append(one.link)
        return found

    def give_up(self) -> bool:
        """With the budget spent, drop the outdated copies and mark the overdue; False if none."""
        backlog, pages = self.backlog(), self._store.pages
        pages.remove(self._harvest, [link.url for link in backlog.changed])
        for links in batches(backlog.due, SUMMARIES_AT_A_TIME):
            urls = [link.url for link in links]
            marks = pages.get_many(self._harvest, urls, heavy=()).values()
            unmarked = [page.url for page in marks if page.notes["carried"] != "budget"]
            overdue = list(pages.get_many(self._harvest, unmarked).values())
            for page in overdue:
                page.notes["carried"] = "budget"
            pages.put(self._harvest, overdue)
        return bool(backlog.changed or backlog.due)

    def _has_changed(self, page: "_Carried", news: _News, dates: dict[int, str]) -> bool:
        key = self._hash(page.url)
        if page.is_outdated or key in news.changed:
            return True
        if key not in dates:
            return False
        if key in self._last_dates:
            return dates[key] != self._last_dates[key]
        return _may_be_after(dates[key], page.fetched)

    def _is_part(self, page: "_Carried", news: _News) -> bool:
        return page.url in self._carrying.owners and self._hash(page.url) not in news.listed

    def _is_due(self, page: "_Carried", news: _News, dates: dict[int, str], is_part: bool) -> bool:
        if page.reason == "budget" or page.url in self._aged:
            return True
        key = self._hash(page.url)
        is_watched = key in news.priced if key in news.listed else key in dates
        return not (is_part or is_watched)

    def _read_listings(self, aliases: dict[int, int]) -> _News:
        news = _News()
        for key, entry in self._entries(self._harvest):
            page = aliases.get(key, key)
            news.listed.add(page)
            if "price" in entry.fields:
                news.priced.add(page)
            if hash((key, entry.digest)) not in self._last_entries:
                news.changed.add(page)
        # Carried pages may still link to one that has left the listings.
        news.changed |= {aliases.get(key, key) for key in self._last_entries.values()} - news.listed
        return news

    @cached_property
    def _last_entries(self) -> dict[int, int]:
        """By its digest, the page of each."""
        shown = self._entries(self._carrying.last) if self._carrying.last else ()
        return {hash((key, entry.digest)): key for key, entry in shown}

    @cached_property
    def _last_dates(self) -> dict[int, str]:
        return self._dates(self._carrying.last) if self._carrying.last else {}

    @cached_property
    def _aged(self) -> set[str]:
        """Of the pages past `REFRESH_DAYS`, the share that falls to the time since last night."""
        last, days = self._carrying.last, self._carrying.mode.refresh_days
        if last is None or days is None:
            return set()
        period, today = timedelta(days=days), self._harvest.started
        things, aged = 0, []
        for page in self._store.pages.scan(last, state="read", heavy=()):
            if is_about_a_thing(page):
                things += 1
                if page.fetched is None or abs(today - page.fetched) >= period:
                    aged.append((page.seq or 0, page.url))
        share = abs(today - last.seen_at) / period if period else 1
        return {url for _, url in nsmallest(math.ceil(share * things), aged)}

    def _entries(self, harvest: Harvest) -> Iterator[tuple[int, Shown]]:
        pages = self._store.pages
        listings = (one.url for one in pages.scan(harvest, state="read", heavy=()) if one.listing)
        for urls in batches(listings, SUMMARIES_AT_A_TIME):
            for page in pages.get_many(harvest, urls, ["summary"]).values():
                for entry in decode(page.summary).entries if page.summary else ():
                    if entry.url:
                        yield self._hash(entry.url), entry

    def _dates(self, harvest: Harvest) -> dict[int, str]:
        """The `lastmod` that the harvest's sitemaps gave."""
        start = start_page(self._store, harvest)
        dated = start.reasons.get("lastmod", ()) if start else ()
        return {self._hash(url): date for url, date in dated}

    def _hash(self, url: str) -> int:
        return hash(self._key(url))


@dataclass(frozen=True, slots=True)
class _Carried:
    link: QueuedLink
    reason: str
    is_outdated: bool
    seq: int
    fetched: datetime | None

    @classmethod
    def of(cls, page: StoredPage) -> "_Carried":
        notes = page.notes
        link = QueuedLink(page.url, URGENT, page.referrer, notes["link"], notes["depth"])
        return cls(link, notes["carried"], "outdated" in notes, page.seq or 0, page.fetched)

    @property
    def url(self) -> str:
        return self.link.url


def _may_be_after(lastmod: str, fetched: datetime | None) -> bool:
    """A date with no time or zone may mean any moment of that day."""
    try:
        moment = datetime.fromisoformat(lastmod)
    except ValueError:
        return True
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=UTC) + timedelta(days=1)
    return fetched is None or moment > fetched
