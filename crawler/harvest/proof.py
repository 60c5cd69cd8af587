"""A record goes only on proof.

Proof is its own page, saying that it is withdrawn. Only a thing with no page of its own goes by
absence, from listings that are shown to be whole. What falls short of proof is believed when so
many harvests in a row have seen it; that number is called patience here, and None is never.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

import msgspec

from crawler.harvest.coverage import Coverage, Seen, Sighting
from crawler.harvest.lineage import Lineage
from crawler.store.models import Cause, Json
from extraction.identity import address

Patience = int | None

AT_ONCE = 0
# An address that leads elsewhere, or no longer shows its thing, may do so for one night by a fault.
SECOND_TIME = 1
# A row may have moved to a listing that is unread, but a large site loses some listing each night.
THIRD_TIME = 2
# A listing that cannot be shown to be whole may be so for good, and its rows must be able to go.
A_WEEK = 6


@dataclass(frozen=True, slots=True)
class Verdict:
    """On an active record that a harvest did not find."""

    gone: bool
    # Where it may still be shown, if it stays.
    sightings: list[Sighting]
    cause: Cause = "site"
    # When the page was fetched that proves it gone.
    seq: int = 0
    # Pages that should have shown it were read, and lack it.
    is_absent: bool = False


def own_page(record: Json) -> str | None:
    """The page that is about the stored record alone, if its site has one."""
    url = record["url"]
    if not url:
        return None
    listings = {one["page"] for one in record["shown_on"] if one["listing"]}
    if address(url.partition("#")[0]) in listings:
        return None
    pages = {one["page"] for one in record["evidence"].values() if "page" in one}
    if not pages or url in pages:
        return str(url)
    return str(url) if urlsplit(url).netloc in {urlsplit(page).netloc for page in pages} else None


def rests_on(record: Json, url: str | None) -> bool:
    """Whether any of the record's values was read on that page."""
    return any(address(one.get("page")) == address(url) for one in record["evidence"].values())


def sightings_of(record: Json) -> list[Sighting]:
    return msgspec.convert(record["shown_on"], list[Sighting])


