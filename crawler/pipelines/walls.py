"""What keeps a site from being read, and that an argument would get past: a login, or scripts."""

from collections.abc import Callable

from crawler.errors import HarvestError
from crawler.store.models import GUESSED, SOUGHT, Job, StoredPage
from extraction.doubts import Doubt

# A site with no records is behind a login if this share of its pages is; fewer are a members' area.
SHARE_BEHIND_LOGIN = 0.25
EXAMPLES = 3
BY_OTHER_WAYS = "-a scope=site, which reads the sitemap, or -a urls=FILE"


class BehindLogin(HarvestError):
    """Nothing could be read without signing in, so the harvest has failed for good."""


class Walls:
    """Takes note of each of a harvest's pages."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self._pages = self._records = 0
        self._logins: set[str] = set()
        self._redirects: dict[str, str] = {}
        # The pages that a script would add to: those that have records, and the others.
        self._unfinished: list[str] = []
        self._unfilled: list[str] = []
        self._pages_by_links = False
        self._priceless: list[str] = []
        self._unpaged: list[str] = []
        self._has_sought = False
        # What a page lists, by its address and by that of the page that it was guessed from.
        self._listed: dict[str, int] = {}
        self._listed_next: dict[str | None, int] = {}

    def note(self, page: StoredPage) -> None:
        self._pages += 1
        self._records += page.notes.get("records", 0)
        if page.notes.get("hides_prices"):
            self._priceless.append(page.url)
        if page.notes.get("pages_by_script"):
            self._unpaged.append(page.url)
        if listed := page.notes.get("listed"):
            self._listed[page.url] = listed
            if page.notes.get("link") == GUESSED:
                self._listed_next[page.referrer] = listed
        self._has_sought |= page.notes.get("link") == SOUGHT
        if page.notes.get("obstacle") == "login":
            self._logins.add(self._key(page.url))
        elif page.alias_of:
            self._redirects[page.url] = self._key(page.alias_of)
        elif page.notes.get("awaits_script") == "paged":
            self._pages_by_links = True
        elif page.notes.get("awaits_script"):
            (self._unfinished if page.notes.get("records") else self._unfilled).append(page.url)

    def check_not_behind_login(self, job: Job) -> None:
        led_there = sum(target in self._logins for target in self._redirects.values())
        walled = max(len(self._logins), led_there)
        if self._records or walled < SHARE_BEHIND_LOGIN * self._pages or not walled:
            return
        if "login" in job.arguments:
            raise BehindLogin(f"{job.start} still asks for a login, though -a login signed in.")
        raise BehindLogin(
            f"{job.start} is behind a login: sign in with -a login=URL, LOGIN_USER and "
            "LOGIN_PASSWORD."
        )

    def doubts(self) -> list[Doubt]:
        # Where listings with the same signs have a pager too, one without it is merely short.
        unfinished = [] if self._pages_by_links else self._less_guessed(self._unfinished)
        # Many a shop's page has an empty box for a script; it matters if nothing else was found.
        scripted = unfinished if self._records else self._unfilled
        # The sitemap may have made up for the later pages.
        unpaged = [] if self._has_sought else self._less_guessed(self._unpaged)
        found = (
            ("pager", unpaged, "the listing goes on at pages that have no address", BY_OTHER_WAYS),
            ("scripts", scripted, "a script may add entries or prices", "-a render=auto"),
            ("login", self._priceless, "prices are shown only after a login", "-a login=URL"),
        )
        return [
            Doubt(
                kind=kind,
                message=f"On {len(pages):,} {'pages' if pages[1:] else 'page'}, {trouble}.",
                count=len(pages),
                examples=sorted(pages)[:EXAMPLES],
                advice=advice,
            )
            for kind, pages, trouble, advice in found
            if pages
        ]

    def _less_guessed(self, pages: list[str]) -> list[str]:
        """Less those whose next page was guessed right."""
        here, after = self._listed.get, self._listed_next.get
        return [url for url in pages if after(url) in (None, here(url))]
