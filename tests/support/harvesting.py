"""Harvests without a crawl: a shop described in a few words goes straight into the store.

night(store, {"kitchen": [product("kettle", price="55.00")], "garden": LOST})
"""

from dataclasses import replace
from itertools import islice

from crawler.harvest.checks import pages_to_check
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import publish
from crawler.store.models import Job, Place, QueuedLink, StoredPage, content_hash
from extraction.records import Attribute, Evidence, Record
from extraction.schemas import load_schema

HOST = "https://shop.example"
SITE = "shop"
LOST, DEAD = "lost", "dead"
ON_LISTINGS = ("name", "price", "currency", "url")


def product(slug, attributes=None, **fields):
    """A field given as None is left out."""
    usual = {"name": slug.title(), "price": "10.00", "currency": "GBP", "sku": slug.upper()}
    fields = {name: value for name, value in (usual | fields).items() if value is not None}
    return {"slug": slug, "fields": fields, "attributes": attributes or {}}


def goods(count, prefix="item", **fields):
    return [product(f"{prefix}-{number}", **fields) for number in range(count)]


class Walk:
    """The pages and records that a crawl of the categories would give.

    `broken` maps paths to LOST or DEAD. With `only`, that category is the start page.
    """

    def __init__(self, categories, *, host=HOST, only=None, broken=None, per_page=50):
        self.host, self.broken = host, broken or {}
        self.pages, self.places, self._records = {}, {}, {}
        # A product lives on while any category has it, and behind a broken one.
        shelves = [one for one in categories.values() if one not in (LOST, DEAD)]
        self._for_sale = {f"/p/{one['slug']}" for shelf in shelves for one in shelf}
        self._is_blind = len(shelves) < len(categories)
        self.start = f"{host}/{only}/" if only else f"{host}/"
        if not only:
            self._page(
                "/", None, [QueuedLink(f"{host}/{name}/") for name in categories], listing=False
            )
        for name in [only] if only else categories:
            self._category(name, categories[name], None if only else self.start, per_page)

    @property
    def records(self):
        return list(self._records.values())

    def checked(self, url):
        """What an address answers when nothing links to it."""
        path = url.removeprefix(self.host)
        lives = path in self._for_sale or self._is_blind
        if self.broken.get(path) == DEAD or not lives:
            return StoredPage(url=url, state="dead", status=404, referrer=self.start)
        return StoredPage(url=url, status=200, kind="detail", referrer=self.start)

    def _category(self, name, products, parent, per_page):
        if products in (LOST, DEAD):
            self.broken, products = {**self.broken, f"/{name}/": products}, []
        rest = iter(products)
        count = max(1, -(-len(products) // per_page))
        paths = [f"/{name}/", *(f"/{name}/?page={number}" for number in range(2, count + 1))]
        for number, path in enumerate(paths):
            shown = list(islice(rest, per_page))
            wants = [QueuedLink(f"{self.host}/p/{one['slug']}") for one in shown]
            wants += [
                QueuedLink(self.host + after, kind="next") for after in paths[number + 1 :][:1]
            ]
            if not self._page(path, parent, wants, listing=True, continues=number > 0):
                return
            parent = self.host + path
            for one in shown:
                self._product(one, name.title(), parent)

    def _product(self, one, category, listing):
        url = f"{self.host}/p/{one['slug']}"
        if url in self._records:
            self._records[url].pages.append(listing)
            fields = self._records[url].fields
            fields["categories"] = sorted([*fields["categories"], category])
            return
        read = self._page(f"/p/{one['slug']}", listing, [], listing=False, content=repr(one))
        fields = {**one["fields"], "url": url}
        fields = {name: value for name, value in fields.items() if read or name in ON_LISTINGS}
        page = url if read else listing
        self._records[url] = Record(
            schema="product",
            url=url,
            document=self.start,
            path=[category],
            block="/html/body",
            fields={**fields, "category": category, "categories": [category]},
            attributes=[Attribute(*pair) for pair in one["attributes"].items() if read],
            evidence={
                name: Evidence(text=str(value), page=page, xpath="/html/body", method="visual")
                for name, value in fields.items()
            },
            pages=[url, listing],
            unread=[] if read else [url],
            confidence=0.9 if read else 0.6,
        )

    def _page(self, path, parent, wants, *, listing, continues=False, content=""):
        url = self.host + path
        if state := self.broken.get(path):
            status = 404 if state == DEAD else 500
            page = StoredPage(url=url, state=state, status=status, listing=listing, referrer=parent)
            self.pages[url] = replace(page, cause=f"HTTP {status}"), b""
            return False
        source = f"{path} {wants} {content}".encode()
        page = StoredPage(url=url, listing=listing, wants=wants, content_hash=content_hash(source))
        page.referrer = parent
        self.pages[url] = replace(page, title=path, kind="list" if listing else "other"), source
        relation = "next" if continues else "down"
        self.places[url] = Place(parent=parent, document=self.start, relation=relation)
        return True


def begin(store, walk, site=SITE):
    """Begin or resume the walk's harvest, and store its pages."""
    harvest = store.harvests.begin(Job(site=site, start=walk.start))
    pages = walk.pages.values()
    store.sources.put({page.content_hash: source for page, source in pages if source})
    store.pages.put(harvest, [page for page, _ in pages])
    store.pages.arrange(harvest, walk.places.items())
    store.pages.put(harvest, [walk.checked(one.url) for one in pages_to_check(store, harvest)])
    return harvest


def night(store, categories, *, site=SITE, policy=None, budget_spent=False, **walking):
    """One whole harvest."""
    walk = Walk(categories, **walking)
    harvest = begin(store, walk, site)
    schemas = [load_schema("product")]
    harvest.budget_spent = budget_spent
    return publish(store, harvest, walk.records, schemas, policy or Policy())


def by_name(store, status="active", site=SITE):
    return {one["fields"]["name"]: one for one in store.records.of_site(site, status)}


def changes_of(store, harvest):
    """The kind and the title of each change, sorted."""
    return sorted((one["change"], one["title"]) for one in store.changes.find(harvest=harvest.id))
