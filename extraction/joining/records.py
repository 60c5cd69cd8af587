"""One record for each thing, from its entries, its own page and that page's sub-pages."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from extraction.discovery.hierarchy import Resolve
from extraction.discovery.model import Placement
from extraction.joining.categories import situate
from extraction.joining.merging import merge, offer_of
from extraction.joining.site import Load, Site
from extraction.joining.subpages import Beneath, SubPages
from extraction.joining.things import Thing, face_of, find_things
from extraction.records import Evidence, Record
from extraction.schemas import Schema

# A thing that is on every page would otherwise be merged with thousands of entries.
ENTRIES_MERGED = 5
TERMS_OF_A_TILE = frozenset({"url", "image", "description", "category"})


def join_records(
    placements: Mapping[str, Placement], load: Load, resolve: Resolve, schema: Schema
) -> Iterator[Record]:
    """The records of the placed pages, made one at a time.

    `resolve` gives the page that a link leads to, or None if that was not read, and `load` gives
    such a page's summary.
    """
    site = Site(placements, load, resolve, schema)
    things = find_things(site)
    sub_pages = SubPages(site, things)
    claimed: set[str] = set()
    for thing in things:
        if not thing.mentions and claimed.intersection(thing.pages):
            continue
        entries = [site.entries(page)[place] for page, place in thing.mentions[:ENTRIES_MERGED]]
        if thing.pages and entries and _leads_to_listing(site, entries[0], thing.pages[0]):
            continue
        beneath = Beneath()
        if thing.pages:
            beneath = sub_pages.beneath(thing.pages[0], face_of(site, thing))
            claimed.update(beneath.pages)
        record = merge(_parts(site, thing, beneath, entries))
        _address(site, thing, record, beneath)
        situate(site, thing, record)
        if schema.admits(record.fields):
            yield record


def _leads_to_listing(site: Site, entry: Record, page: str) -> bool:
    """A category's tile may look like a product's, even with its "from" price."""
    listed = site.entries(page)
    if not any(one.url != page for one in listed) and len(listed) < 2:
        return False
    if site.name_of(entry) in map(site.name_of, listed):
        return False
    if (price := _price(site, entry)) is None:
        title = site.schema.title
        return entry.fields.keys() <= {*TERMS_OF_A_TILE, title and title.name}
    return price == min(filter(None, (_price(site, one) for one in listed)), default=None)


def _price(site: Site, record: Record) -> Decimal | None:
    """A custom schema may have a `price` that is no single sum."""
    term, value = site.schema.terms.get("price"), record.fields.get("price")
    return Decimal(value) if term and term.type == "money" and isinstance(value, str) else None


def _parts(site: Site, thing: Thing, beneath: Beneath, entries: list[Record]) -> list[Record]:
    """What the pages say, the most trusted first."""
    own = [*thing.pages, *beneath.frames]
    details = [detail for page in own if (detail := site.detail(page))]
    rest = [page for page in own if not site.detail(page)]
    rest += [page for page in beneath.pages if page not in own]
    fragments = [part for page in rest if (part := site.part(page))]
    # The name and price that a listing shows are surer than any that a sub-page happens to hold.
    offers = [offer_of(entry, site.schema) for entry in entries[:1] if fragments]
    return [*details, *offers, *fragments, *entries]


def _address(site: Site, thing: Thing, record: Record, beneath: Beneath) -> None:
    """Name the record's own page, and all the pages that it rests on."""
    listings = list(dict.fromkeys(mention.page for mention in thing.mentions))
    own = [*thing.pages, *thing.unread]
    if own or site.schema.terms:
        record.url = (own or listings)[0]
    record.unread = [*thing.unread, *beneath.unread]
    record.pages = [*own, *beneath.pages, *beneath.unread, *listings]
    if "url" not in site.schema.terms or site.schema.base != "product":
        return
    if own:
        record.fields["url"] = own[0]
        proof = Evidence(text=own[0], page=own[0], xpath=record.block, method="visual")
        record.evidence.setdefault("url", proof)
    else:
        record.fields.pop("url", None)
        record.evidence.pop("url", None)
