"""What lies beneath a start page, as far as that page and one other can tell."""

from enum import Enum

from extraction.discovery.addresses import directory, root
from extraction.discovery.anchors import label_of
from extraction.discovery.model import LinkKind, Navigation, Role, Signal
from extraction.discovery.numbering import is_within, number_of
from extraction.discovery.series import paging, same_series
from extraction.html.urls import Address, address, is_home
from extraction.vocabulary import phrases

MIN_DIRECTORY_SHARE = 0.8
MIN_BOX_LINKS = 2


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
        self._realm = _realm_of_top(url, start) if self.is_top else _realm_of_part(url, start)
        others = [start.refresh, *start.frames, _trusted_canonical(start)]
        self._heads = {self._here, *(address(other) for other in others if other)}
        ups = [link.url for link in start.links if link.kind is LinkKind.UP]
        self._above = {root(url), *map(address, ups), *_ancestors(start)} - self._heads
        down = [link for link in start.links if link.kind is LinkKind.DOWN]
        self.lists_nothing = not down
        self._listed = {address(link.url) for link in down}
        # In most books a chapter's next page is its first section.
        self.reads_depth_first = any(link.url == start.following for link in down)
        self._unfolded = {address(link.url) for link in down if link.reason == Signal.SUBMENU}
        self._sections = {address(link.url) for link in down if link.reason == Signal.CONTENTS}
        # A department may show its categories in a menu alone; their breadcrumbs then tell them.
        is_department = self.lists_nothing and start.breadcrumb and start.role is not Role.DETAIL
        in_menus = (link.url for link in start.links if link.reason == Signal.MENU)
        self.probes = (
            set(map(address, in_menus)) if is_department and not start.is_chapter else set()
        )
        # Only the book's contents know the sections of a chapter that does not list them.
        is_mute = not (
            self.is_top or start.role.sells or self.reads_depth_first or _ancestors(start)
        )
        self._contents = _contents_pages(start) if is_mute and start.following else set()
        self.reads_depth_first |= bool(self._contents) and self.lists_nothing
        self._number = number_of(start.title)
        self._listed_numbers = {number_of(link.text) for link in down}
        own = directory(url)
        inside = sum(place.lies_beneath(own) for place in self._listed)
        self._directory = own if inside > MIN_DIRECTORY_SHARE * len(down) else root(url)

    def covers(self, url: str) -> bool:
        """Whether the address alone puts the page inside."""
        place = address(url)
        if place.host != self._here.host:
            return False
        if self._realm.is_home or place in self._heads:
            return True
        return place.lies_beneath(self._realm) or place.extends_trail(self._realm)

    def is_above(self, url: str) -> bool:
        return address(url) in self._above and not self.covers(url)

    def is_contents(self, url: str) -> bool:
        """Whether the page is read only to learn the start page's sections."""
        return bool(self._contents) and address(url) in self._contents

    def nested_beneath(self, contents: Navigation) -> set[str]:
        """The links that a table of contents shows beneath the start page."""
        found: set[str] = set()
        for link in contents.links:
            if link.under and (link.under in found or address(link.under) in self._heads):
                found.add(link.url)
        return found

    def standing(self, url: str, page: Navigation) -> Standing:
        if self.covers(url):
            return Standing.INSIDE
        if self.is_above(url) or self.is_contents(url):
            return Standing.OUTSIDE
        place = address(url)
        if any(
            sign(place, page) for sign in (self._names_start, self._continues, self._is_section)
        ):
            return Standing.INSIDE
        if place in self.probes:
            return Standing.OUTSIDE
        signs = (self._names_another, self._is_top_level, self._strays, self._shares_menu)
        return Standing.OUTSIDE if any(sign(place, page) for sign in signs) else Standing.UNSURE

    def _names_start(self, place: Address, page: Navigation) -> bool:
        """Its "Up" link, menu or breadcrumb has the start page, be it only by name."""
        if not self._heads.isdisjoint(_ancestors(page)):
            return True
        level = len(self._start.breadcrumb)
        return 0 < level < len(page.breadcrumb) and page.breadcrumb[level].text == self._start.title

    def _continues(self, place: Address, page: Navigation) -> bool:
        """It is a later page of the start page's listing, by its address or by its title."""
        if paging(place).is_marked and same_series(place, self._here):
            return True
        title, own = page.title, self._start.title
        is_paged = self._start.next_url is not None and page.role is self._start.role
        is_namesake = title == own or (title.startswith(own) and any(map(str.isdigit, title)))
        return is_paged and is_namesake and _crumb_texts(page) == _crumb_texts(self._start)

    def _is_section(self, place: Address, page: Navigation) -> bool:
        """The start page's menu unfolds it, or its number is 2.3 and the start page's 2."""
        is_numbered = not page.role.sells and is_within(number_of(page.title), self._number)
        return is_numbered or place in self._unfolded

    def _names_another(self, place: Address, page: Navigation) -> bool:
        """It says where it belongs, and that is nothing that the start page leads to."""
        if page.up and address(page.up) in self._above:
            return True
        if len(page.breadcrumb) > 1 or page.menu_trail:
            return self._listed.isdisjoint(_ancestors(page))
        number = number_of(page.title) if self._number and not page.role.sells else ()
        return bool(number) and not any(is_within(number, one) for one in self._listed_numbers)

    def _is_top_level(self, place: Address, page: Navigation) -> bool:
        """Its breadcrumb has the home page alone, on a site whose breadcrumbs can say more."""
        if len(page.breadcrumb) != 1 or self._listed.intersection(_ancestors(page)):
            return False
        is_neighbour = page.role is self._start.role is Role.CATALOGUE and place in self._listed
        return is_neighbour or (len(self._start.breadcrumb) > 1 and not page.role.sells)

    def _strays(self, place: Address, page: Navigation) -> bool:
        """The start page keeps what it lists in one directory, and this is neither."""
        is_inside = self._directory.is_home or place.lies_beneath(self._directory)
        return not (is_inside or place in self._listed or page.role.sells or page.up)

    def _shares_menu(self, place: Address, page: Navigation) -> bool:
        """Two categories are neighbours in a box if they list each other, or if this one repeats
        the start page's list and has no way back to that page."""
        if page.role is not Role.CATALOGUE:
            return False
        linked = {address(link.url): link.reason for link in page.links}
        ways_back = {linked[head] for head in self._heads if head in linked}
        if ways_back:
            return Signal.CONTENTS in ways_back
        others = self._sections - {place}
        return len(others) >= MIN_BOX_LINKS and place in self._sections and others <= linked.keys()


