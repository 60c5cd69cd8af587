"""Finding out which entries and pages speak of one thing. Only their addresses are kept."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.discovery.series import paging
from extraction.html.urls import Address, address
from extraction.records import Record
from extraction.sdom.candidate import key_of
from extraction.sdom.names import words_of
from extraction.site.likeness import is_other_offer, is_same_thing, likeness
from extraction.site.pages import Site

# Beyond so many different things of one name and price, no more of them are compared.
NAMESAKES_COMPARED = 20
MARKS_OF_AN_OFFER = frozenset({"image", "availability"})


class Mention(NamedTuple):
    """An entry, by the page that lists it and its place among that page's entries."""

    page: str
    place: int


@dataclass(slots=True, eq=False)
class Thing:
    likeness: int
    # Its own pages, the best first. There are several when a site has copies that differ a little.
    pages: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    # Where its entries lead, when that could not be read.
    unread: list[str] = field(default_factory=list)


def find_things(site: Site) -> list[Thing]:
    """Each thing once, those that are listed first, in an order that the pages alone decide."""
    details: dict[str, int] = {}
    listings = []
    for url in site.placements:
        if detail := site.detail(url):
            details[url] = likeness(site, detail)
        elif site.entries(url):
            listings.append(url)
    things = _listed_things(site, listings, details)
    listed = {page for thing in things for page in thing.pages}
    # A sub-page's address is longer than its page's, which is thus joined first and claims it.
    unlisted = sorted((url for url in details if url not in listed), key=len)
    unlisted = _meet_rows(site, things, unlisted)
    return _less_twins(site, things + [Thing(details[url], [url]) for url in unlisted])


def _meet_rows(site: Site, things: list[Thing], unlisted: list[str]) -> list[str]:
    """Give rows with no link their pages, from those beneath their listings. The rest remain."""
    beneath: dict[str | None, list[str]] = defaultdict(list)
    for url in unlisted:
        beneath[site.placements[url].parent].append(url)
    rows: dict[str, list[Thing]] = defaultdict(list)
    for thing in things:
        if not (thing.pages or thing.unread):
            rows[thing.mentions[0].page].append(thing)
    met = set()
    for listing in rows.keys() & beneath.keys():
        pages = _by_own_price(site, [Thing(0, [url]) for url in beneath[listing]])
        for price, row in _by_own_price(site, rows[listing]).items():
            if price in pages and _words(site, row) & _words(site, pages[price]):
                row.pages = pages[price].pages
                met.update(row.pages)
    return [url for url in unlisted if url not in met]


def _by_own_price(site: Site, things: list[Thing]) -> dict[str, Thing]:
    """Those whose price none of the others has."""
    by_price = defaultdict(list)
    for thing in things:
        if price := face_of(site, thing).fields.get("price"):
            by_price[key_of(price)].append(thing)
    return {price: thing for price, [thing, *others] in by_price.items() if not others}


def _words(site: Site, thing: Thing) -> frozenset[str]:
    return words_of(site.name_of(face_of(site, thing)))


def _listed_things(site: Site, listings: list[str], details: dict[str, int]) -> list[Thing]:
    things: list[Thing] = []
    by_address: dict[str, Thing] = {}
    # By page and name, the things whose links lead to a page that is not plainly about one thing.
    claimants: dict[str, dict[str, Thing]] = defaultdict(dict)
    for mention, entry, link in (one for url in listings for one in _mentions(site, url)):
        page = site.resolve(link) if link else None
        if page and page not in site.placements and (detail := site.detail(page)):
            details[page] = likeness(site, detail)
        if page and page in details:
            thing = by_address.setdefault(page, Thing(details[page], [page]))
        else:
            thing = Thing(likeness(site, entry), unread=[link] if link else [])
            if page and link not in by_address:
                thing = claimants[page].setdefault(site.name_of(entry), thing)
            thing = by_address.setdefault(link, thing) if link else thing
        if not thing.mentions:
            things.append(thing)
        thing.mentions.append(mention)
    for page, rivals in claimants.items():
        _settle_claim(site, page, list(rivals.values()))
    return things


