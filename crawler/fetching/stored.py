"""Loading a page from the store, as its harvest had it."""

from crawler.errors import StoreError
from crawler.fetching.model import Fetched
from crawler.store import Store
from crawler.store.models import Harvest


def load_stored(store: Store, harvest: Harvest, url: str) -> Fetched:
    page = store.pages.get(harvest, url, heavy=())
    source = store.sources.get(page.content_hash) if page and page.content_hash else None
    if page is None or source is None:
        raise StoreError(f"The store no longer holds the source of {url}; harvest the site again.")
    sheets = {name: store.sources.get(digest) or b"" for name, digest in page.sheets.items()}
    return Fetched(source, url, page.encoding, sheets)
