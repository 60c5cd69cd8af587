"""Which links a harvest follows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal

from extraction.discovery.addresses import acts, is_file, opens_account
from extraction.discovery.links.switchers import edition_of
from extraction.discovery.model import Choice, Link, LinkKind, Navigation, Role, Signal
from extraction.discovery.territory import Standing, Territory
from extraction.errors import ExtractionError
from extraction.html.urls import Address, address

Mode = Literal["document", "site"]


class Ruling(StrEnum):
    """The reasons for a choice that are not the link's own signal."""

    FOLLOW_PATTERN = "follow_pattern"
    DENY_PATTERN = "deny_pattern"
    IN_DIRECTORY = "in_directory"
    BOOK_CONTENTS = "book_contents"
    OUTSIDE_SCOPE = "outside_scope"


# Under a budget, pagers and products come before side pages, and filters come last.
PRIORITIES: dict[str, int] = {
    Signal.REFRESH: 95,
    Signal.FRAME: 95,
    Signal.NEXT_PAGE: 90,
    Signal.GUESSED_PAGE: 88,
    Signal.SUB_PAGE: 85,
    Signal.ENTRY: 80,
    Signal.VARIANT: 78,
    Signal.PAGE_NUMBER: 75,
    Signal.SUBMENU: 60,
    Signal.CONTENTS: 60,
    Signal.MENU: 40,
    Signal.MENU_FRAME: 40,
    Signal.VARIATION: 5,
    Signal.EARLIER_PAGE: 5,
    Signal.FILTER: 0,
}
SIDE_PRIORITY = 20
# Without these a page is not whole.
PARTS = frozenset({Signal.REFRESH, Signal.FRAME, Signal.SUB_PAGE, Signal.VARIANT})
# These show nothing that the site's other pages do not.
REPEATS = frozenset({Signal.FILTER, Signal.EARLIER_PAGE})
ASIDES = frozenset({Signal.RECOMMENDED, Signal.VARIATION})
# One thing, such as a person, is spread over no more pages than this.
MAX_ELABORATIONS = 6


class PatternError(ExtractionError):
    """A `follow` or `deny` pattern is no regular expression."""


def compile_patterns(patterns: Sequence[str]) -> list[re.Pattern[str]]:
    compiled = []
    for pattern in patterns:
        try:
            compiled.append(re.compile(pattern))
        except (re.error, OverflowError, RecursionError) as error:
            message = f"The URL pattern {pattern!r} is not a regular expression: {error}."
            raise PatternError(message) from error
    return compiled


@dataclass
class Visited:
    """The page whose links are being chosen."""

    address: Address
    navigation: Navigation
    standing: Standing
    reads_depth_first: bool
    # On a book's contents page, the links that stand beneath the start page.
    sections: set[str] | None

    @cached_property
    def elaborations(self) -> set[str]:
        """The few pages whose addresses are this one's and more."""
        if self.navigation.role.sells:
            return set()
        links = (
            link
            for link in self.navigation.links
            if link.reason in (Signal.CONTENTS, Signal.MENU, Signal.BENEATH)
        )
        found = {link.url for link in links if address(link.url).elaborates(self.address)}
        return found if len(found) <= MAX_ELABORATIONS else set()

    @cached_property
    def _contents(self) -> set[str]:
        """The listed pages that are no cross-references. A menu that unfolds the page's children
        has them all; and where chapters begin with their first section, so do their contents."""
        page = self.navigation
        down = [link for link in page.links if link.kind is LinkKind.DOWN]
        if any(link.reason == Signal.SUBMENU for link in down):
            return set()
        urls = [link.url for link in down]
        if not self.reads_depth_first or page.following is None:
            return set(urls)
        return set(urls[urls.index(page.following) :] if page.following in urls else ())

    def leads_down(self, link: Link) -> bool:
        is_listed = link.reason == Signal.CONTENTS or (
            link.reason == Signal.ENTRY
            and self.navigation.role is not Role.CATALOGUE
            and self.reads_depth_first
        )
        return (
            link.url in self._contents if is_listed else link.kind in (LinkKind.DOWN, LinkKind.NEXT)
        )


