"""Which pages a harvest read and when, and so which listings it can show to be whole."""

import sqlite3
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from crawler.batching import batches
from crawler.store import Store
from crawler.store.models import CONTINUING, Harvest, StoredPage
from extraction.identity import address

# Bounds on what a record remembers: listings that show it, and pages above each.
MOST_LISTINGS = 20
MOST_ANCESTORS = 12
MOST_ALIAS_HOPS = 5
CACHED_PAGES = 1024

TABLES = """
CREATE TABLE pages (
    page PRIMARY KEY, state, listing, parent, continues, head, seq, fetched, marks
) WITHOUT ROWID;
CREATE TABLE aliases (page PRIMARY KEY, target) WITHOUT ROWID;
CREATE TABLE links (target, page, is_next, is_redirected DEFAULT 0);
CREATE TABLE linked (page PRIMARY KEY, is_listed) WITHOUT ROWID;
"""
LINKED = """
INSERT INTO linked VALUES (?, ?)
ON CONFLICT DO UPDATE SET is_listed = is_listed OR excluded.is_listed
"""
RESOLVE_ALIASES = """
UPDATE links SET target = (SELECT target FROM aliases WHERE page = links.target), is_redirected = 1
WHERE target IN (SELECT page FROM aliases)
"""
DERIVE = """
CREATE INDEX pages_by_parent ON pages (parent) WHERE continues;
INSERT OR IGNORE INTO pages SELECT target, 'unread', 0, NULL, 0, target, 0, NULL, '' FROM links;
CREATE TABLE heads (page PRIMARY KEY, head) WITHOUT ROWID;
WITH RECURSIVE chain (page, head) AS (
    SELECT page, page FROM pages WHERE NOT continues
    UNION SELECT pages.page, chain.head FROM chain
    JOIN pages ON pages.parent = chain.page AND pages.continues
) INSERT OR IGNORE INTO heads SELECT * FROM chain WHERE page != head;
UPDATE pages SET head = (SELECT head FROM heads WHERE page = pages.page)
WHERE page IN (SELECT page FROM heads);
"""
# Of each listing: whether it goes on to a page that is unread, or to one that is no part of it.
FLAWS = """
SELECT source.head, max(target.state = 'unread'), max(
    target.state != 'read' OR target.marks LIKE '%silent%' OR target.marks LIKE '%unplaced%'
    OR (links.is_redirected AND NOT target.continues)
) FROM links
JOIN pages AS target ON target.page = links.target JOIN pages AS source ON source.page = links.page
WHERE links.is_next GROUP BY source.head
"""


@dataclass(slots=True, kw_only=True)
class Sighting:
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
    """What became of an address, at the end of its redirects."""

    page: str
    # read; unread (lost, blocked or never reached); dead; or left, as a trap is.
    state: str
    listing: bool
    parent: str | None
    # The first page of its listing, or else itself.
    head: str
    seq: int
    fetched: datetime | None
    # withdrawn: the site says that there is no such page; for_good: with 410. sent_away: it
    # redirects out of the scope. silent: it has just stopped showing records. unplaced: it is no
    # part of the hierarchy. old: an earlier copy stands in for it. subject: it is about one thing.
    # no_records: by itself it gives none.
    marks: frozenset[str]


