"""Reading what a page says of its place in the site."""

import re

from extraction.blocks.model import View
from extraction.discovery.addresses import address, is_file
from extraction.discovery.anchors import read_anchors, target_of
from extraction.discovery.breadcrumb import read_breadcrumb
from extraction.discovery.links import class_links
from extraction.discovery.model import Link, LinkKind, Navigation, Role, Signal
from extraction.discovery.outline import read_outline
from extraction.discovery.pagers import read_pager
from extraction.discovery.roles import find_title, role_of
from extraction.discovery.surroundings import Surroundings
from extraction.discovery.turns import read_turns, says_home
from extraction.discovery.words import count_words, fingerprint, own_lines
from extraction.html.document import Document

REFRESH = re.compile(r"\s*(\d{1,6})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
# A page that stays longer than this is there to be read.
MAX_REFRESH_SECONDS = 10


def read_navigation(view: View) -> Navigation:
    layout, document = view.layout, view.layout.document
    url = document.url or ""
    here = address(url)
    title, heading = find_title(view)
    anchors = read_anchors(view)
    breadcrumb = read_breadcrumb(view, title)
    outline = read_outline(layout, anchors, here, title)
    turns = read_turns(layout, anchors)
    role = role_of(view, turns)
    pager = read_pager(view, anchors, turns)
    page = Surroundings(view, url, role, heading, anchors, breadcrumb, outline, pager, turns)
    lines = own_lines(view, breadcrumb)
    titled = heading or document.first("title")
    navigation = Navigation(
        title=title,
        title_xpath=titled.xpath if titled else "",
        role=role,
        is_home=any(one.address == here and says_home(one) for one in anchors),
        links=class_links(page),
        breadcrumb=breadcrumb,
        menu_trail=outline.trail,
        up=turns.up,
        preceding=turns.preceding,
        following=turns.following,
        canonical=_canonical(document),
        next_url=pager.next_url,
        frames=_frames(view),
        refresh=_refresh(document),
        words={} if role is Role.DETAIL else count_words(lines),
        fingerprint=fingerprint(view, role, title, lines),
    )
    _add_unanchored_links(navigation)
    return navigation


def _add_unanchored_links(navigation: Navigation) -> None:
    """Frames, a refresh, a button or a `<link>` lead to pages as anchors do."""
    links = {link.url: link for link in navigation.links}
    if (url := navigation.following) and url not in links:
        links[url] = Link(url, "", LinkKind.SIBLING, Signal.NEIGHBOUR)
    if (url := navigation.next_url) and (url not in links or links[url].kind is LinkKind.SIBLING):
        links[url] = Link(url, "", LinkKind.NEXT, Signal.NEXT_PAGE)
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


def _frames(view: View) -> list[str]:
    """The site's own pages that show as parts of this one."""
    document = view.layout.document
    here = address(document.url or "")
    shown = [
        frame
        for frame in document.all("iframe")
        if view.regions.is_content(frame) and not view.layout.style(frame).hidden
    ]
    urls = (
        target_of(document, one.attrs.get("src") or None)
        for one in (*document.all("frame"), *shown)
    )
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
