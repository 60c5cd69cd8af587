"""What a page says of its place in the site. All of it is plain data, stored with the page."""

from dataclasses import dataclass, field
from enum import StrEnum

import msgspec


class LinkKind(StrEnum):
    DOWN = "down"
    NEXT = "next"
    SIBLING = "sibling"
    UP = "up"
    MENU = "menu"
    RELATED = "related"
    ACTION = "action"
    AWAY = "away"


class Signal(StrEnum):
    """What gave a link its kind. Of several links to one address, the earliest here counts."""

    FILE = "file"
    OTHER_SITE = "other_site"
    ACTING_ADDRESS = "acting_address"
    REFRESH = "refresh"
    FRAME = "frame"
    NEXT_PAGE = "next_page"
    PAGE_NUMBER = "page_number"
    GUESSED_PAGE = "guessed_page"
    UP_LINK = "up_link"
    BREADCRUMB = "breadcrumb"
    SWITCHER = "switcher"
    HOME = "home"
    ENTRY = "entry"
    ACTING_LABEL = "acting_label"
    EARLIER_PAGE = "earlier_page"
    FILTER = "filter"
    BACK = "back"
    SUB_PAGE = "sub_page"
    VARIANT = "variant"
    SUBMENU = "submenu"
    CONTENTS = "contents"
    BENEATH = "beneath"
    VARIATION = "variation"
    MENU = "menu"
    MENU_FRAME = "menu_frame"
    NEIGHBOUR = "neighbour"
    RECOMMENDED = "recommended"
    MENTION = "mention"
    FORM_LABEL = "form_label"


class Role(StrEnum):
    """What a page is to someone who walks the site."""

    # It lists things for sale.
    CATALOGUE = "catalogue"
    # It lists other things: people, jobs, categories.
    LISTING = "listing"
    # It shows one thing for sale.
    DETAIL = "detail"
    TEXT = "text"

    @property
    def sells(self) -> bool:
        return self in (Role.CATALOGUE, Role.DETAIL)


# A page has hundreds, and they are decoded many times: so no names are stored, and none is tracked.
class Link(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """All of a page's links to one address, classed by the one that says most."""

    # Absolute, with no fragment.
    url: str
    text: str
    kind: LinkKind
    reason: Signal
    # In a nested list of links, the address of the item that this one stands beneath.
    under: str | None = None
    # Only when the options ask for explanations.
    xpath: str | None = None


@dataclass(slots=True)
class Crumb:
    text: str
    url: str | None = None


@dataclass(slots=True)
class Navigation:
    title: str = ""
    title_xpath: str = ""
    role: Role = Role.TEXT
    # Whether its own "Home" link leads to it.
    logo_leads_here: bool = False
    # Frames and the target of a `<meta>` refresh are among them.
    links: list[Link] = field(default_factory=list)
    # The pages above this one, from the top. The page itself is left out.
    breadcrumb: list[Crumb] = field(default_factory=list)
    # The items above this page's own in its menu, from the top.
    menu_trail: list[str] = field(default_factory=list)
    # Where a book's "Up", "Previous" and "Next" lead.
    up: str | None = None
    preceding: str | None = None
    following: str | None = None
    canonical: str | None = None
    # The page on which this listing continues.
    next_url: str | None = None
    frames: list[str] = field(default_factory=list)
    # Where a `<meta>` refresh sends the reader at once.
    refresh: str | None = None
    # The commonest words of the page's own text, with their counts.
    words: dict[str, int] = field(default_factory=dict)
    # Equal for two pages whose own text is the same.
    fingerprint: str = ""

    @property
    def is_chapter(self) -> bool:
        """Whether it has a place in some reading order or nested menu."""
        return bool(self.up or self.preceding or self.following or self.menu_trail)


@dataclass(frozen=True, slots=True)
class Choice:
    """Whether a harvest follows a link. Higher priorities go first."""

    link: Link
    follow: bool
    reason: str
    priority: int = 0


class Relation(StrEnum):
    """How a page hangs from its parent."""

    DOWN = "down"
    NEXT = "next"
    FRAME = "frame"


@dataclass(frozen=True, slots=True)
class Placement:
    """A page's place in the hierarchy."""

    # None for the start page.
    parent: str | None
    # The index page of its logical document.
    document: str
    # The titles from the start page down to this page. A continued page or a frame adds none.
    path: tuple[str, ...]
    relation: Relation
    reason: str
