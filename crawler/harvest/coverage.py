"""Which pages a harvest read well, and so which absences it can vouch for."""

import sqlite3
from dataclasses import dataclass, field
from functools import lru_cache
from http import HTTPStatus
from typing import NamedTuple

from crawler.batching import batches
from crawler.harvest.doubts import Doubts
from crawler.store import Store
from crawler.store.models import Harvest, StoredPage
from extraction.identity import address

# Bounds on what a record remembers: listings that show it, and pages above each.
MOST_LISTINGS = 20
MOST_ANCESTORS = 12
MOST_ALIAS_HOPS = 5
CACHED_PAGES = 1024

TABLES = """
CREATE TABLE pages (page PRIMARY KEY, state, listing, parent, continues, head) WITHOUT ROWID;
CREATE TABLE aliases (page PRIMARY KEY, target) WITHOUT ROWID;
CREATE TABLE links (target, page, is_next);
"""
RESOLVE_ALIASES = """
UPDATE links SET target = (SELECT target FROM aliases WHERE page = links.target)
WHERE target IN (SELECT page FROM aliases)
"""
DERIVE = """
CREATE INDEX pages_by_parent ON pages (parent) WHERE continues;
INSERT OR IGNORE INTO pages SELECT target, 'unread', 0, NULL, 0, target FROM links;
CREATE TABLE heads (page PRIMARY KEY, head) WITHOUT ROWID;
WITH RECURSIVE chain (page, head) AS (
    SELECT page, page FROM pages WHERE NOT continues
    UNION SELECT pages.page, chain.head FROM chain
    JOIN pages ON pages.parent = chain.page AND pages.continues
) INSERT OR IGNORE INTO heads SELECT * FROM chain WHERE page != head;
UPDATE pages SET head = (SELECT head FROM heads WHERE page = pages.page)
WHERE page IN (SELECT page FROM heads);
CREATE TABLE torn (head PRIMARY KEY) WITHOUT ROWID;
INSERT OR IGNORE INTO torn SELECT source.head FROM links
JOIN pages AS target ON target.page = links.target JOIN pages AS source ON source.page = links.page
WHERE links.is_next AND target.state = 'unread';
"""


@dataclass(slots=True, kw_only=True)
class Source:
    """A page that showed a record. It is stored in the record's `shown_on`."""

    page: str
    # The first page of its listing; None if the page is the record's own.
    listing: str | None
    # The pages that led there, the nearest first.
    above: list[str]
    territory: str
    # The address and the categories that the harvest which read it gave the record.
    link: str
    categories: list[str] = field(default_factory=list)
    # How many harvests in a row have missed the record here, and doubted that.
    misses: int = 0


class Seen(NamedTuple):
    # read; unread (lost, blocked or never reached); dead; or left, as a trap is.
    state: str
    listing: bool
    parent: str | None
    head: str
    # The listing goes on to a page that was not read.
    torn: bool