class Judge:
    def __init__(self, coverage: Coverage, lineage: Lineage) -> None:
        self._coverage = coverage
        self._lineage = lineage

    def unseen(self, record: Json) -> list[Sighting]:
        """Where the stored record may still be shown, for all that this harvest can tell."""
        unseen = []
        for sighting in sightings_of(record):
            patience = self._patience(sighting)
            if patience is None:
                unseen.append(sighting)
            elif sighting.misses < patience:
                unseen.append(replace(sighting, misses=sighting.misses + 1))
        return unseen

    def is_in_sight(self, record: Json) -> bool:
        """Whether the harvest read a listing that showed the stored record, or should have."""
        for one in sightings_of(record):
            pages = filter(self._coverage.is_linked, (one.page, one.listing or one.page))
            if self._lineage.is_ours(one) or "read" in map(self._coverage.state_of, pages):
                return True
        return False

    def is_denied(self, record: Json) -> bool:
        """Whether the user has since denied the stored record's page, or every way to it."""
        sightings, lineage = sightings_of(record), self._lineage
        if all(map(lineage.is_ours, sightings)) and lineage.denies(own_page(record)):
            return True
        return all(map(lineage.denies_the_way_to, sightings))

    def verdict(self, record: Json, *, is_replaced: bool) -> Verdict:
        """`is_replaced`: a thing that was never seen before now has the record's address."""
        sightings, url = sightings_of(record), own_page(record)
        if self.is_denied(record):
            return Verdict(True, [], "reading", max(record["seq"], self._coverage.began))
        seen = self._coverage.seen(url) if url else None
        # A product with an address in each category may live on at one that we did not ask for.
        elsewhere = [one for one in self.unseen(record) if one.link != address(url)]
        is_news = seen is not None and seen.seq > record["seq"]
        if seen and is_news and ("withdrawn" in seen.marks or is_replaced):
            return Verdict(not elsewhere, elsewhere, seq=seen.seq, is_absent=True)
        if url is None:
            waits = [self._patience_with_row(one, record["seq"]) for one in sightings]
        else:
            own = self._patience_with_page(record, seen) if is_news else None
            waits = [_longest([own, self._patience(one)]) for one in sightings]
        left = [
            one if wait is None else replace(one, misses=one.misses + 1)
            for one, wait in zip(sightings, waits, strict=True)
            if wait is None or one.misses < wait
        ]
        is_absent = all(self._patience(one) is not None for one in sightings)
        if url and not is_absent:
            left = self._without_ours_that_lack_it(left)
        pages = filter(None, map(self._coverage.seen, [url, *(one.page for one in sightings)]))
        seq = max((page.seq for page in pages), default=0)
        return Verdict(not left, left, seq=max(seq, record["seq"]), is_absent=is_absent)

    def _without_ours_that_lack_it(self, sightings: list[Sighting]) -> list[Sighting]:
        """A record that another job's listings still show is no longer this one's to look for."""
        if all(self._lineage.is_ours(one) for one in sightings):
            return sightings
        return [one for one in sightings if self._patience(one) != AT_ONCE] or sightings

    def _patience_with_page(self, record: Json, seen: Seen | None) -> Patience:
        """With a missing record's own address, which answered but did not give the record."""
        if seen is None:
            return None
        if self._coverage.is_listed(record["url"]):
            return A_WEEK if seen.state == "read" else None
        if not rests_on(record, record["url"]):
            # Only its listings ever spoke for it, unless its page does now.
            return None if "subject" in seen.marks else SECOND_TIME
        has_moved = seen.page != address(record["url"]) or "sent_away" in seen.marks
        if seen.state == "unread" or {"subject", "unplaced"} <= seen.marks:
            return None
        return SECOND_TIME if has_moved or seen.state == "read" else A_WEEK

    def _patience_with_row(self, sighting: Sighting, seq: int) -> Patience:
        """With absence alone. The very page that showed the row must have been asked for since."""
        coverage = self._coverage
        seen = coverage.seen(sighting.page)
        waits = [self._patience(sighting), THIRD_TIME if coverage.has_blind_spot else AT_ONCE]
        if seen is None:
            waits.append(A_WEEK)
        elif seen.seq <= seq:
            return None
        elif seen.state == "read" and "unplaced" in seen.marks:
            waits.append(SECOND_TIME)
        elif seen.state == "read" and not seen.listing and "subject" not in seen.marks:
            waits.append(A_WEEK)
        return _longest(waits)

    def _patience(self, sighting: Sighting) -> Patience:
        """With a record's absence from the listing that showed it."""
        if self._lineage.denies_the_way_to(sighting):
            return AT_ONCE
        coverage, is_ours = self._coverage, self._lineage.is_ours(sighting)
        pages = [page for page in (sighting.page, sighting.listing) if coverage.seen(page)]
        if pages and not is_ours:
            # Another job's listing counts if we walked to it, and were not denied a part of it.
            is_walked = any(map(coverage.is_linked, pages))
            if not is_walked or self._lineage.denies(sighting.page):
                return None
        if pages:
            return _longest(map(self._patience_with_listing, pages))
        # No link leads there any more. That shows something only if we walked the same way.
        if not is_ours or coverage.has_blind_spot:
            return None
        nearest = next((page for page in sighting.above if coverage.seen(page)), None)
        return self._patience_with_listing(nearest) if nearest else AT_ONCE

    def _patience_with_listing(self, page: str | None) -> Patience:
        coverage = self._coverage
        seen = coverage.seen(page)
        assert seen is not None
        if seen.state == "dead" and "withdrawn" not in seen.marks:
            return A_WEEK
        if seen.state == "dead" or ("sent_away" in seen.marks and not coverage.is_linked(page)):
            # While the site still links to it, 404 is more likely a fault than the truth.
            return None if coverage.is_linked(page) and "for_good" not in seen.marks else AT_ONCE
        if seen.state != "read" or seen.head in coverage.torn or "old" in seen.marks:
            return None
        is_detour = seen.page != page and coverage.is_linked(page)
        if seen.head in coverage.suspect or is_detour:
            return A_WEEK
        return SECOND_TIME if "silent" in seen.marks else AT_ONCE


def _longest(waits: Iterable[Patience]) -> Patience:
    longest = AT_ONCE
    for wait in waits:
        if wait is None:
            return None
        longest = max(longest, wait)
    return longest
