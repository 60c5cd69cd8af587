"""What was not read is not news: finds the pages that only seem read, and makes them lost.

A server can answer 200 with another page, or with half of one. Only the page as an earlier harvest
had it shows that.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from rapidfuzz.fuzz import ratio, token_set_ratio

from crawler.batching import batches
from crawler.frontier.traps.model import series_of
from crawler.store import Store
from crawler.store.models import CONTINUING, Harvest, StoredPage
from extraction.identity import address
from extraction.summary import decode

# What stays so for a week is how the site now is.
MOST_HARVESTS = 7
MOST_COPIES = 50
# Of 100. An address that had a title less like its present one has the weaker claim to it.
LIKENESS_OF_A_NEW_PAGE = 75
LIKENESS_OF_ONE_THING = 60
LIKENESS_OF_A_NAME = 90
CLOSING_TAGS = (b"</html", b"</body")


def screen_pages(store: Store, harvest: Harvest) -> None:
    """Call it when all pages are stored, and before they are joined."""
    of_site = store.harvests.find(site=harvest.job.site)
    # The pages of a harvest that has not ended have not been screened themselves.
    if ended := [one for one in of_site if one.state in ("published", "held") and not one.pruned]:
        store.pages.put(harvest, list(Screening(store, harvest, ended).changed()))


class Screening:
    def __init__(self, store: Store, harvest: Harvest, ended: list[Harvest]) -> None:
        self._store = store
        self._harvest = harvest
        self._ended = {one.id for one in ended}
        # The newest of each job.
        self._lasts = list({one.job.key: one for one in reversed(ended)}.values())
        # By content hash, the addresses that have it now.
        self._copies: dict[str | None, list[str]] = {}
        # And by title, those that are about one thing.
        self._namesakes: dict[str | None, list[str]] = {}
        # The addresses that gave no page of their own, each with the one that it redirects to.
        self._vacated: dict[str, str | None] = {}
        self._start: StoredPage | None = None
        for page in store.pages.scan(harvest, heavy=()):
            if page.state == "read":
                self._copies.setdefault(page.content_hash, []).append(page.url)
                if page.kind == "detail":
                    self._namesakes.setdefault(page.title, []).append(page.url)
                self._start = page if page.referrer is None else self._start
            elif page.state != "lost":
                self._vacated[page.url] = page.alias_of

    def changed(self) -> Iterator[StoredPage]:
        for batch in batches(self._store.pages.scan(self._harvest, heavy=())):
            known = self._previous(page.url for page in batch)
            yield from filter(None, (self._screened(one, known.get(one.url)) for one in batch))

    def _screened(self, page: StoredPage, earlier: StoredPage | None) -> StoredPage | None:
        """The page as it is to be stored, if it must change."""
        if page.state in ("lost", "dead"):
            is_missed = earlier and (earlier.kind == "detail" or page.state == "lost")
            return _remembering(page, earlier) if earlier and is_missed else None
        if page.state == "alias" and self._leads_to_another_thing(page):
            cause = f"it redirects to another thing's page, {page.alias_of}"
            return _as_lost(page, earlier or page, cause, 0)
        # Without its start page a harvest fails, so only the plainest fault counts there.
        if earlier is None or not (page.referrer or _was_a_listing(page, earlier)):
            return None
        times, fault = earlier.notes.get("screened", 0) + 1, self._fault(page, earlier)
        if fault is None or times > MOST_HARVESTS:
            return _remembering_title(page, earlier)
        # An address that nothing links to may well lead elsewhere, but is no other product's page.
        is_linked = address(page.url) in self._linked or page.url in self._entry_names
        is_meant = page.kind == "detail" or is_linked
        return _as_lost(page, earlier, fault, times) if is_meant else None

    def _previous(self, urls: Iterable[str]) -> dict[str, StoredPage]:
        return self._store.pages.previous(self._harvest, urls, heavy=(), among=self._ended)

    def _leads_to_another_thing(self, alias: StoredPage) -> bool:
        """Whether listings show both addresses, and under names that have little in common."""
        ends = {address(alias.url), address(alias.alias_of)}
        if len(ends) == 1 or not ends <= self._linked:
            return False
        names = self._entry_names
        here, there = names.get(alias.url, ""), names.get(alias.alias_of or "", "")
        return bool(here and there) and token_set_ratio(here, there) < LIKENESS_OF_ONE_THING

    def _fault(self, page: StoredPage, earlier: StoredPage) -> str | None:
        if page.state == "alias":
            return self._detour(page, earlier)
        if page.state != "read" or page.content_hash == earlier.content_hash:
            return None
        if owner := self._owner(page, earlier) or self._owner_of_subject(page, earlier):
            return f"the server answered with the page of {owner}"
        if self._belies_its_entry(page, earlier):
            return "the server answered with a page about something else"
        if (
            page.referrer
            and _was_a_listing(page, earlier)
            and address(page.url) not in self._linked
        ):
            return "it was a listing, and the server answered with a product's page"
        if not self._is_closed(page) and self._is_closed(earlier) and self._site_closes_pages:
            return "it breaks off before its end"
        return None

    def _detour(self, alias: StoredPage, earlier: StoredPage) -> str | None:
        target = self._store.pages.get(self._harvest, alias.alias_of or "", heavy=())
        is_other = target and target.state == "read" and target.title != earlier.title
        # The redirect may have been the first request to reach a page that is well known.
        is_followed = is_other and alias.notes.get("detour") and earlier.kind != "detail"
        if alias.notes.get("fell_silent") or (
            is_followed and self._previous([alias.alias_of or ""])
        ):
            return f"it redirects for the time being to {alias.alias_of}"
        if not (target and is_other and earlier.kind == "detail"):
            return None
        if target.kind != "detail":
            return f"it redirects to {target.url}, which is about no one thing"
        if self._belies_its_entry(target, earlier):
            return f"it redirects to another thing's page, {target.url}"
        return None

    def _belies_its_entry(self, page: StoredPage, earlier: StoredPage) -> bool:
        """Whether listings still name the thing that the address had, and it gives another's page
        or a listing."""
        is_about_things = page.kind == "detail" or page.listing
        if page.title == earlier.title or earlier.kind != "detail" or not is_about_things:
            return False
        was, now = (self._likeness(earlier.url, one.title) for one in (earlier, page))
        least = LIKENESS_OF_A_NAME if page.listing else LIKENESS_OF_ONE_THING
        return was >= LIKENESS_OF_A_NAME and now < least

    def _owner(self, page: StoredPage, earlier: StoredPage) -> str | None:
        """The other address whose content this is, if the two used to differ."""
        if page.title == earlier.title and page.notes.get("link") not in CONTINUING:
            # Two addresses of one page may have differed by a mere timestamp.
            return None
        copies = (url for url in self._copies[page.content_hash] if url != page.url)
        others = list(islice(copies, MOST_COPIES))
        known = self._previous(others)

        def claim(url: str, was: StoredPage | None) -> tuple[float, int, str]:
            likeness = ratio(was.title or "", page.title or "") if was else LIKENESS_OF_A_NEW_PAGE
            # The pages of a listing share a title, and the first has the shortest address.
            return -likeness, len(url), url

        for url in others:
            was = known.get(url)
            differed = was is None or was.content_hash != earlier.content_hash
            if differed and claim(url, was) < claim(page.url, earlier):
                return url
        return self._absent_owner(page, earlier)

    def _absent_owner(self, page: StoredPage, earlier: StoredPage) -> str | None:
        """The owner may be unread tonight, or in another job's part of the site."""
        owners = self._last_owners.get((page.title, page.kind), set())
        if page.title == earlier.title or len(owners) != 1:
            return None
        [owner] = owners
        # The pages of a listing share its title.
        if series_of(owner) == series_of(page.url) or owner in self._namesakes.get(page.title, ()):
            return None
        return None if self._has_moved(owner, page) else owner

    def _has_moved(self, owner: str, page: StoredPage) -> bool:
        """Whether the site has given up the owner's address, or itself leads to this one."""
        if owner in self._vacated:
            return self._vacated[owner] == page.url or address(owner) not in self._linked
        is_named = self._likeness(page.url, page.title) >= LIKENESS_OF_A_NAME
        return is_named and address(owner) not in self._linked

    def _likeness(self, url: str, title: str | None) -> float:
        """Of a title to what tonight's listings call the address; 0 if none has it."""
        return token_set_ratio(self._entry_names.get(url, ""), (title or "").casefold())

    def _owner_of_subject(self, page: StoredPage, earlier: StoredPage) -> str | None:
        """The same for a copy that a cache has kept for a while, and that differs a little."""
        if page.title == earlier.title or page.kind != "detail":
            return None
        namesakes = (url for url in self._namesakes[page.title] if url != page.url)
        for url, was in self._previous(islice(namesakes, MOST_COPIES)).items():
            if was.title == page.title and self._subjects(url) == self._subjects(page.url):
                return url
        return None

    def _subjects(self, url: str) -> list[list[object]]:
        page = self._store.pages.get(self._harvest, url, ["summary"])
        found = decode(page.summary).subjects if page and page.summary else ()
        return [[one.fields.get(term) for term in ("name", "sku", "gtin", "size")] for one in found]

    def _is_closed(self, page: StoredPage) -> bool:
        source = (self._store.sources.get(page.content_hash or "") or b"").lower()
        return any(tag in source for tag in CLOSING_TAGS)

    @cached_property
    def _site_closes_pages(self) -> bool:
        """HTML may leave the closing tags out, and a new design may begin to."""
        return self._start is None or self._is_closed(self._start)

    @cached_property
    def _last_owners(self) -> dict[tuple[str | None, str | None], set[str]]:
        """By title and kind, the addresses that last had such a page."""
        marks: dict[str, tuple[str | None, str | None]] = {}
        for last in sorted(self._lasts, key=lambda one: one.seq):
            for page in self._store.pages.scan(last, heavy=()):
                if page.state not in ("read", "lost"):
                    marks.pop(page.url, None)
                elif page.title:
                    title, kind = page.notes.get("former", (page.title, page.kind))
                    marks[page.url] = (title, kind)
        owners: dict[tuple[str | None, str | None], set[str]] = {}
        for url, mark in marks.items():
            owners.setdefault(mark, set()).add(url)
        return owners

    @cached_property
    def _entry_names(self) -> dict[str, str]:
        """What tonight's listings call each address."""
        pages, harvest = self._store.pages, self._harvest
        listings = (one.url for one in pages.scan(harvest, state="read", heavy=()) if one.listing)
        names: dict[str, str] = {}
        for url in listings:
            listing = pages.get(harvest, url, ["summary"])
            for entry in decode(listing.summary).entries if listing and listing.summary else ():
                if entry.url and isinstance(name := entry.fields.get("name"), str):
                    names[entry.url] = name.casefold()
        return names

    @cached_property
    def _linked(self) -> set[str]:
        pages = self._store.pages.scan(self._harvest, state="read", heavy=["wants"])
        return {address(want.url) for page in pages for want in page.wants}


