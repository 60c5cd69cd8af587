"""A finished walk's pages, each once, whichever addresses they came by and in whatever order."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from crawler.frontier.addresses import Addresses
from crawler.frontier.copies import Copies
from crawler.frontier.summaries import CachedPage, SummaryCache
from crawler.store.models import StoredPage
from extraction.discovery.hierarchy import arrange
from extraction.discovery.model import Link, LinkKind, Navigation, Placement, Signal
from extraction.discovery.scope import CrawlScope
from extraction.html.urls import resolve as resolve_url
from extraction.records import Record
from extraction.summary import PageSummary, decode

MOST_HOPS = 20
LINKS_TO_THINGS = (Signal.ENTRY, Signal.RECOMMENDED)


class SiteIndex:
    """Knows which stored page each address stands for."""

    def __init__(
        self,
        pages: Callable[[], Iterable[StoredPage]],
        page: Callable[[str], StoredPage | None],
        start: str,
    ) -> None:
        self._cache = SummaryCache(pages, page)
        self._addresses = Addresses()
        for url, summary in self._summaries():
            self._addresses.observe(url, summary)
        self._addresses.forget_pages()
        self._copies = Copies(self._addresses.key, start)
        self._unlinked: dict[str | None, list[Link]] = {}
        self._redirects: dict[str, str] = {}
        self._called: dict[str, tuple[bool, str]] = {}
        # By their keys, the links to things whose pages were not tried.
        self._linked: dict[str, str] = {}
        self._dead: set[str] = set()
        tried: set[int] = set()
        for stored in self._cache:
            self._enter(stored, tried)
        self._copies.settle()

    def resolve(self, url: str) -> str | None:
        """The stored page that an address leads to, or None when it was not read."""
        key = self._addresses.key(url)
        found = self._copies.page_at(key)
        for _ in range(MOST_HOPS):
            if key not in self._redirects:
                break
            key = self._redirects[key]
            found = self._copies.page_at(key) or found
        return found

    def untried(self) -> list[str]:
        """The links to things, in lists and among recommendations, that were not followed."""
        return [url for url in self._linked.values() if not self.resolve(url)]

    def load(self, url: str) -> PageSummary:
        """A page's summary for joining: with plain addresses, and only its links that lead down."""
        summary = decode(self._cache.summary(url))
        links = summary.navigation.links
        links[:] = [link for link in links if link.kind is LinkKind.DOWN]
        summary.navigation = self._addresses.plain_navigation(summary.navigation)
        for reading in summary.readings.values():
            for draft in filter(None, (reading.subject, *reading.entries)):
                # A copy's summary may have been made under another address.
                own = draft.url is None or draft.url == summary.url
                draft.url = url if own else self._addresses.plain(draft.url or url)
                draft.page = url
        summary.url = url
        return summary

    def navigation(self, url: str) -> Navigation:
        return decode(self._cache.summary(url)).navigation

    def continue_listing(self, first: str, later: str) -> None:
        """Have a listing go on at a page that its pager no longer leads to."""
        link = Link(later, "", LinkKind.NEXT, Signal.PAGE_NUMBER)
        self._unlinked.setdefault(self.resolve(first), []).append(link)

    def add_entry(self, listing: str, page: str) -> None:
        """Have a page list a product that was sought after the walk."""
        link = Link(page, "", LinkKind.DOWN, Signal.ENTRY)
        self._unlinked.setdefault(self.resolve(listing), []).append(link)

    def arrange(self, scope: CrawlScope) -> Mapping[str, Placement]:
        """The place of each page in scope, by its stored address."""
        plain = self._addresses.plain
        stored_as: dict[str, str] = {}

        def navigations() -> Iterator[tuple[str, Navigation]]:
            for url, summary in self._summaries():
                if self.resolve(url) == url:
                    if plain(url) != url:
                        stored_as[plain(url)] = url
                    summary.navigation.links += self._unlinked.get(url, ())
                    yield plain(url), self._addresses.plain_navigation(summary.navigation)

        def resolve(url: str) -> str | None:
            found = self.resolve(url)
            return found and plain(found)

        placements = arrange(navigations, self._addresses.plain_scope(scope), resolve)
        if not stored_as:
            return placements
        return {
            stored_as.get(url, url): replace(
                place,
                parent=place.parent and stored_as.get(place.parent, place.parent),
                document=stored_as.get(place.document, place.document),
            )
            for url, place in placements.items()
        }

    def with_lasting_addresses(self, record: Record) -> Record:
        """The record under addresses that will be the same in the next harvest."""
        plain = self._addresses.plain
        if record.url:
            own = plain(self._own_address(record.url))
            # A page of format 1 is stored under its link as that was written.
            record.url = resolve_url(None, own) or own
            if "url" in record.fields:
                record.fields["url"] = record.url
        record.document = record.document and plain(record.document)
        record.pages = list(dict.fromkeys(map(plain, record.pages)))
        for term, proof in record.evidence.items():
            if proof.page and plain(proof.page) != proof.page:
                record.evidence[term] = replace(proof, page=plain(proof.page))
        return record

    def _own_address(self, url: str) -> str:
        """Which copy was fetched depends on the order of arrival; what the site says does not."""
        _, called = self._called.get(self._addresses.key(url), (False, url))
        return self._copies.canonical_of(url) or (url if called in self._dead else called)

    def _note_names(self, summary: PageSummary) -> None:
        """Of the ways to one page, keep its canonical address, or else the first that is listed."""
        listed = ((True, entry.url) for entry in summary.entries)
        for is_listed, url in ((False, summary.navigation.canonical), *listed):
            if url and self._addresses.is_roundabout(url):
                key, name = self._addresses.key(url), (is_listed, self._addresses.plain(url))
                self._called[key] = min(name, self._called.get(key, name))

    def _summaries(self) -> Iterator[tuple[str, PageSummary]]:
        return ((one.url, decode(one.summary)) for one in self._cache if one.summary)

    def _enter(self, stored: CachedPage, tried: set[int]) -> None:
        target, key = stored.alias_of, self._addresses.key
        tried.add(hash(key(stored.url)))
        self._linked.pop(key(stored.url), None)
        if stored.summary:
            summary = decode(stored.summary)
            self._copies.add(stored.url, summary, stored.content_hash)
            self._note_names(summary)
            for link in summary.navigation.links:
                if link.reason in LINKS_TO_THINGS and hash(key(link.url)) not in tried:
                    self._linked[key(link.url)] = link.url
            target = summary.navigation.refresh
        elif stored.is_dead:
            self._copies.add_dead(stored.url)
            self._dead.add(self._addresses.plain(stored.url))
        if target and key(target) != key(stored.url):
            self._redirects[key(stored.url)] = key(target)