class Coverage:
    """Pages go by their addresses without the host, so that a site may move."""

    def __init__(self, store: Store, harvest: Harvest, scratch: sqlite3.Connection) -> None:
        self._job = harvest.job
        self._territory = harvest.job.territory
        self._budget_spent = harvest.budget_spent
        self._scratch = scratch
        self._seen = lru_cache(CACHED_PAGES)(self._look_up)
        self.doubts = Doubts()
        scratch.executescript(TABLES)
        for pages in batches(store.pages.scan(harvest, heavy=["wants"])):
            failed = [page.url for page in pages if page.state in ("dead", "lost")]
            earlier = store.pages.previous(harvest, failed, heavy=())
            for page in pages:
                self._note(page, earlier.get(page.url))
        for _ in range(MOST_ALIAS_HOPS):
            if not scratch.execute(RESOLVE_ALIASES).rowcount:
                break
        scratch.executescript(DERIVE)
        query = "SELECT 1 FROM pages WHERE state = 'unread' AND listing"
        self._lost_a_listing = scratch.execute(query).fetchone() is not None

    def _note(self, page: StoredPage, earlier: StoredPage | None) -> None:
        here, execute = address(page.url), self._scratch.execute
        state = _state(page, earlier)
        was_listing = earlier is not None and earlier.listing
        self.doubts.note(page, is_unread_listing=was_listing and state == "unread")
        if page.state == "alias":
            # A redirect to https or to www changes no address.
            if (target := address(page.alias_of)) != here:
                execute("INSERT OR IGNORE INTO aliases VALUES (?, ?)", [here, target])
                execute("INSERT INTO links VALUES (?, ?, 0)", [target, here])
            return
        parent = address(page.place.parent) if page.place and page.place.parent else None
        continues = page.place is not None and page.place.relation == "next"
        row = [here, state, page.listing, parent, continues, here]
        on_conflict = "REPLACE" if page.state == "read" else "IGNORE"
        execute(f"INSERT OR {on_conflict} INTO pages VALUES (?, ?, ?, ?, ?, ?)", row)
        links = [(address(want.url), here, want.kind == "next") for want in page.wants]
        self._scratch.executemany("INSERT INTO links VALUES (?, ?, ?)", links)

    def _look_up(self, page: str) -> Seen | None:
        for _ in range(MOST_ALIAS_HOPS):
            query = "SELECT state, listing, parent, head, head IN torn FROM pages WHERE page = ?"
            if row := self._scratch.execute(query, [page]).fetchone():
                return Seen(*row)
            query = "SELECT target FROM aliases WHERE page = ?"
            if not (row := self._scratch.execute(query, [page]).fetchone()):
                break
            page = row[0]
        return None

    def state_of(self, url: str | None) -> str | None:
        """What became of a page; None if the harvest never came upon a link to it."""
        seen = self._seen(address(url))
        return seen.state if seen else None

    def is_own_page(self, url: str | None) -> bool:
        """Whether a record's page is about it alone: it is read, and is no listing."""
        seen = self._seen(address(url))
        return seen is not None and seen.state == "read" and not seen.listing

    def sources(self, url: str | None, pages: list[str], categories: list[str]) -> list[Source]:
        """Of the pages that the record at `url` rests on, its listings; or else its own page."""
        own = address(url)
        listings = [page for page in sorted({*map(address, pages)}) if self._may_list(page, own)]
        sources = []
        for page in listings[:MOST_LISTINGS] or [own]:
            head, *above = self._trail(page) or [page]
            source = Source(
                page=page,
                listing=head if listings else None,
                above=above,
                territory=self._territory,
                link=own,
                categories=categories,
            )
            sources.append(source)
        return sources

    def _may_list(self, page: str, own: str) -> bool:
        """A page that was fetched with a session id is not found under its plain address."""
        seen = self._seen(page)
        return seen.state == "read" and seen.listing if seen else page != own

    def _trail(self, page: str) -> list[str]:
        """The first page of this listing, and those of the pages that led to it."""
        heads: list[str] = []
        step: str | None = page
        while step and len(heads) <= MOST_ANCESTORS and (seen := self._seen(step)):
            heads.append(seen.head)
            step = head.parent if (head := self._seen(seen.head)) else None
        return heads

    def is_ours(self, source: Source) -> bool:
        """Whether this job's own walk once led to the page."""
        return source.territory == self._territory

    def vouches_for(self, source: Source) -> bool:
        """Whether the harvest would have found the record, were it still shown there."""
        if self._budget_spent:
            return False
        if seen := self._seen(source.page):
            return _is_whole(seen)
        if source.listing and (seen := self._seen(source.listing)):
            return _is_whole(seen) and (self.is_ours(source) or not self._job.deny)
        # No link leads there any more. That shows something only if we walked the same way.
        nearest = next(filter(None, map(self._seen, source.above)), None)
        walked = self.is_ours(source) and not self._lost_a_listing
        return walked and (nearest is None or _is_whole(nearest))


def _is_whole(seen: Seen) -> bool:
    return seen.state == "dead" or (seen.state == "read" and not seen.torn)


def _state(page: StoredPage, earlier: StoredPage | None) -> str:
    blocked = page.state == "left" and "robots" in (page.cause or "")
    # A listing that was there lately and now gives 404 may be an outage; 410 says that it is not.
    doubtful = (
        page.state == "dead" and page.status != HTTPStatus.GONE and earlier and earlier.listing
    )
    return "unread" if page.state == "lost" or blocked or doubtful else page.state
