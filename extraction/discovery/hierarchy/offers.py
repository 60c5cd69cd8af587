"""Reading a page's links as offers of parenthood, each with its signs."""

from dataclasses import replace
from itertools import pairwise

from extraction.discovery.addresses import directory
from extraction.discovery.anchors import label_of, resembles
from extraction.discovery.hierarchy.evidence import CONTINUED, LISTED, Sign, weight_of
from extraction.discovery.hierarchy.nesting import Nesting
from extraction.discovery.hierarchy.site import Member, SiteGraph
from extraction.discovery.model import Link, LinkKind, Navigation, Role, Signal
from extraction.discovery.numbering import are_peers, number_of
from extraction.discovery.refinements import cuts_across
from extraction.discovery.series import DIGITS, paging
from extraction.discovery.words import SPACED_WORD
from extraction.html.urls import address

IN_A_LIST = LISTED | Sign.LOOSE_LIST
PARTS = Sign.SUB_PAGE | Sign.FRAME
OWN_KINDS = (LinkKind.DOWN, LinkKind.RELATED, LinkKind.SIBLING)
BY_SIGNAL = {
    Signal.REFRESH: Sign.FRAME,
    Signal.FRAME: Sign.FRAME,
    Signal.NEXT_PAGE: Sign.NEXT_PAGE,
    Signal.PAGE_NUMBER: Sign.PAGE_NUMBER,
    Signal.GUESSED_PAGE: Sign.NEXT_PAGE,
    Signal.ENTRY: Sign.CONTENTS,
    Signal.SUB_PAGE: Sign.SUB_PAGE,
    Signal.SUBMENU: Sign.CONTENTS,
    Signal.CONTENTS: Sign.CONTENTS,
    Signal.BENEATH: Sign.MENTION,
    Signal.MENTION: Sign.MENTION,
    Signal.MENU: Sign.MENU,
    Signal.MENU_FRAME: Sign.MENU,
    Signal.VARIATION: Sign.MENU,
    Signal.FILTER: Sign.MENU,
}


def offers_of(
    site: SiteGraph, source: Member, page: Navigation, nesting: Nesting
) -> dict[Member, Sign]:
    """The pages that the source's followed links lead to. Its nested lists go to `nesting`."""
    if source.role is Role.DETAIL:
        # Most pages are products, and their menus say nothing that the categories' do not.
        page = replace(page, links=[link for link in page.links if link.kind in OWN_KINDS])
    offers: dict[Member, Sign] = {}
    followed: list[tuple[Link, Member]] = []
    listing = _worth_of_lists(site, source, page)
    for choice in site.scope.choose(source.url, page):
        target = site.member_at(choice.link.url) if choice.follow else None
        if target is None or target is source or target is site.start:
            continue
        followed.append((choice.link, target))
        if choice.reason == Signal.NEIGHBOUR:
            signs = Sign.BESIDE
        else:
            signs = _signs(site, source, choice.link, target, listing)
        offers[target] = max(signs, offers.get(target, signs), key=weight_of)
    nesting.note(source, followed)
    listed = [target for target, signs in offers.items() if signs & IN_A_LIST]
    for chapter, section in pairwise(listed):
        if chapter.first_listed == section.url and not are_peers(chapter.title, section.title):
            offers[chapter] |= Sign.UNFOLDED
    return {
        target: signs if Sign.BESIDE in signs else signs | _agreeing(site, source, target)
        for target, signs in offers.items()
    }


def menu_sign(site: SiteGraph, source: Member, target: Member) -> Sign:
    """The start page's menu has its children, and shortcuts into their directories."""
    is_main = source is site.start and site.heads.get(target, source) is source
    return Sign.MAIN_MENU if is_main else Sign.MENU


def _worth_of_lists(site: SiteGraph, source: Member, page: Navigation) -> Sign:
    """A list that has the previous page is one of neighbours, and one of everything is a map.
    Where chapters begin with their first section, one that lacks the next page only refers."""
    if source is site.start:
        return Sign.CONTENTS
    listed = {link.url for link in page.links if link.kind is LinkKind.DOWN}
    is_map = len(listed) > site.most and page.role is not Role.CATALOGUE and not page.up
    if is_map or page.preceding in listed:
        return Sign.LOOSE_LIST
    if page.following in listed:
        return Sign.CONTENTS | Sign.READS_ON
    only_refers = page.following and site.scope.territory.reads_depth_first
    return Sign.LOOSE_LIST if only_refers and not page.role.sells else Sign.CONTENTS


def _signs(site: SiteGraph, source: Member, link: Link, target: Member, listing: Sign) -> Sign:
    signs = BY_SIGNAL.get(link.reason, Sign.BESIDE)
    if source.role is Role.DETAIL and signs not in PARTS:
        return Sign.BESIDE
    if signs in CONTINUED and not _continues(source, target):
        return Sign.BESIDE
    if link.reason == Signal.ENTRY and source.role is Role.CATALOGUE:
        return Sign.OFFER
    if link.reason in (Signal.MENU, Signal.VARIATION):
        return Sign.MENU if link.under else menu_sign(site, source, target)
    if signs is not Sign.CONTENTS:
        return signs
    is_named = source is site.start or Sign.READS_ON in listing or _names(link, target)
    is_loose = link.reason != Signal.SUBMENU and (link.under or not is_named)
    signs = Sign.LOOSE_LIST if is_loose else listing
    return signs | Sign.ENTRY if link.reason == Signal.ENTRY else signs


def _agreeing(site: SiteGraph, source: Member, target: Member) -> Sign:
    """The signs that the two pages give by their addresses, titles and order."""
    number, own = number_of(target.title)[:-1], directory(target.url)
    holds = {
        Sign.DIRECTORY: site.heads.get(target) is source,
        Sign.NAMESAKE: address(target.url).elaborates(address(source.url)),
        Sign.NUMBERING: bool(number) and number == number_of(source.title),
        Sign.LATER: source.is_read_after(target) and source is not site.start,
        Sign.PEER: not source.role.sells and are_peers(source.title, target.title),
        Sign.CROSS_LISTING: source.role is Role.CATALOGUE and cuts_across(source.url),
        Sign.SAME_DIRECTORY: directory(source.url) == own != directory(site.start.url),
    }
    return Sign(sum(sign for sign, is_so in holds.items() if is_so))


def _names(link: Link, target: Member) -> bool:
    """Whether the link's text resembles the page's title, as that of a table of contents does."""
    label, title = label_of(link.text), label_of(target.title)
    if not label or not title or resembles(label, title):
        return True
    words = set(SPACED_WORD.findall(label))
    return 2 * len(words.intersection(SPACED_WORD.findall(title))) > len(words)


def _continues(source: Member, target: Member) -> bool:
    """A book whose files are called `page1` and `page2` still changes its title between them."""
    if source.role is target.role is Role.CATALOGUE or source.title in target.title:
        return True
    if not paging(address(target.url)).is_marked:
        return False
    is_listing = source.role is not Role.TEXT and not source.has_up
    return is_listing or DIGITS.sub("", source.title) == DIGITS.sub("", target.title)
