"""Pages that a harvest takes from the last one, with no request and at their true age.

They keep a walk going past what it does not fetch. `refresh.py` says which are fetched after all.
"""

from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Literal

from scrapy import Request
from scrapy.http import Response

from crawler.frontier.checkpoint import costs_a_page
from crawler.frontier.request import URGENT
from crawler.store import Store
from crawler.store.models import Harvest, QueuedLink, StoredPage

# unchanged: as far as the listings and sitemaps tell. budget: it waits for its turn.
Reason = Literal["unchanged", "budget"]

# Of a budget that the site has outgrown, this much is kept from pages that are met for the first
# time, and goes to those that have waited longest.
RESERVED_SHARE = 0.25
LAST = -1


@dataclass(frozen=True, slots=True)
class Mode:
    budget: int
    # With `refresh=changed`, after how many days a page is read in any case.
    refresh_days: float | None


class Carrying:
    """Made from the job's last published harvest, once for each process."""

    def __init__(self, store: Store, harvest: Harvest, mode: Mode) -> None:
        self.mode = mode
        self.last = last = store.harvests.last(harvest.job, ["published"], rereadings=True)
        self.is_tight = last is not None and (
            last.budget_spent or last.counts.get("pages", 0) > mode.budget
        )
        self.reserve = int(RESERVED_SHARE * mode.budget) if self.is_tight else 0
        self._reasons: dict[int, Reason] = {}
        self._listings: set[int] = set()
        self._fruitless: set[int] = set()
        # By a sub-page's URL, that of the thing's own page.
        self.owners: dict[str, str] = {}
        if last and (self.is_tight or mode.refresh_days is not None):
            self._choose(store, last)

    def reason(self, url: str) -> Reason | None:
        """Why the page need not be fetched now, if it need not."""
        return self._reasons.get(hash(url))

    def priority(self, link: QueuedLink) -> int:
        """A tight budget goes first to listings, which tell what is new and what has gone, and
        last to the links that gave no page last time."""
        if self.is_tight and hash(link.url) in self._listings:
            return URGENT
        return LAST if hash(link.url) in self._fruitless else link.priority

    def _choose(self, store: Store, last: Harvest) -> None:
        pages = partial(store.pages.scan, last, state="read", heavy=())
        things = {hash(page.url) for page in pages() if is_about_a_thing(page)}
        for page in pages():
            parent = page.place.parent if page.place else None
            # A table of specifications may pass for a listing, but it lists no records.
            if (
                parent
                and hash(parent) in things
                and not (page.listing and page.notes.get("records"))
            ):
                self.owners[page.url] = parent
            elif page.listing:
                self._listings.add(hash(page.url))
        for page in store.pages.scan(last, heavy=()) if self.is_tight else ():
            if page.state != "read" and costs_a_page(page) and not (page.listing or page.alias_of):
                self._fruitless.add(hash(page.url))
        listings_fit = len(self._listings) < self.mode.budget - self.reserve
        for page in pages():
            key = hash(page.url)
            if self.mode.refresh_days is not None and (key in things or page.url in self.owners):
                self._reasons[key] = "unchanged"
            elif self.is_tight and not (listings_fit and key in self._listings):
                self._reasons[key] = "budget"


def is_about_a_thing(page: StoredPage) -> bool:
    return not page.listing and (page.kind == "detail" or bool(page.notes.get("records")))


class CarryMiddleware:
    """Answers for the server, as a cache does, so that the page takes the same way as any other."""

    def process_request(self, request: Request) -> Response | None:
        if request.meta.get("carried"):
            return Response(request.url, status=HTTPStatus.NOT_MODIFIED, flags=["carried"])
        return None
