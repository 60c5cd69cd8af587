"""Gathering, for each page, the few pages that could be its parent."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from extraction.discovery.addresses import address, directory
from extraction.discovery.anchors import label_of, resembles
from extraction.discovery.evidence import NO_SIGN, Sign, weight_of
from extraction.discovery.model import Link, LinkKind, Navigation, Role, Signal
from extraction.discovery.numbering import Number, number_of
from extraction.discovery.refinements import cuts_across
from extraction.discovery.series import paging
from extraction.discovery.site import Member, Site
from extraction.discovery.territory import Standing
from extraction.discovery.words import DIGITS, SPACED_WORD
from extraction.vocabulary import phrases

MAX_CANDIDATES = 5
# What this share of the pages list is their template; a page that lists it is a site map.
MOST = 0.5
MIN_PAGES_FOR_MOST = 8
IN_READING_ORDER = 0.8
LISTED = Sign.CONTENTS | Sign.OFFER
IN_A_LIST = LISTED | Sign.LOOSE_LIST
PARTS = Sign.SUB_PAGE | Sign.FRAME
OWN_KINDS = (LinkKind.DOWN, LinkKind.RELATED, LinkKind.SIBLING)
TRAILS = Sign.BREADCRUMB | Sign.MENU_TRAIL
CONTINUED = Sign.NEXT_PAGE | Sign.PAGE_NUMBER
# These make a page a member, whatever it says of itself.
BINDING = CONTINUED | Sign.OFFER | Sign.FRAME
# These do so too, unless the page is a chapter of something else.
CLAIMING = Sign.ENTRY | Sign.SUB_PAGE | Sign.NAMESAKE
BY_SIGNAL = {
    Signal.REFRESH: Sign.FRAME,
    Signal.FRAME: Sign.FRAME,
    Signal.NEXT_PAGE: Sign.NEXT_PAGE,
    Signal.PAGE_NUMBER: Sign.PAGE_NUMBER,
    Signal.ENTRY: Sign.CONTENTS,
    Signal.SUB_PAGE: Sign.SUB_PAGE,
    Signal.SUBMENU: Sign.CONTENTS,
    Signal.CONTENTS: Sign.CONTENTS,
    Signal.BENEATH: Sign.MENTION,
    Signal.MENTION: Sign.MENTION,
    Signal.MENU: Sign.MENU,
    Signal.VARIATION: Sign.MENU,
    Signal.FILTER: Sign.MENU,
}


class Candidates:
    """Fills `Member.candidates`, with the same result in whatever order the pages come."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._heads = site.directory_heads()
        self._most = max(MIN_PAGES_FOR_MOST, MOST * len(site.members))
        named = (sign for member in site.ranked for _, sign in member.named)
        self._has_deep_breadcrumbs = Sign.BREADCRUMB in named
        # Where the start's sections show it in their trails, a page that shows none is not one.
        self._start_is_named = any(
            sign in TRAILS | Sign.TOP_BREADCRUMB and site.member_at(url) is site.start
            for member in site.ranked
            for url, sign in member.named
        )
        # For each page, the best-placed source that nests it, and beneath what.
        self._nested: dict[Member, tuple[int, int]] = {}
        # For each page of a listing, the one before it.
        self._previous: dict[Member, Member] = {}

    def gather(self) -> None:
        self.offer_links(lambda source, target: True)
        numbered = self._by_number()
        for member in self._site.ranked:
            self._discount_template(member)
            self._add_unlinked(member, numbered)
        first_pages = self._first_pages()
        grandparents = [(member, self._grandparents(member)) for member in self._site.ranked]
        for member, found in grandparents:
            for parent in found:
                member.candidates[parent] |= Sign.GRANDPARENT
            self._credit_later_pages(member, first_pages)
            self.drop_strangers(member)

    def offer_links(self, is_wanted: Callable[[Member, Member], bool]) -> None:
        """Read every page's followed links as offers of parenthood."""
        for url, page in self._site.pages():
            if source := self._site.members.get(url):
                for target, signs in self._offers_of(source, page).items():
                    if is_wanted(source, target):
                        self._offer(source, target, signs)

    def _offers_of(self, source: Member, page: Navigation) -> dict[Member, Sign]:
        site = self._site
        if source.role is Role.DETAIL:
            # Most pages are products, and their menus say nothing that the categories' do not.
            page = replace(page, links=[link for link in page.links if link.kind in OWN_KINDS])
        offers: dict[Member, Sign] = {}
        contents: list[tuple[Link, Member]] = []
        listing = self._worth_of_lists(source, page)
        for choice in site.scope.choose(source.url, page):
            target = site.member_at(choice.link.url) if choice.follow else None
            if target is None or target is source or target is site.start:
                continue
            self._note_nesting(source, choice.link, target)
            # An untitled page may be a menu in a frame.
            if choice.link.reason == Signal.CONTENTS or not source.title:
                contents.append((choice.link, target))
            if choice.reason == Signal.NEIGHBOUR:
                signs = Sign.BESIDE
            else:
                signs = self._signs(source, page, choice.link, target, listing)
            offers[target] = max(signs, offers.get(target, signs), key=weight_of)
        self._note_book_contents(source, contents)
        listed = [target for target, signs in offers.items() if signs & IN_A_LIST]
        for chapter, section in pairwise(listed):
            if chapter.first_listed == section.url:
                offers[chapter] |= Sign.UNFOLDED
        return offers

    def drop_strangers(self, member: Member) -> None:
        """A page that places itself elsewhere is kept only by a link that binds it."""
        if member.standing is Standing.INSIDE:
            return
        if member.standing is Standing.UNSURE:
            kept = BINDING | Sign.UP_LINK if member.has_up else ~Sign.BESIDE
            if self._start_is_named and not member.has_up and not member.role.sells:
                kept = BINDING | CLAIMING | TRAILS
        elif member.role is Role.CATALOGUE or self._site.scope.territory.is_above(member.url):
            kept = NO_SIGN
        else:
            kept = BINDING if member.is_chapter else BINDING | CLAIMING
        member.candidates = {one: signs for one, signs in member.candidates.items() if signs & kept}

    def _worth_of_lists(self, source: Member, page: Navigation) -> Sign:
        """A list that has the previous page is one of neighbours, and one of everything is a map.
        Where chapters begin with their first section, one that lacks the next page only refers."""
        if source is self._site.start:
            return Sign.CONTENTS
        listed = {link.url for link in page.links if link.kind is LinkKind.DOWN}
        is_map = len(listed) > self._most and page.role is not Role.CATALOGUE and not page.up
        if is_map or page.preceding in listed:
            return Sign.LOOSE_LIST
        if page.following in listed:
            return Sign.CONTENTS | Sign.READS_ON
        only_refers = page.following and self._site.scope.territory.reads_depth_first
        return Sign.LOOSE_LIST if only_refers and not page.role.sells else Sign.CONTENTS

    def _signs(
        self, source: Member, page: Navigation, link: Link, target: Member, listing: Sign
    ) -> Sign:
        signs = BY_SIGNAL.get(link.reason, Sign.BESIDE)
        if source.role is Role.DETAIL and signs not in PARTS:
            return Sign.BESIDE
        if signs in CONTINUED and not _continues(source, target):
            signs = Sign.BESIDE
        elif link.reason == Signal.ENTRY and source.role is Role.CATALOGUE:
            signs = Sign.OFFER
        elif signs is Sign.CONTENTS:
            is_named = (
                source is self._site.start or Sign.READS_ON in listing or _names(link, target)
            )
            is_loose = link.reason != Signal.SUBMENU and (link.under or not is_named)
            signs = Sign.LOOSE_LIST if is_loose else listing
            signs |= Sign.ENTRY if link.reason == Signal.ENTRY else NO_SIGN
        elif link.reason in (Signal.MENU, Signal.VARIATION):
            signs = Sign.MENU if link.under else self._menu_sign(source, target)
        if signs is Sign.BESIDE or signs is Sign.MENU:
            return signs
        if link.url == page.following:
            signs |= Sign.FIRST_CHILD
        if target.title and label_of(link.text) == label_of(target.title):
            signs |= Sign.TITLE
        return signs

    def _menu_sign(self, source: Member, target: Member) -> Sign:
        """The start page's menu has its children, and shortcuts into their directories."""
        is_main = source is self._site.start and self._heads.get(target, source) is source
        return Sign.MAIN_MENU if is_main else Sign.MENU

    def _note_nesting(self, source: Member, link: Link, target: Member) -> None:
        """Menus and an ancestor's contents show the site's tree; other lists need not."""
        is_tree = link.reason in (Signal.MENU, Signal.SUBMENU) or (
            link.kind is LinkKind.DOWN and source in (self._site.start, self._heads.get(target))
        )
        if is_tree and link.under:
            self._nest(source, self._site.member_at(link.under), target)

    def _nest(self, source: Member, parent: Member | None, target: Member) -> None:
        if parent and parent is not target and parent.role is not Role.DETAIL:
            claim = source.rank, parent.rank
            self._nested[target] = min(claim, self._nested.get(target, claim))

    def _note_book_contents(self, source: Member, items: list[tuple[Link, Member]]) -> None:
        """A nested list that keeps a book's reading order is its table of contents."""
        site = self._site
        if not any(link.under for link, _ in items):
            return
        in_order = [later.is_read_after(one) for (_, one), (_, later) in pairwise(items)]
        if sum(in_order) <= IN_READING_ORDER * len(in_order):
            return
        # The contents may have a page of their own, which is no chapter's parent.
        stands_apart = len(items) > self._most and (source.reading is None or _is_contents(source))
        for link, target in items:
            if link.under:
                self._nest(source, site.member_at(link.under), target)
            elif stands_apart:
                self._nest(source, site.start, target)

    def _offer(self, source: Member, target: Member, signs: Sign) -> None:
        if Sign.CONTENTS in signs:
            target.listers += 1
        if Sign.NEXT_PAGE in signs:
            self._previous[target] = min(source, self._previous.get(target, source), key=_rank)
        if Sign.BESIDE not in signs:
            signs |= self._agreeing(source, target)
        candidates = target.candidates
        candidates[source] = signs
        if len(candidates) > MAX_CANDIDATES:
            del candidates[min(candidates, key=lambda one: (weight_of(candidates[one]), -one.rank))]

    def _agreeing(self, source: Member, target: Member) -> Sign:
        """The signs that the two pages give by their addresses, titles and links."""
        number, own = number_of(target.title)[:-1], directory(target.url)
        holds = {
            Sign.DIRECTORY: self._heads.get(target) is source,
            Sign.NAMESAKE: address(target.url).elaborates(address(source.url)),
            Sign.NUMBERING: bool(number) and number == number_of(source.title),
            Sign.LATER: source.is_read_after(target) and source is not self._site.start,
            Sign.CROSS_LISTING: source.role is Role.CATALOGUE and cuts_across(source.url),
            Sign.RETURN_LINK: target.links_to(source),
            Sign.SAME_DIRECTORY: directory(source.url) == own != directory(self._site.start.url),
        }
        return Sign(sum(sign for sign, is_so in holds.items() if is_so))

    def _discount_template(self, member: Member) -> None:
        """What many pages list, or several things call their sub-page, belongs to none of them."""
        candidates = member.candidates
        owners = {one.title for one, signs in candidates.items() if Sign.SUB_PAGE in signs}
        is_entry = any(Sign.OFFER in signs for signs in candidates.values())
        for one, signs in candidates.items():
            if (
                Sign.SUB_PAGE in signs
                and Sign.DIRECTORY not in signs
                and (is_entry or len(owners) > 2 or (len(owners) > 1 and not _share_a_name(owners)))
            ):
                candidates[one] = Sign.BESIDE
            elif Sign.CONTENTS in signs and member.listers > self._most:
                candidates[one] = signs & ~Sign.CONTENTS | self._menu_sign(one, member)

    def _by_number(self) -> dict[Number, Member | None]:
        """The page of each number; None where several share it."""
        found: dict[Number, Member | None] = {}
        for member in self._site.ranked:
            if member.role is not Role.DETAIL and (number := number_of(member.title)):
                found[number] = None if number in found else member
        return found

    def _add_unlinked(self, member: Member, numbered: dict[Number, Member | None]) -> None:
        """Add the signs that need no link from the parent."""
        site = self._site
        found = [(site.member_at(url), sign) for url, sign in member.named]
        found.append((self._heads.get(member), Sign.DIRECTORY))
        if member.role is not Role.DETAIL:
            found.append((numbered.get(number_of(member.title)[:-1]), Sign.NUMBERING))
        if member in self._nested:
            found.append((site.ranked[self._nested[member][1]], Sign.OUTLINE))
        for parent, sign in found:
            if sign is Sign.TOP_BREADCRUMB and not self._has_deep_breadcrumbs:
                sign = Sign.SHORT_BREADCRUMB
            if parent and parent is not member:
                member.candidates[parent] = (
                    member.candidates.get(parent, NO_SIGN) & ~Sign.BESIDE | sign
                )
        member.named = ()

    def _grandparents(self, member: Member) -> list[Member]:
        listers = [one for one, signs in member.candidates.items() if signs & LISTED]
        return [
            upper for upper in listers if any(_is_just_above(upper, lower) for lower in listers)
        ]

    def _first_pages(self) -> dict[Member, Member]:
        firsts: dict[Member, Member] = {}
        for page in sorted(self._previous, key=_rank):
            chain = {page: None}
            while (
                page in self._previous and page not in firsts and self._previous[page] not in chain
            ):
                page = self._previous[page]
                chain[page] = None
            firsts.update(dict.fromkeys(chain, firsts.get(page, page)))
        return firsts

    def _credit_later_pages(self, member: Member, first_pages: dict[Member, Member]) -> None:
        """A breadcrumb names a listing's first page, and means whichever page has the entry."""
        candidates = member.candidates
        for one, signs in candidates.items():
            if Sign.OFFER in signs and (first := first_pages.get(one)) in candidates and first:
                candidates[one] = signs | candidates[first] & ~(Sign.BESIDE | Sign.GRANDPARENT)


