"""Making each thing's subtree, from its entries, its own page and that page's sub-pages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from extraction.html.urls import address
from extraction.records import Record
from extraction.sdom.ranking import rank
from extraction.sdom.reading import ENTRY, Draft
from extraction.site.categories import shelves_of
from extraction.site.pages import Site
from extraction.site.subpages import Beneath, SubPages
from extraction.site.subtree import Part, Subtree
from extraction.site.templates import template_name
from extraction.site.things import Mention, Thing, face_of, find_things
from extraction.site.tiles import Tiles
from extraction.vocabulary import fold

# A thing that is on every page would otherwise be joined with thousands of entries.
ENTRIES_JOINED = 5
# An entry that lacks the price or the page that the site's others have may be misread.
UNUSUAL, PAGED_SHARE = 0.75, 0.9


class Joiner:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.things = find_things(site)
        self._sub_pages = SubPages(site, self.things)
        self._tiles = Tiles(site, self.things)
        self._with_pages = sum(bool(thing.pages) for thing in self.things)

    def subtrees(self, things: list[Thing], claimed: set[str]) -> Iterator[Subtree]:
        """`claimed` has, and gets, the pages that are parts of earlier things."""
        site = self._site
        for thing in things:
            if thing in self._tiles if thing.mentions else claimed.intersection(thing.pages):
                continue
            thing = _less_stray_page(site, thing)
            beneath = Beneath()
            if thing.pages and site.links_down(thing.pages[0]):
                beneath = self._sub_pages.beneath(thing.pages[0], face_of(site, thing))
            parts = list(_parts(site, thing, beneath))
            if any(None in draft.denied for part, draft in parts if part is Part.PAGE):
                continue
            subtree = Subtree(
                parts, _sureness(site, thing), _frame(site, thing, beneath, parts[0][1])
            )
            if self._lacks_its_page(thing, subtree.face):
                subtree.sureness *= UNUSUAL
            brand = subtree.face.best("brand")
            subtree.shelves = shelves_of(
                site, thing, subtree.frame.path, brand.key if brand else ""
            )
            for link, page in _variant_pages(site, subtree):
                if detail := site.detail(page):
                    subtree.variant_pages[link] = detail
                    subtree.frame.pages.append(page)
                    claimed.add(page)
            if site.schema.base == "product" and thing.pages:
                subtree.cards = [site.entries(page)[place] for page, place in _own_cards(thing)]
            claimed.update(beneath.pages)
            yield subtree

    def _lacks_its_page(self, thing: Thing, face: Draft) -> bool:
        """A pictured card that leads nowhere, in a shop whose other cards lead to their pages."""
        is_card = face.scope == ENTRY and face.best("image") is not None
        are_paged = self._with_pages >= PAGED_SHARE * len(self.things)
        return is_card and are_paged and not (thing.pages or thing.unread)


def _less_stray_page(site: Site, thing: Thing) -> Thing:
    """A product's link may be answered with a listing, or be sent to some other page."""
    if not (thing.mentions and thing.pages and site.schema.base == "product"):
        return thing
    page, (listing, place) = thing.pages[0], thing.mentions[0]
    if site.is_detail(page):
        return thing
    entry = site.entries(listing)[place]
    if not entry.url or site.name_of(entry) in fold(site.load(page).title):
        return thing
    is_stray = bool(site.entries(page)) or address(page) != address(entry.url)
    return replace(thing, pages=[], unread=[entry.url]) if is_stray else thing


def _parts(site: Site, thing: Thing, beneath: Beneath) -> Iterator[tuple[Part, Draft]]:
    entries = [site.reading(page).drafts[place] for page, place in thing.mentions[:ENTRIES_JOINED]]
    lesser = []
    for page in dict.fromkeys((*thing.pages, *beneath.frames, *beneath.pages)):
        reading = site.reading(page)
        if reading.subject is None:
            continue
        is_own = page in thing.pages or page in beneath.frames
        if is_own and ((reading.kind and not reading.listed) or None in reading.subject.denied):
            yield Part.PAGE, reading.subject
        elif not (is_own and reading.listed and site.schema.base == "product"):
            lesser.append(reading.subject)
    yield from ((Part.OFFER, entry) for entry in entries)
    yield from ((Part.SUB_PAGE, draft) for draft in lesser)
    yield from ((Part.ENTRY, entry) for entry in entries)


def _sureness(site: Site, thing: Thing) -> float:
    """Its page and its listing are two witnesses that there is such a thing."""
    pages = [page for page in thing.pages[:1] if site.is_detail(page)]
    doubt = 1.0
    for page in (*pages, *(mention.page for mention in thing.mentions[:1])):
        doubt *= 1 - rank(site.reading(page).kinds).confidence
    entries = [site.entries(page)[place] for page, place in thing.mentions[:1] if not pages]
    is_unpriced = site.templates.has_prices and any("price" not in one.fields for one in entries)
    return (1 - doubt) * (UNUSUAL if is_unpriced and site.schema.base == "product" else 1)


def _frame(site: Site, thing: Thing, beneath: Beneath, face: Draft) -> Record:
    listings = list(dict.fromkeys(mention.page for mention in thing.mentions))
    own = [*thing.pages, *thing.unread]
    frame = Record(schema=face.schema, url=face.url, block=face.block, path=list(face.path))
    if own or site.schema.terms:
        frame.url = (own or listings)[0]
    if own:
        frame.fields["url"] = own[0]
    frame.unread = [*thing.unread, *beneath.unread]
    frame.pages = [*own, *beneath.pages, *beneath.unread, *listings]
    placed = next((page for page in thing.pages if page in site.placements), None)
    place = site.placements[placed or listings[0]]
    frame.document = place.document
    if placed is None:
        frame.path = list(place.path)
    elif place.parent is not None:
        frame.path = list(site.placements[place.parent].path)
    template = site.templates.of(face.page or "") if face.shape else None
    title = face.best(face.title or "")
    frame.template = template.name if template else template_name(title.slot if title else "")
    return frame


def _own_cards(thing: Thing) -> list[Mention]:
    """Its entries on a listing that shows it more than once."""
    shown = Counter(mention.page for mention in thing.mentions)
    listing = next((page for page, count in shown.items() if count > 1), None)
    return [mention for mention in thing.mentions if mention.page == listing]


def _variant_pages(site: Site, subtree: Subtree) -> Iterator[tuple[str, str]]:
    variants = subtree.face.best("variants") if site.schema.base == "product" else None
    for variant in variants.value if variants else ():
        if "price" not in variant and "url" in variant and (page := site.resolve(variant["url"])):
            yield variant["url"], page