def _was_a_listing(page: StoredPage, earlier: StoredPage) -> bool:
    return earlier.listing and page.kind == "detail" and page.title != earlier.title


def _remembering(page: StoredPage, earlier: StoredPage) -> StoredPage | None:
    """A page that fails for some nights must still be known when it answers again."""
    times = earlier.notes.get("remembered", 0) + 1
    if page.content_hash or times > MOST_HARVESTS:
        return None
    page.content_hash, page.title, page.kind = earlier.content_hash, earlier.title, earlier.kind
    page.notes["remembered"] = times
    return page


def _remembering_title(page: StoredPage, earlier: StoredPage) -> StoredPage | None:
    """A page that shows a notice is still the owner of what it showed before."""
    if page.state != "read":
        return None
    if page.notes.get("fell_silent"):
        page.notes["former"] = [earlier.title, earlier.kind]
    elif "former" in earlier.notes and page.title == earlier.title:
        page.notes["former"] = earlier.notes["former"]
    else:
        return None
    return page


def _as_lost(page: StoredPage, earlier: StoredPage, cause: str, times: int) -> StoredPage:
    """It keeps the last good source, which the next harvest compares its own with."""
    return StoredPage(
        url=page.url,
        state="lost",
        cause=cause,
        status=page.status,
        listing=earlier.listing,
        title=earlier.title,
        kind=earlier.kind,
        referrer=page.referrer,
        content_hash=earlier.content_hash,
        notes={"was_content": True, "screened": times, "records": earlier.notes.get("records", 0)},
        seq=page.seq,
        fetched=page.fetched,
    )