def _ancestors(page: Navigation) -> list[Address]:
    named = [page.up, *(crumb.url for crumb in page.breadcrumb), *page.menu_trail]
    return [address(url) for url in named if url]


def _contents_pages(page: Navigation) -> set[Address]:
    """Where its "Contents" link or its menu's frame leads; or else the pages above it."""
    named = phrases("navigation", "contents").all
    found = [
        link
        for link in page.links
        if link.kind in (LinkKind.UP, LinkKind.MENU)
        and (link.reason == Signal.MENU_FRAME or label_of(link.text) in named)
    ]
    above = (link for link in page.links if link.kind is LinkKind.UP)
    return {address(link.url) for link in found or above}


def _crumb_texts(page: Navigation) -> list[str]:
    return [crumb.text for crumb in page.breadcrumb]


def _trusted_canonical(start: Navigation) -> str | None:
    return start.canonical if not is_home(start.canonical) else None


def _is_top(here: Address, start: Navigation) -> bool:
    """The head of a site or a part: the home page, or one from which nothing leads up."""
    if here.is_home:
        return True
    if start.up or start.breadcrumb or start.role is Role.DETAIL:
        return False
    if start.logo_leads_here or here.stem.rpartition("/")[2] in phrases("navigation", "home").all:
        return True
    kinds = {link.kind for link in start.links}
    if LinkKind.UP in kinds or start.preceding or start.refresh or start.role is Role.CATALOGUE:
        return False
    return start.following is not None or not {LinkKind.MENU, LinkKind.DOWN} <= kinds


def _realm_of_part(url: str, start: Navigation) -> Address:
    """Beside `/collections/all` stand the categories into which its goods are sorted."""
    series = paging(address(url)).series
    above, _, leaf = series.stem.rpartition("/")
    said = (label_of(start.title), leaf.replace("-", " "))
    lists_all = any(map(phrases("listings", "every_product").is_all_of, said))
    if start.role is Role.CATALOGUE and lists_all and above and not series.parameters:
        return series._replace(path=above)
    return series


def _realm_of_top(url: str, start: Navigation) -> Address:
    """A home page rules its directory, or the whole site if most of its links lead out of that."""
    own = directory(url)
    places = [address(link.url) for link in start.links if link.kind is not LinkKind.AWAY]
    inside = sum(place.lies_beneath(own) for place in places)
    return own if 2 * inside >= len(places) else root(url)
