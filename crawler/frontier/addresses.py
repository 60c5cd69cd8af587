"""One key for all the addresses of a page, from what is usual and from what the site shows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from crawler.frontier.idle import IdleParameters
from crawler.frontier.parameters import is_baggage
from crawler.frontier.sessions import MOST_LINKS_AN_ADDRESS, Sessions, Slot, rests_of
from crawler.frontier.shortcuts import Shortcuts
from crawler.frontier.url import Url, split
from extraction.discovery.model import LinkKind, Navigation
from extraction.discovery.scope import CrawlScope
from extraction.html.urls import SESSION_IN_PATH, same_page
from extraction.summary import PageSummary

NEVER_FOLLOWED = frozenset({LinkKind.ACTION, LinkKind.AWAY})
FORMS_REMEMBERED = 4096
# Most addresses have no query, and no place for a session id of a known form.
BARE = re.compile(r"https?://[^/?#]+/[^?#;(]*")
# Links with this many texts between them are a menu of pages, not one card's links.
TEXTS_OF_A_MENU = 3


class Addresses:
    """Three forms of an address: `tidy` to request, `plain` to show, and `key` to compare."""

    def __init__(self) -> None:
        self._sessions = Sessions()
        self._idle = IdleParameters()
        # What tells a listing's entries or pages apart is never dropped, whatever its name.
        self._meaningful: set[Slot] = set()
        self._page_numbers: set[str] = set()
        self._shortcuts = Shortcuts()
        # Where a refresh leads from another spelling of itself: from `/` to `/index.php`.
        self._apart: set[str] = set()
        self._forms: dict[str, tuple[str, str]] = {}
        self._state: object = None
        # Grows whenever keys given earlier may have changed.
        self.edition = 0

    def tidy(self, url: str) -> str:
        """The address less what is known to be of no use to the server."""
        return str(self._tidy(split(url)))

    def plain(self, url: str) -> str:
        """The address less all that does not change the page."""
        if not self._sessions.slots and BARE.fullmatch(url):
            return url
        return (self._forms.get(url) or self._form(url))[0]

    def key(self, url: str) -> str:
        return (self._forms.get(url) or self._form(url))[1]

    def is_roundabout(self, url: str) -> bool:
        """Whether the address is one of several ways to its page, any of which may be fetched."""
        return self._shortcuts.leads_to(split(url))

    def plain_navigation(self, navigation: Navigation) -> Navigation:
        """The navigation with plain addresses, and its links still in their places."""

        def plain(url: str | None) -> str | None:
            return url and self.plain(url)

        if all(self.plain(link.url) == link.url for link in navigation.links):
            return navigation
        return replace(
            navigation,
            links=[
                structs.replace(link, url=self.plain(link.url), under=plain(link.under))
                for link in navigation.links
            ],
            breadcrumb=[replace(crumb, url=plain(crumb.url)) for crumb in navigation.breadcrumb],
            menu_trail=[self.plain(item) for item in navigation.menu_trail],
            up=plain(navigation.up),
            preceding=plain(navigation.preceding),
            following=plain(navigation.following),
            canonical=plain(navigation.canonical),
            next_url=plain(navigation.next_url),
            frames=[self.plain(frame) for frame in navigation.frames],
            refresh=plain(navigation.refresh),
        )

    def plain_scope(self, scope: CrawlScope) -> CrawlScope:
        return scope.respelled(self.plain(scope.start_url), self.plain_navigation(scope.start))

    def observe(self, url: str, summary: PageSummary) -> None:
        """Learn from a page that was read."""
        page = self._tidy(split(url))
        onward = [link for link in summary.navigation.links if link.kind not in NEVER_FOLLOWED]
        links = [(split(link.url), link.text) for link in onward]
        if any(rests_of(link) for link, _ in links):
            self._note_entries(summary)
            tidy = [(self._tidy(link), text) for link, text in links]
            self._sessions.observe(tidy, self._meaningful)
            self._note_menus(links)
        page = self._sessions.remove(page)
        self._note_pager(page, summary.navigation.next_url)
        self._note_content(page, summary)
        if same_page(url, refresh := summary.navigation.refresh):
            self._apart.add(self.plain(refresh or url))
        state = (
            (frozenset(self._sessions.slots), len(self._meaningful), len(self._page_numbers)),
            (self._idle.lessons, self._shortcuts.directories, len(self._apart)),
        )
        if state != self._state:
            self._state = state
            self._forms.clear()
            self.edition += 1

    def forget_pages(self) -> None:
        """Keep what was learnt, and free what only further learning would need."""
        self._idle.forget_pages()
        self._shortcuts.forget_pages()

    def _tidy(self, url: Url) -> Url:
        if ";" in url.path or "(" in url.path:
            url = url._replace(path=SESSION_IN_PATH.sub("", url.path))
        if not url.query:
            return url
        return url.without({one.name for one in url.query if is_baggage(one)} - self._meaningful)

    def _sessionless(self, url: Url) -> Url:
        return self._sessions.remove(self._tidy(url))

    def _form(self, url: str) -> tuple[str, str]:
        parts = self._sessionless(split(url))
        for parameter in parts.query:
            if parameter.name not in self._page_numbers and self._idle.is_idle(parameter, parts):
                parts = parts.without((parameter.name,))
        if len(self._forms) >= FORMS_REMEMBERED:
            self._forms.clear()
        plain = str(parts)
        key = plain if plain in self._apart else self._shortcuts.shorten(parts).normal
        form = self._forms[url] = (plain, key)
        return form

    def _note_entries(self, summary: PageSummary) -> None:
        """Where two entries' links differ in one part alone, that part says which is meant."""
        linked = (
            (split(entry.url), entry.digest)
            for entry in summary.entries
            if entry.url and entry.url != summary.url
        )
        for slot, rest in _telling_slots(linked, 2):
            self._meaningful.add(slot)
            if isinstance(slot, str):
                self._idle.refute(slot, self._sessionless(rest))

    def _note_menus(self, links: list[tuple[Url, str]]) -> None:
        queried = [(self._sessionless(link), text) for link, text in links if link.query]
        for slot, rest in _telling_slots(queried, TEXTS_OF_A_MENU):
            if isinstance(slot, str):
                self._idle.refute(slot, rest)
        # Even with a session id in each, links to one page have few texts between them.
        self._meaningful.update(
            slot for slot, _ in _telling_slots(links, 2 * MOST_LINKS_AN_ADDRESS)
        )

    def _note_pager(self, page: Url, next_url: str | None) -> None:
        """The number that the link to the next page changes is a page number."""
        if next_url:
            changed = set(self._sessionless(split(next_url)).query) - set(page.query)
            numbers = [one.name for one in changed if one.value.isdecimal()]
            self._page_numbers.update(numbers if len(numbers) == 1 else ())

    def _note_content(self, page: Url, summary: PageSummary) -> None:
        content = hash((summary.title, summary.digest or summary.navigation.fingerprint))
        self._idle.observe(page, content)
        if not summary.subjects:
            return
        self._shortcuts.observe(page, content)
        # A canonical link says what another address would show; pages that differ refute it.
        claimed = self._sessionless(split(summary.navigation.canonical or str(page)))
        if claimed.path == page.path and set(claimed.query) < set(page.query):
            self._idle.observe(claimed, content)
        elif claimed.path != page.path and page.path.endswith(claimed.path):
            self._shortcuts.observe(claimed, content)


def _telling_slots(links: Iterable[tuple[Url, object]], least: int) -> list[tuple[Slot, Url]]:
    """The parts in which alone some links differ that have at least so many meanings."""
    groups: dict[tuple[Slot, Url], dict[Url, object]] = defaultdict(dict)
    for link, meaning in links:
        for group in rests_of(link):
            groups[group][link] = meaning
    return [group for group, members in groups.items() if len(set(members.values())) >= least]
