"""The joined trees of a harvest's documents, from its stored pages."""

from collections.abc import Iterator

from crawler.fetching.stored import load_stored, stored_index
from crawler.store import Store
from crawler.store.models import Harvest
from extraction.discovery.model import Placement, Relation
from extraction.page import Page
from extraction.site.trees import Branch, join_trees


def joined_trees(store: Store, harvest: Harvest, url: str | None) -> Iterator[Branch]:
    """That of the page at `url` with those beneath it; without one, that of every document."""

    def analyse(page: str) -> Page:
        return load_stored(store, harvest, page).analyze()

    placements = {
        page.url: Placement(
            place.parent, place.document, place.path, Relation(place.relation), place.reason
        )
        for page in store.pages.scan(harvest, heavy=())
        if (place := page.place)
    }
    start = next((one for one, place in placements.items() if place.parent is None), None)
    if start is None:
        return
    site = stored_index(store, harvest, start)
    documents = sorted({place.document for place in placements.values()} - {start})
    for index in [site.resolve(url)] if url else [start, *documents]:
        if index in placements:
            yield join_trees(index, placements, analyse, site.resolve)