class CrawlScope:
    """The pages that belong to a harvest.

    Each answer depends on the start page and the page asked about, and on nothing seen between.
    """

    def __init__(
        self,
        start_url: str,
        start: Navigation,
        mode: Mode = "document",
        follow: Sequence[str] = (),
        deny: Sequence[str] = (),
    ) -> None:
        self.start_url = start_url
        self.mode = mode
        self.start = start
        self.territory = Territory(start_url, start)
        self._host = address(start_url).host
        self._follow = compile_patterns(follow)
        self._deny = compile_patterns(deny)
        self._other_editions = _other_editions(start_url, start)

    def respelled(self, start_url: str, start: Navigation) -> "CrawlScope":
        """The same scope, from the start page with its addresses written another way."""
        follow, deny = ([one.pattern for one in group] for group in (self._follow, self._deny))
        return CrawlScope(start_url, start, self.mode, follow, deny)

    def allows(self, url: str) -> bool:
        """Whether an address that no link gave, such as a sitemap's, may be fetched."""
        if is_file(url) or acts(url) or opens_account(url) or self._is_denied(url):
            return False
        is_own = address(url).host == self._host and not self._is_in_other_edition(url)
        return is_own or self.is_forced(url)

    def standing(self, url: str, navigation: Navigation) -> Standing:
        if self.mode == "site" or self.is_forced(url):
            return Standing.INSIDE
        return self.territory.standing(url, navigation)

    def choose(
        self, url: str, navigation: Navigation, links: Iterable[Link] | None = None
    ) -> list[Choice]:
        """What to do with each of the page's links, or with these of them, and why."""
        standing = self.standing(url, navigation)
        territory = self.territory
        sections = territory.nested_beneath(navigation) if territory.is_contents(url) else None
        page = Visited(address(url), navigation, standing, territory.reads_depth_first, sections)
        choices = []
        for link in navigation.links if links is None else links:
            follow, reason = self._overruled(link) or self._judged(link, page)
            choices.append(Choice(link, follow, reason, PRIORITIES.get(link.reason, SIDE_PRIORITY)))
        return choices

    def _overruled(self, link: Link) -> tuple[bool, str] | None:
        """What holds on any page and in any scope."""
        if link.kind is LinkKind.ACTION or link.reason == Signal.FILE:
            return False, link.reason
        if self._is_denied(link.url):
            return False, Ruling.DENY_PATTERN
        if self.is_forced(link.url):
            return True, Ruling.FOLLOW_PATTERN
        if address(link.url).host != self._host:
            return False, Signal.OTHER_SITE
        if link.reason == Signal.SWITCHER or self._is_in_other_edition(link.url):
            return False, Signal.SWITCHER
        return (True, link.reason) if self.mode == "site" else None

    def _judged(self, link: Link, page: Visited) -> tuple[bool, str]:
        """Whether the link lies on a standard navigation path beneath the start page."""
        territory, signal, role = self.territory, link.reason, page.navigation.role
        if page.sections is not None:
            is_section = link.url in page.sections
            return is_section, Ruling.BOOK_CONTENTS if is_section else Ruling.OUTSIDE_SCOPE
        if territory.is_contents(link.url):
            return True, Ruling.BOOK_CONTENTS
        if signal in REPEATS or territory.is_above(link.url):
            return False, signal
        if (
            territory.is_top
            and territory.covers(link.url)
            and page.standing is not Standing.OUTSIDE
        ):
            return True, signal
        # An entry is wanted whatever category it claims, and so are its parts.
        if signal in PARTS and (
            page.standing is not Standing.OUTSIDE or role is not Role.CATALOGUE
        ):
            return True, signal
        if link.url in page.elaborations:
            return True, Ruling.IN_DIRECTORY
        if page.standing is Standing.OUTSIDE:
            return False, Ruling.OUTSIDE_SCOPE
        if role is Role.DETAIL or signal in ASIDES:
            return False, signal
        if page.leads_down(link):
            return True, signal
        if territory.covers(link.url):
            return True, Ruling.IN_DIRECTORY
        return self._only_way_on(link, page)

    def _only_way_on(self, link: Link, page: Visited) -> tuple[bool, str]:
        """A chapter leads on by "Next" while it lasts, a start with no list by menu or prose."""
        navigation = page.navigation
        if navigation.role is Role.CATALOGUE:
            return False, link.reason
        if link.url == navigation.following:
            return page.standing is Standing.INSIDE or bool(navigation.up), Signal.NEIGHBOUR
        is_start = page.address == address(self.start_url)
        if is_start and address(link.url) in self.territory.probes:
            return True, link.reason
        by_prose = is_start and self.territory.lists_nothing and not navigation.following
        return by_prose and link.reason == Signal.MENTION, link.reason

    def _is_in_other_edition(self, url: str) -> bool:
        return bool(self._other_editions) and edition_of(address(url)) in self._other_editions

    def _is_denied(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._deny)

    def is_forced(self, url: str) -> bool:
        """A pattern leads to another site only if it names that site."""
        host = address(url).host if self._follow else ""
        return any(
            pattern.search(url)
            and (host == self._host or host in pattern.pattern.replace("\\", ""))
            for pattern in self._follow
        )


def _other_editions(start_url: str, start: Navigation) -> set[str]:
    """The directories to which the start page leads by its switchers alone."""
    switched, own = set(), {edition_of(address(start_url))}
    for link in start.links:
        if link.reason == Signal.SWITCHER:
            switched.add(edition_of(address(link.url)))
        elif link.kind is not LinkKind.AWAY:
            own.add(edition_of(address(link.url)))
    return {edition for edition in switched - own if edition}
