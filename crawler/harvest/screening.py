"""What was not read is not news: finds the pages that only seem read, and makes them lost.

A server can answer 200 with another page, or with half of one. Only the page as an earlier harvest
had it shows that.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from rapidfuzz.fuzz import ratio

from crawler.batching import batches
from crawler.store import Store
from crawler.store.models import Harvest, StoredPage
from extraction.identity import address

# What stays so for a week is how the site now is.
MOST_HARVESTS = 7
MOST_COPIES = 50
# Of 100. An address that had a title less like its present one has the weaker claim to it.
LIKENESS_OF_A_NEW_PAGE = 75
CLOSING_TAGS = (b"</html", b"</body")


def screen_pages(store: Store, harvest: Harvest) -> None:
    """Call it when all pages are stored, and before they are joined."""
    published = (
        one for one in store.harvests.find(site=harvest.job.site) if one.state == "published"
    )
    if last := store.harvests.last(harvest.job, ["published"]) or next(published, None):
        store.pages.put(harvest, list(Screening(store, harvest, last).lost()))


class Screening:
    def __init__(self, store: Store, harvest: Harvest, last: Harvest) -> None:
        self._store = store
        self._harvest = harvest
        self._last = last
        # By content hash, the addresses that have it now.
        self._copies: dict[str | None, list[str]] = {}
        self._vacated: set[str] = set()
        self._start: StoredPage | None = None
        for page in store.pages.scan(harvest, heavy=()):
            if page.state == "read":
                self._copies.setdefault(page.content_hash, []).append(page.url)
                self._start = page if page.referrer is None else self._start
            elif page.state != "lost":
                self._vacated.add(page.url)

    def lost(self) -> Iterator[StoredPage]:
        pages = self._store.pages
        for batch in batches(pages.scan(self._harvest, heavy=())):
            known = pages.previous(self._harvest, [page.url for page in batch], heavy=())
            for page in batch:
                earlier = known.get(page.url)
                if earlier and page.referrer and (cause := self._fault(page, earlier)):
                    times = earlier.notes.get("screened", 0) + 1
                    if times <= MOST_HARVESTS and address(page.url) in self._linked:
                        yield _as_lost(page, earlier, cause, times)

    def _fault(self, page: StoredPage, earlier: StoredPage) -> str | None:
        if page.state == "alias":
            is_detour = page.notes.get("fell_silent")
            return f"it redirects for the time being to {page.alias_of}" if is_detour else None
        if page.state != "read" or page.content_hash == earlier.content_hash:
            return None
        if owner := self._owner(page, earlier):
            return f"the server answered with the page of {owner}"
        if not self._is_closed(page) and self._is_closed(earlier) and self._site_closes_pages:
            return "it breaks off before its end"
        return None

    def _owner(self, page: StoredPage, earlier: StoredPage) -> str | None:
        """The other address whose content this is, if the two used to differ."""
        copies = (url for url in self._copies[page.content_hash] if url != page.url)
        others = list(islice(copies, MOST_COPIES))
        known = self._store.pages.previous(self._harvest, others, heavy=()) if others else {}

        def claim(url: str, was: StoredPage | None) -> tuple[float, int, str]:
            likeness = ratio(was.title or "", page.title or "") if was else LIKENESS_OF_A_NEW_PAGE
            # The pages of a listing share a title, and the first has the shortest address.
            return -likeness, len(url), url

        for url in others:
            was = known.get(url)
            differed = was is None or was.content_hash != earlier.content_hash
            if differed and claim(url, was) < claim(page.url, earlier):
                return url
        owner = self._last_owners.get(page.content_hash)
        is_anothers = owner not in (None, page.url) and owner not in self._vacated
        return owner if is_anothers and earlier.title != page.title else None

    def _is_closed(self, page: StoredPage) -> bool:
        source = (self._store.sources.get(page.content_hash or "") or b"").lower()
        return any(tag in source for tag in CLOSING_TAGS)

    @cached_property
    def _site_closes_pages(self) -> bool:
        """HTML may leave the closing tags out, and a new design may begin to."""
        return self._start is None or self._is_closed(self._start)

    @cached_property
    def _last_owners(self) -> dict[str | None, str]:
        pages = self._store.pages.scan(self._last, state="read", heavy=())
        return {page.content_hash: page.url for page in pages}

    @cached_property
    def _linked(self) -> set[str]:
        """An address that nothing links to any more may well lead somewhere else."""
        pages = self._store.pages.scan(self._harvest, state="read", heavy=["wants"])
        return {address(want.url) for page in pages for want in page.wants}


def _as_lost(page: StoredPage, earlier: StoredPage, cause: str, times: int) -> StoredPage:
    """It keeps the last good source, which the next harvest compares its own with."""
    return StoredPage(
        url=page.url,
        state="lost",
        cause=cause,
        status=page.status,
        listing=earlier.listing,
        title=earlier.title,
        referrer=page.referrer,
        content_hash=earlier.content_hash,
        notes={"was_content": True, "screened": times, "records": earlier.notes.get("records")},
        seq=page.seq,
        fetched=page.fetched,
    )