def _settle_claim(site: Site, page: str, rivals: list[Thing]) -> None:
    """Shops send the links of things that are gone to the home page, or back to their listing."""
    thing, place = rivals[0], site.placements.get(page)
    is_above = page in (each.page for each in thing.mentions) or (place and place.parent is None)
    if len(rivals) == 1 and not is_above:
        thing.pages, thing.unread = [page], []


def _mentions(site: Site, url: str) -> list[tuple[Mention, Record, str | None]]:
    """A page's entries, each with the link to its own page if it has one."""
    entries = site.entries(url)
    # With no terms there is nothing to join: each row is a record, wherever it links to.
    links = [entry.url if entry.url != url and site.schema.terms else None for entry in entries]
    sharing: dict[str, list[Record]] = defaultdict(list)
    for entry, link in zip(entries, links, strict=True):
        if link:
            sharing[link].append(entry)
    shared = {link for link, group in sharing.items() if _are_several(site, group)}
    return [
        (Mention(url, place), entry, link if _owns(site, entry, link, shared) else None)
        for place, (entry, link) in enumerate(zip(entries, links, strict=True))
    ]


def _are_several(site: Site, entries: list[Record]) -> bool:
    return any(is_other_offer(site, entries[0], entry) for entry in entries[1:])


def _owns(site: Site, entry: Record, link: str | None, shared: set[str]) -> bool:
    """A page that different things link to, such as their maker's, is only its namesakes'."""
    if link not in shared:
        return True
    page = site.resolve(link)
    detail = site.detail(page) if page else None
    return detail is not None and site.name_of(detail) == site.name_of(entry)


def _less_twins(site: Site, things: list[Thing]) -> list[Thing]:
    """Merge the things that no address unites, but that a reader could not tell apart."""
    counts = Counter(thing.likeness for thing in things)
    kept: dict[int, list[Thing]] = defaultdict(list)
    merged: set[Thing] = set()
    suspects = (thing for thing in things if counts[thing.likeness] > 1)
    for thing in sorted(suspects, key=_fullest_first):
        namesakes = kept[thing.likeness]
        twins = (one for one in namesakes[:NAMESAKES_COMPARED] if _are_twins(site, one, thing))
        if twin := next(twins, None):
            twin.pages += thing.pages
            twin.mentions += thing.mentions
            twin.unread += thing.unread
            merged.add(thing)
        else:
            namesakes.append(thing)
    return [thing for thing in things if thing not in merged]


def _fullest_first(thing: Thing) -> tuple[bool, bool, int]:
    return (not thing.pages, not thing.mentions, len(thing.pages[0]) if thing.pages else 0)


def _are_twins(site: Site, one: Thing, other: Thing) -> bool:
    """Two entries of one page are two things, however alike."""
    if not {each.page for each in one.mentions}.isdisjoint(each.page for each in other.mentions):
        return False
    if not site.schema.terms and _source(site, one) != _source(site, other):
        return False
    have_details = all(each.pages and site.detail(each.pages[0]) for each in (one, other))
    have_pages = have_details or all(each.unread and not each.pages for each in (one, other))
    faces = face_of(site, one), face_of(site, other)
    if site.schema.base == "product":
        if _leads_to(one, other) or _leads_to(other, one):
            return site.name_of(faces[0]) == site.name_of(faces[1])
        # A page of reviews repeats a listed product's name and price, but does not offer it.
        if one.mentions and not other.mentions and MARKS_OF_AN_OFFER.isdisjoint(faces[1].fields):
            have_pages = False
    return is_same_thing(site, *faces, have_pages)


def _leads_to(card: Thing, row: Thing) -> bool:
    """A thing with no page of its own is linked by the listing that has it."""
    is_listed_there = any(one.page in card.pages for one in row.mentions)
    return is_listed_there and not (row.pages or row.unread)


def _source(site: Site, thing: Thing) -> Address:
    """A bare row such as "Colour, Red" is about its link, or else about the page that shows it."""
    return paging(address(face_of(site, thing).url or "")).series


def face_of(site: Site, thing: Thing) -> Record:
    """The thing as its own page shows it, or else as its first entry does."""
    if thing.pages and (detail := site.detail(thing.pages[0])):
        return detail
    page, place = thing.mentions[0]
    return site.entries(page)[place]
