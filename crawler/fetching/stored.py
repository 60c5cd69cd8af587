"""Loading a page from the store, as its harvest had it."""

from crawler.errors import StoreError
from crawler.fetching.model import Fetched
from crawler.frontier import SiteIndex
from crawler.store import Store
from crawler.store.models import Harvest, StoredPage
from extraction.html.parsing import parse
from extraction.summarising import summarise
from extraction.summary import encode
from extraction.values.context import Options


def load_stored(store: Store, harvest: Harvest, url: str) -> Fetched:
    page = store.pages.get(harvest, url, heavy=())
    source = store.sources.get(page.content_hash) if page and page.content_hash else None
    if page is None or source is None:
        raise StoreError(f"The store no longer holds the source of {url}; harvest the site again.")
    sheets = {name: store.sources.get(digest) or b"" for name, digest in page.sheets.items()}
    return Fetched(source, url, page.encoding, sheets)


def stored_index(store: Store, harvest: Harvest, start: str) -> SiteIndex:
    """The harvest's addresses, even when another release made it."""

    def readable(page: StoredPage) -> StoredPage:
        if page.state == "read" and not page.summary:
            fetched = load_stored(store, harvest, page.url)
            document = parse(fetched.body, fetched.url, fetched.encoding, fetched.limits)
            page.summary = encode(summarise(document, fetched.stylesheets, [], Options()))
        return page

    def page_at(url: str) -> StoredPage | None:
        page = store.pages.get(harvest, url, heavy=("summary",))
        return page and readable(page)

    return SiteIndex(
        lambda: map(readable, store.pages.scan(harvest, heavy=("summary",))), page_at, start
    )
