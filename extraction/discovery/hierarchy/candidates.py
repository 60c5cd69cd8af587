"""Gathering, for each page, the few pages that could be its parent."""

from collections.abc import Callable

from extraction.discovery.hierarchy.evidence import CONTINUED, LISTED, NO_SIGN, Sign, weight_of
from extraction.discovery.hierarchy.nesting import Nesting
from extraction.discovery.hierarchy.offers import menu_sign, offers_of
from extraction.discovery.hierarchy.site import Member, SiteGraph
from extraction.discovery.model import Role
from extraction.discovery.numbering import Number, number_of
from extraction.discovery.territory import Standing

MAX_CANDIDATES = 5
TRAILS = Sign.BREADCRUMB | Sign.MENU_TRAIL
# These make a page a member, whatever it says of itself.
BINDING = CONTINUED | Sign.OFFER | Sign.FRAME
# These do so too, unless the page is a chapter of something else.
CLAIMING = Sign.ENTRY | Sign.SUB_PAGE | Sign.NAMESAKE


class Candidates:
    """Fills `Member.candidates`, with the same result in whatever order the pages come."""

    def __init__(self, site: SiteGraph) -> None:
        self._site = site
        self._nesting = Nesting(site)
        named = (sign for member in site.ranked for _, sign in member.named)
        self._has_deep_breadcrumbs = Sign.BREADCRUMB in named
        # Where the start's sections show it in their trails, a page that shows none is not one.
        self._start_is_named = any(
            sign in TRAILS | Sign.TOP_BREADCRUMB and site.member_at(url) is site.start
            for member in site.ranked
            for url, sign in member.named
        )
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
                for target, signs in offers_of(self._site, source, page, self._nesting).items():
                    if is_wanted(source, target):
                        self._offer(source, target, signs)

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

    def _offer(self, source: Member, target: Member, signs: Sign) -> None:
        if Sign.CONTENTS in signs:
            target.listers += 1
        if Sign.NEXT_PAGE in signs:
            self._previous[target] = min(source, self._previous.get(target, source), key=_rank)
        candidates = target.candidates
        candidates[source] = signs
        if len(candidates) > MAX_CANDIDATES:
            del candidates[min(candidates, key=lambda one: (weight_of(candidates[one]), -one.rank))]

    def _discount_template(self, member: Member) -> None:
        """What many pages list, or several things call their sub-page, belongs to none of them."""
        candidates = member.candidates
        owners = {one.title for one, signs in candidates.items() if Sign.SUB_PAGE in signs}
        is_entry = any(Sign.OFFER in signs for signs in candidates.values())
        for one, signs in candidates.items():
            if (
                Sign.SUB_PAGE in signs
                and Sign.DIRECTORY not in signs
                and (is_entry or not _are_one_thing(owners))
            ):
                candidates[one] = Sign.BESIDE
            elif Sign.CONTENTS in signs and member.listers > self._site.most:
                candidates[one] = signs & ~Sign.CONTENTS | menu_sign(self._site, one, member)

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
        found.append((site.heads.get(member), Sign.DIRECTORY))
        if member.role is not Role.DETAIL:
            found.append((numbered.get(number_of(member.title)[:-1]), Sign.NUMBERING))
        found.append((self._nesting.parent_of(member), Sign.OUTLINE))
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


def _rank(member: Member) -> int:
    return member.rank


def _are_one_thing(titles: set[str]) -> bool:
    """Two tabs of one thing are called "Kettle" and "Kettle: reviews"."""
    shortest = min(titles, key=len)
    return len(titles) <= 2 and all(shortest in title for title in titles)


def _is_just_above(upper: Member, lower: Member) -> bool:
    """Whether the lower page is a section whose items the upper one shows as well."""
    down = lower.candidates.get(upper, NO_SIGN)
    if lower.role is not Role.CATALOGUE:
        return Sign.UNFOLDED in down
    return bool(down) and not down & CONTINUED and not upper.candidates.get(lower, NO_SIGN) & LISTED