class Coverage:
    """Pages go by their addresses without the host, so that a site may move."""

    def __init__(
        self,
        store: Store,
        harvest: Harvest,
        scratch: sqlite3.Connection,
        *,
        is_arranged: bool = True,
    ) -> None:
        self._is_arranged = is_arranged
        self._territory = harvest.job.territory
        self._scratch = scratch
        self._seen = lru_cache(CACHED_PAGES)(self._look_up)
        # The numbers of the store's sequence under which its pages were fetched.
        self.fetches: set[int] = set()
        # When its first page was; and the origins of those that it read, by host.
        self.began = harvest.seq
        self.origins: dict[str, str] = {}
        # The addresses for which an earlier harvest's copy stands in.
        self.carried: set[str] = set()
        scratch.executescript(TABLES)
        for pages in batches(store.pages.scan(harvest, heavy=["wants"])):
            for page in pages:
                self._note(page)
        for _ in range(MOST_ALIAS_HOPS):
            if not scratch.execute(RESOLVE_ALIASES).rowcount:
                break
        scratch.executescript(DERIVE)
        flaws = scratch.execute(FLAWS).fetchall()
        # By their first pages: listings with a part that is unread, and ones that may lack entries.
        self.torn = {head for head, is_torn, _ in flaws if is_torn}
        self.suspect = {head for head, _, is_suspect in flaws if is_suspect}
        query = "SELECT 1 FROM pages WHERE (state = 'unread' AND listing) OR marks LIKE '%silent%'"
        self.has_blind_spot = scratch.execute(query).fetchone() is not None

    def _note(self, page: StoredPage) -> None:
        here, execute = address(page.url), self._scratch.execute
        self.fetches.add(page.seq or 0)
        if "carried" in page.notes:
            self.carried.add(here)
        else:
            self.began = min(self.began, page.seq or 0)
        if page.state == "read" and page.wants:
            parts = urlsplit(page.url)
            self.origins[parts.netloc] = f"{parts.scheme}://{parts.netloc}"
        if page.referrer is None:
            execute(LINKED, [here, False])
        if page.state == "alias":
            # A redirect to https or to www changes no address.
            if (target := address(page.alias_of)) != here:
                execute("INSERT OR IGNORE INTO aliases VALUES (?, ?)", [here, target])
                execute("INSERT INTO links VALUES (?, ?, 0, 0)", [target, here])
            return
        parent = address(page.place.parent) if page.place and page.place.parent else None
        continues = page.place is not None and page.place.relation == "next"
        fetched = page.fetched and page.fetched.isoformat()
        row = [here, _state(page), page.listing, parent, continues, here, page.seq or 0, fetched]
        on_conflict = "REPLACE" if page.state == "read" else "IGNORE"
        statement = f"INSERT OR {on_conflict} INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        execute(statement, [*row, _marks(page, self._is_arranged)])
        links = [(address(want.url), here, want.kind in CONTINUING) for want in page.wants]
        self._scratch.executemany("INSERT INTO links VALUES (?, ?, ?, 0)", links)
        lists = page.listing and page.notes.get("records") != 0
        self._scratch.executemany(LINKED, ((link[0], lists) for link in links))

    def _look_up(self, page: str) -> Seen | None:
        columns = "page, state, listing, parent, head, seq, fetched, marks"
        for _ in range(MOST_ALIAS_HOPS):
            query = f"SELECT {columns} FROM pages WHERE page = ?"
            if row := self._scratch.execute(query, [page]).fetchone():
                fetched = row[6] and datetime.fromisoformat(row[6])
                return Seen._make([*row[:6], fetched, frozenset(row[7].split())])
            query = "SELECT target FROM aliases WHERE page = ?"
            if not (row := self._scratch.execute(query, [page]).fetchone()):
                break
            page = row[0]
        return None

    def seen(self, url: str | None) -> Seen | None:
        """None if the harvest neither asked for the page nor came upon a link to it."""
        return self._seen(address(url))

    def state_of(self, url: str | None) -> str | None:
        seen = self.seen(url)
        return seen.state if seen else None

    def is_linked(self, url: str | None) -> bool:
        """Whether the walk set out from it or for it, and was not just sent there."""
        query = "SELECT 1 FROM linked WHERE page = ?"
        return self._scratch.execute(query, [address(url)]).fetchone() is not None

    def is_listed(self, url: str | None) -> bool:
        """Whether a listing links to it, and not just some other page."""
        query = "SELECT 1 FROM linked WHERE page = ? AND is_listed"
        return self._scratch.execute(query, [address(url)]).fetchone() is not None

    def was_asked(self, url: str | None) -> bool:
        """Whether the site itself has answered for the page in this harvest, or failed to."""
        seen = self.seen(url)
        return seen is not None and seen.seq > 0 and "old" not in seen.marks

    def count_checks(self) -> int:
        """How many addresses were asked for though no page links to them."""
        query = "SELECT count(*) FROM pages WHERE page NOT IN (SELECT target FROM links)"
        return int(self._scratch.execute(query).fetchone()[0])

    def is_whole(self, listing: str) -> bool:
        """Whether it was read at its own address, and as far as its links lead."""
        seen = self.seen(listing)
        if seen is None or seen.page != listing:
            return False
        return seen.state == "read" and seen.head not in self.torn

    def is_own_page(self, url: str | None) -> bool:
        """Whether a record's page is about it alone: it is read, and is no listing."""
        seen = self.seen(url)
        return seen is not None and seen.state == "read" and not seen.listing

    def sightings(self, url: str | None, pages: list[str], categories: list[str]) -> list[Sighting]:
        """Of the pages that the record at `url` rests on, its listings; or else its own page."""
        own = address(url)
        listings = [page for page in sorted({*map(address, pages)}) if self._may_list(page, own)]
        sightings = []
        for page in listings[:MOST_LISTINGS] or [own]:
            head, *above = self._trail(page) or [page]
            sighting = Sighting(
                page=page,
                listing=head if listings else None,
                above=above,
                territory=self._territory,
                link=own,
                categories=categories,
            )
            sightings.append(sighting)
        return sightings

    def sub_pages(self, url: str | None, pages: list[str]) -> list[str]:
        """Of the same pages, those that are neither."""
        own = address(url)
        others = {*map(address, pages)} - {own}
        return sorted(page for page in others if not self._may_list(page, own))

    def _may_list(self, page: str, own: str) -> bool:
        """A page that was fetched with a session id is not found under its plain address."""
        seen = self._seen(page)
        if seen is None:
            return page != own
        # A table of specifications may pass for a listing.
        is_a_part = seen.parent == own or "no_records" in seen.marks
        is_sent_there = page == own and seen.page != own
        return seen.state == "read" and seen.listing and not (is_a_part or is_sent_there)

    def _trail(self, page: str) -> list[str]:
        """The first page of this listing, and those of the pages that led to it."""
        heads: list[str] = []
        step: str | None = page
        while step and len(heads) <= MOST_ANCESTORS and (seen := self._seen(step)):
            heads.append(seen.head)
            step = head.parent if (head := self._seen(seen.head)) else None
        return heads


def _state(page: StoredPage) -> str:
    if page.notes.get("obstacle") == "not_found":
        return "dead"
    blocked = page.state == "left" and "robots" in (page.cause or "")
    return "unread" if page.state == "lost" or blocked else page.state


def _marks(page: StoredPage, is_arranged: bool) -> str:
    says_so = page.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
    marks = {
        "withdrawn": says_so or page.notes.get("obstacle") == "not_found",
        "for_good": page.status == HTTPStatus.GONE,
        "sent_away": page.state == "left" and page.status in range(300, 400),
        "silent": page.notes.get("fell_silent"),
        "unplaced": is_arranged and page.place is None,
        "old": page.notes.get("carried") == "budget",
        "no_records": page.notes.get("records") == 0,
        "subject": page.kind == "detail",
    }
    return " ".join(name for name, holds in marks.items() if holds)
