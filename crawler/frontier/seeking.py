"""The products that a finished walk has missed, by what its sitemap or a listing's count says."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from crawler.frontier.carrying import is_about_a_thing
from crawler.store import Store
from crawler.store.models import SOUGHT, Harvest, QueuedLink, StoredPage
from extraction.discovery.forms import MIN_ALIKE, form_of, forms_of_products
from extraction.discovery.model import LinkKind
from extraction.discovery.scope import CrawlScope
from extraction.discovery.series import paging
from extraction.html.urls import Address, address
from extraction.summary import decode

# A wrong guess costs only a request, so a form need not be the products' alone.
PRODUCT_SHARE = 0.5
# A few unlinked pages are off the site's paths on purpose. More mean that a script hides those.
UNLINKED_SHARE = 0.02
# A listing's count may be off by this share.
COUNT_SLACK = 0.1


class Seeker:
    def __init__(
        self, store: Store, harvest: Harvest, scope: CrawlScope, key: Callable[[str], str]
    ) -> None:
        self._store, self._harvest, self._scope, self._key = store, harvest, scope, key
        self._tried: set[int] = set()
        self._listings: dict[Address, list[str]] = defaultdict(list)
        read, products = [], []
        for page in store.pages.scan(harvest, heavy=()):
            self._tried.add(hash(key(page.url)))
            if page.state == "read":
                read.append(page.url)
                if is_about_a_thing(page):
                    products.append(page.url)
                elif page.notes.get("records"):
                    self._listings[paging(address(page.url)).series].append(page.url)
        self._products = len(products)
        self.forms = forms_of_products(products, read, PRODUCT_SHARE)

    def in_sitemaps(self, urls: Iterable[str]) -> list[QueuedLink]:
        missed = self._missed(urls)
        if len(missed) < max(MIN_ALIKE, UNLINKED_SHARE * self._products):
            return []
        return [QueuedLink(url, referrer=self._scope.start_url, kind=SOUGHT) for url in missed]

    def on_listings(self) -> Iterator[QueuedLink]:
        """The links that a listing's pages left, if they are just as many as it is short of."""
        for urls in self._listings.values() if self.forms else ():
            pages = self._store.pages.get_many(self._harvest, urls, heavy=["summary"])
            yield from self._left_on([pages[url] for url in sorted(pages)])

    def _left_on(self, listing: list[StoredPage]) -> list[QueuedLink]:
        promised = 0
        # A guessed page may repeat the first.
        shown: set[int] = set()
        left: dict[str, QueuedLink] = {}
        for page in listing:
            summary = decode(page.summary)
            promised = max([promised, *(one.promised or 0 for one in summary.readings.values())])
            shown.update(one.digest for one in summary.shown)
            links = (one.url for one in summary.navigation.links if one.kind is not LinkKind.ACTION)
            for url in self._missed(links) if promised else ():
                left.setdefault(self._key(url), QueuedLink(url, referrer=page.url, kind=SOUGHT))
        lacking = promised - len(shown)
        slack = COUNT_SLACK * promised
        return list(left.values()) if lacking > slack >= abs(lacking - len(left)) else []

    def _missed(self, urls: Iterable[str]) -> list[str]:
        alike = (url for url in urls if form_of(url) in self.forms)
        untried = (url for url in alike if hash(self._key(url)) not in self._tried)
        return list(filter(self._scope.allows, dict.fromkeys(untried)))
