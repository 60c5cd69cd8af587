"""What lies beneath a start page, as far as that page and one other can tell."""

from enum import Enum

from extraction.discovery.addresses import Address, address, directory, root
from extraction.discovery.anchors import label_of
from extraction.discovery.model import LinkKind, Navigation, Role, Signal
from extraction.discovery.numbering import is_within, number_of
from extraction.discovery.series import paging, same_series
from extraction.vocabulary import phrases

# With these, a home page is still the home page.
SETTING_PARAMETERS = frozenset({"lang", "language", "locale", "hl", "currency", "ref"})


class Standing(Enum):
    INSIDE = "inside"
    # Nothing on the page says where it belongs, so the link that led to it decides.
    UNSURE = "unsure"
    OUTSIDE = "outside"


class Territory:
    """The part of a site that a start page heads."""

    def __init__(self, url: str, start: Navigation) -> None:
        self._start = start
        self._here = address(url)
        self.is_top = _is_top(self._here, start)
        # Whatever lies in this directory belongs.
        self._realm = _realm_of_top(url, start) if self.is_top else paging(self._here).series
        others = [start.refresh, *start.frames, _trusted_canonical(start)]
        self._heads = {self._here, *(address(other) for other in others if other)}
        self._above = {root(url), *map(address, _ancestors(start))} - self._heads
        self._above |= {address(link.url) for link in start.links if link.kind is LinkKind.UP}
        down = [link for link in start.links if link.kind is LinkKind.DOWN]
        self._listed = {address(link.url) for link in down}
        self._unfolded = {address(link.url) for link in down if link.reason == Signal.SUBMENU}
        own_number = number_of(start.title)
        self._numbers = (
            {own_number, *(number_of(link.text) for link in down)} if own_number else set()
        )
        self.lists_nothing = not down

    def covers(self, url: str) -> bool:
        """Whether the address alone puts the page inside."""
        place = address(url)
        if place.host != self._here.host:
            return False
        return self._realm.is_root or place.lies_beneath(self._realm) or place in self._heads

    def is_above(self, url: str) -> bool:
        return address(url) in self._above and not self.covers(url)

    def standing(self, url: str, page: Navigation) -> Standing:
        if self.covers(url):
            return Standing.INSIDE
        if self.is_above(url):
            return Standing.OUTSIDE
        if self._claims_start(address(url), page):
            return Standing.INSIDE
        return Standing.OUTSIDE if self._belongs_elsewhere(address(url), page) else Standing.UNSURE

    def _claims_start(self, place: Address, page: Navigation) -> bool:
        if place in self._unfolded or not self._heads.isdisjoint(map(address, _ancestors(page))):
            return True
        if paging(place).is_marked and same_series(place, self._here):
            return True
        if (
            is_within(number_of(page.title), number_of(self._start.title))
            and page.role is Role.TEXT
        ):
            return True
        # A crumb may be no link, or lead to another of the start page's addresses.
        level = len(self._start.breadcrumb)
        names = [*(crumb.text for crumb in page.breadcrumb), page.title][level : level + 1]
        return bool(level and self._start.title) and [*map(label_of, names)] == [
            label_of(self._start.title)
        ]

    def _belongs_elsewhere(self, place: Address, page: Navigation) -> bool:
        if page.up and address(page.up) in self._above:
            return True
        if len(page.breadcrumb) > 1 or page.menu_trail:
            trail = [address(url) for url in _ancestors(page)]
            return self._listed.isdisjoint(trail)
        if page.breadcrumb and page.role is Role.CATALOGUE and self._start.role is Role.CATALOGUE:
            return not (self._start.next_url or paging(place).is_marked) or place in self._listed
        number = number_of(page.title) if page.role is Role.TEXT else ()
        if number and self._numbers:
            return not any(is_within(number, known) for known in self._numbers)
        # Two pages that list each other are neighbours in a menu.
        return any(
            link.reason == Signal.CONTENTS
            and address(link.url) in self._heads
            and page.role is Role.CATALOGUE
            for link in page.links
        )


def _ancestors(page: Navigation) -> list[str]:
    named = [page.up, *(crumb.url for crumb in page.breadcrumb), *page.menu_trail]
    return [url for url in named if url]


def _trusted_canonical(start: Navigation) -> str | None:
    return start.canonical if start.canonical and not address(start.canonical).is_root else None


def _is_top(here: Address, start: Navigation) -> bool:
    """A home page: by its address, by its own word, or because nothing leads up from it."""
    if not here.path and all(name in SETTING_PARAMETERS for name, _ in here.parameters):
        return True
    if start.up or start.breadcrumb or start.role is Role.DETAIL:
        return False
    if start.is_home or here.stem.rpartition("/")[2] in phrases("navigation", "home").all:
        return True
    kinds = {link.kind for link in start.links}
    if LinkKind.UP in kinds or start.preceding or start.refresh or start.role is Role.CATALOGUE:
        return False
    return not {LinkKind.MENU, LinkKind.DOWN} <= kinds


def _realm_of_top(url: str, start: Navigation) -> Address:
    """A home page rules its directory, or the whole site if most of its links lead out of that."""
    own = directory(url)
    places = [address(link.url) for link in start.links if link.kind is not LinkKind.AWAY]
    inside = sum(place.lies_beneath(own) for place in places)
    return own if 2 * inside >= len(places) else root(url)
