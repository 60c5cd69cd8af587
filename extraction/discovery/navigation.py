"""Reading what a page says of its place in the site."""

import re

from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.discovery.addresses import is_file, is_static, opens_account
from extraction.discovery.anchors import Anchor, names_of, read_anchors, target_of
from extraction.discovery.breadcrumb import read_breadcrumb
from extraction.discovery.links.outline import read_outline
from extraction.discovery.links.signals import class_links
from extraction.discovery.links.surroundings import Surroundings
from extraction.discovery.model import Link, LinkKind, Navigation, Role, Signal
from extraction.discovery.pagers import read_pager
from extraction.discovery.roles import role_of
from extraction.discovery.turns import read_turns, says_home
from extraction.discovery.words import count_words, fingerprint, own_lines
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import address

REFRESH = re.compile(r"\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
# A page that stays longer than this is there to be read.
MAX_REFRESH_SECONDS = 10


def read_navigation(view: View) -> Navigation:
    layout, document = view.layout, view.layout.document
    url = document.url or ""
    here = address(url)
    title, heading = view.name, view.title
    anchors = read_anchors(view)
    breadcrumb = read_breadcrumb(view)
    turns = read_turns(layout, anchors)
    role = role_of(view, turns)
    # A shop's margins are decoration, and its pages are many.
    outline = read_outline(layout, anchors, here, title, by_indents=not role.sells)
    pager = read_pager(view, anchors, turns)
    page = Surroundings(view, url, role, heading, anchors, breadcrumb, outline, pager, turns)
    lines = own_lines(view, breadcrumb)
    titled = heading or document.first("title")
    navigation = Navigation(
        title=title,
        title_xpath=titled.xpath if titled else "",
        role=role,
        logo_leads_here=_logo_leads_here(page),
        links=class_links(page),
        breadcrumb=breadcrumb,
        menu_trail=outline.trail,
        up=turns.up,
        preceding=turns.preceding,
        following=turns.following,
        canonical=_canonical(document),
        next_url=pager.next_url,
        frames=_pages_in(document, _shown_frames(view)),
        refresh=_refresh(document),
        words={} if role is Role.DETAIL else count_words(lines),
        fingerprint=fingerprint(view, role, title, lines),
    )
    _add_unanchored_links(navigation, view)
    return navigation


def _logo_leads_here(page: Surroundings) -> bool:
    """Its "Home" link leads to it, or its logo does: the first link that is in no list."""
    if any(_leads_here(one, page) and says_home(one) for one in page.anchors):
        return True
    links = (one for one in page.anchors if not one.has_fragment and not opens_account(one.url))
    logo = next((one for one in links if one.element.closest("li") is None), None)
    if logo is None or not _leads_here(logo, page):
        return False
    return logo.region is Region.HEADER or "logo" in names_of(logo.element)


def _leads_here(anchor: Anchor, page: Surroundings) -> bool:
    """A plain file is the same with any query, and a saved site keeps the queries in its links."""
    if is_static(page.url) and page.here.path:
        return anchor.address[:2] == page.here[:2]
    return anchor.address == page.here


def _add_unanchored_links(navigation: Navigation, view: View) -> None:
    """Frames, a refresh, a button or a `<link>` lead to pages as anchors do."""
    links = {link.url: link for link in navigation.links}
    if (url := navigation.following) and url not in links:
        links[url] = Link(url, "", LinkKind.SIBLING, Signal.NEIGHBOUR)
    if (url := navigation.next_url) and (url not in links or links[url].kind is LinkKind.SIBLING):
        links[url] = Link(url, "", LinkKind.NEXT, Signal.NEXT_PAGE)
    # A menu that a script writes may wait in a frame for readers without scripts.
    menus = [one for one in view.layout.document.all("iframe") if one.closest("nav")]
    for url in _pages_in(view.layout.document, menus):
        links.setdefault(url, Link(url, "", LinkKind.MENU, Signal.MENU_FRAME))
    for url in navigation.frames:
        links[url] = Link(url, "", LinkKind.DOWN, Signal.FRAME)
    if url := navigation.refresh:
        links[url] = Link(url, "", LinkKind.DOWN, Signal.REFRESH)
    navigation.links = list(links.values())


def _canonical(document: Document) -> str | None:
    for link in document.all("link"):
        if link.attrs.get("rel", "").lower() == "canonical" and link.attrs.get("href"):
            return target_of(document, link.attrs["href"])
    return None


def _shown_frames(view: View) -> list[Element]:
    """The frames that show as parts of this page."""
    document = view.layout.document
    inline = (one for one in document.all("iframe") if view.regions.is_content(one))
    return [*document.all("frame"), *(one for one in inline if not view.layout.style(one).hidden)]


def _pages_in(document: Document, frames: list[Element]) -> list[str]:
    """The site's other pages that the frames hold."""
    here = address(document.url or "")
    urls = (target_of(document, one.attrs.get("src") or None) for one in frames)
    return [
        url
        for url in dict.fromkeys(urls)
        if url and address(url) != here and address(url).host == here.host and not is_file(url)
    ]


def _refresh(document: Document) -> str | None:
    for meta in document.all("meta"):
        if meta.attrs.get("http-equiv", "").lower() != "refresh" or meta.closest("noscript"):
            continue
        found = REFRESH.match(meta.attrs.get("content", ""))
        url = (
            target_of(document, found[2])
            if found and int(found[1]) <= MAX_REFRESH_SECONDS
            else None
        )
        return url if url != document.url else None
    return None
