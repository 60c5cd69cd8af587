"""The little that is kept of each page while a site is arranged."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from extraction.discovery.addresses import directory
from extraction.discovery.hierarchy.evidence import Sign
from extraction.discovery.model import Crumb, LinkKind, Navigation, Role, Signal
from extraction.discovery.scope import CrawlScope
from extraction.discovery.territory import Standing
from extraction.html.urls import address

Pages = Callable[[], Iterable[tuple[str, Navigation]]]
Resolve = Callable[[str], str | None]

MAX_REFRESHES = 5
MIN_PAGES_FOR_MOST = 8


@dataclass(slots=True, eq=False)
class Member:
    url: str
    title: str
    role: Role
    standing: Standing
    # Whether the page has an "Up" link, wherever that leads.
    has_up: bool
    # Whether it has a place in some reading order or menu.
    is_chapter: bool
    # Whether it has a "Next" link, and none that leads back or up.
    opens_book: bool = False
    # Its place among the pages, the start and short addresses first. It settles all ties.
    rank: int = 0
    # The pages that it names as its parent itself.
    named: tuple[tuple[str, Sign], ...] = ()
    # The first page that its content lists.
    first_listed: str | None = None
    # The reading order that it is in, named by its first page's rank, and its place there.
    reading: tuple[int, int] | None = None
    candidates: dict[Member, Sign] = field(default_factory=dict)
    # How many pages list it in their content.
    listers: int = 0

    def is_read_after(self, other: Member) -> bool:
        if self.reading is None or other.reading is None:
            return False
        return self.reading[0] == other.reading[0] and self.reading > other.reading


class SiteGraph:
    """The stored pages of a harvest."""

    def __init__(self, pages: Pages, scope: CrawlScope, resolve: Resolve) -> None:
        self.pages, self.scope, self._resolve = pages, scope, resolve
        self.members: dict[str, Member] = {}
        self._refreshes: dict[str, str] = {}
        following: dict[str, str] = {}
        for url, page in pages():
            standing = scope.standing(url, page)
            member = Member(url, page.title, page.role, standing, bool(page.up), page.is_chapter)
            member.named = self._named_parents(page)
            if page.role is not Role.DETAIL:
                listed = (link.url for link in page.links if link.kind is LinkKind.DOWN)
                member.first_listed = next(map(resolve, listed), None)
            self.members[url] = member
            if page.following and not page.role.sells:
                following[url] = page.following
                member.opens_book = not (page.preceding or page.up)
            if page.refresh and (target := resolve(page.refresh)):
                self._refreshes[url] = target
        self.start = self.members[resolve(scope.start_url) or scope.start_url]
        self._drop_signposts()
        self.ranked = sorted(self.members.values(), key=self._order)
        for rank, member in enumerate(self.ranked):
            member.rank = rank
        self._note_reading_orders(following)
        self.heads = self._directory_heads()
        # What more pages than this list is their template; a page that lists as many is a map.
        self.most = max(MIN_PAGES_FOR_MOST, len(self.members) / 2)

    def member_at(self, url: str) -> Member | None:
        stored = self._resolve(url)
        for _ in range(MAX_REFRESHES):
            if stored not in self._refreshes:
                break
            stored = self._refreshes[stored]
        return self.members.get(stored) if stored else None

    def _directory_heads(self) -> dict[Member, Member]:
        """For each page, the nearest head of a directory above it; the start's is no sign."""
        heads = {}
        for member in reversed(self.ranked):
            place = address(member.url)
            if not place.parameters and member.role is not Role.DETAIL:
                heads[place.stem] = member
        heads.pop(directory(self.start.url).path, None)
        found = {}
        for member in self.ranked:
            path = address(member.url).stem
            while path and (path := path.rpartition("/")[0]) not in heads:
                pass
            if path in heads and heads[path] is not member:
                found[member] = heads[path]
        return found

    def _note_reading_orders(self, following: dict[str, str]) -> None:
        """Walk each chain of "Next" links from the page that begins it."""
        after = {
            self.members[url]: self.member_at(target)
            for url, target in following.items()
            if url in self.members
        }
        reached = set(after.values())
        for first in self.ranked:
            member = first if first in after and first not in reached else None
            place = 0
            while member is not None and member.reading is None:
                member.reading = first.rank, place
                member, place = after.get(member), place + 1

    def _named_parents(self, page: Navigation) -> tuple[tuple[str, Sign], ...]:
        named = [(page.up, Sign.UP_LINK), *((url, Sign.MENU_TRAIL) for url in page.menu_trail[-1:])]
        backs = [link.url for link in page.links if link.reason == Signal.BACK]
        named += [(url, Sign.BACK_LINK) for url in backs[:2]]
        stored = [crumb for crumb in page.breadcrumb if crumb.url and self._resolve(crumb.url)]
        if stored:
            named.append((stored[-1].url, _sign_of_crumb(page, stored[-1])))
        return tuple((url, sign) for url, sign in named if url)

    def _drop_signposts(self) -> None:
        """A page that only refreshes to another is one more address of that page."""
        self._refreshes = {
            url: target
            for url, target in self._refreshes.items()
            if target in self.members and url not in (target, self.start.url)
        }
        for url in self._refreshes:
            del self.members[url]

    def _order(self, member: Member) -> tuple[bool, bool, int, str]:
        place = address(member.url)
        return member is not self.start, bool(place.parameters), place.path.count("/"), member.url


def _sign_of_crumb(page: Navigation, crumb: Crumb) -> Sign:
    if crumb is not page.breadcrumb[-1]:
        return Sign.SHORT_BREADCRUMB
    if len(page.breadcrumb) > 1:
        return Sign.BREADCRUMB
    # A shop shows "Home" alone above whatever it was not led to through a category.
    return Sign.SHORT_BREADCRUMB if page.role.sells else Sign.TOP_BREADCRUMB