def _names(link: Link, target: Member) -> bool:
    """Whether the link's text resembles the page's title, as that of a table of contents does."""
    label, title = label_of(link.text), label_of(target.title)
    if not label or not title or resembles(label, title):
        return True
    words = set(SPACED_WORD.findall(label))
    return 2 * len(words.intersection(SPACED_WORD.findall(title))) > len(words)


def _is_contents(member: Member) -> bool:
    return label_of(member.title) in phrases("navigation", "aid").all


def _rank(member: Member) -> int:
    return member.rank


def _continues(source: Member, target: Member) -> bool:
    """A book whose files are called `page1` and `page2` still changes its title between them."""
    if source.role is target.role is Role.CATALOGUE or source.title in target.title:
        return True
    if not paging(address(target.url)).is_marked:
        return False
    is_listing = source.role is not Role.TEXT and not source.has_up
    return is_listing or DIGITS.sub("", source.title) == DIGITS.sub("", target.title)


def _share_a_name(titles: set[str]) -> bool:
    """The tabs of one thing are called "Kettle" and "Kettle: reviews"."""
    shortest = min(titles, key=len)
    return all(shortest in title for title in titles)


def _is_just_above(upper: Member, lower: Member) -> bool:
    """Whether the lower page is a section whose items the upper one shows as well."""
    down = lower.candidates.get(upper, NO_SIGN)
    if lower.role is not Role.CATALOGUE:
        return Sign.UNFOLDED in down
    return bool(down) and not down & CONTINUED and not upper.candidates.get(lower, NO_SIGN) & LISTED
