"""A page is asked for at one of its addresses. If that one is dead, the others get their turn."""

from collections import Counter
from collections.abc import Callable, Iterator

from crawler.frontier.carrying import is_about_a_thing
from crawler.frontier.frontier import COPY
from crawler.store import Store
from crawler.store.models import Harvest, QueuedLink

# With a session id in each link, a page that is really dead has ever more addresses.
MOST_TRIES = 3


def other_spellings(store: Store, harvest: Harvest, key: Callable[[str], str]) -> list[QueuedLink]:
    """For each page that is dead wherever it was tried, one link to it that was passed over."""
    tries = Counter(key(page.url) for page in store.pages.scan(harvest, state="dead", heavy=()))
    found: dict[str, QueuedLink] = {}
    for link in _passed_over(store, harvest) if tries else ():
        if 0 < tries[key(link.url)] < MOST_TRIES:
            found.setdefault(key(link.url), link)
    for page in store.pages.scan(harvest, state="read", heavy=()) if found else ():
        found.pop(key(page.url), None)
    return list(found.values())


def not_read_otherwise(
    links: list[QueuedLink], store: Store, harvest: Harvest, key: Callable[[str], str]
) -> list[QueuedLink]:
    """Less the links to things that were read at another of their addresses.

    A record has its canonical address, though listings may lead to it by others alone.
    """
    pages = store.pages.scan(harvest, state="read", heavy=()) if links else ()
    things = (page for page in pages if is_about_a_thing(page) and "carried" not in page.notes)
    read = {hash(key(page.url)): page.url for page in things}
    return [link for link in links if read.get(hash(key(link.url)), link.url) == link.url]


def _passed_over(store: Store, harvest: Harvest) -> Iterator[QueuedLink]:
    yield from store.pages.missing(harvest)
    for page in store.pages.scan(harvest, state="left", heavy=()):
        if page.cause == COPY:
            yield QueuedLink(page.url, referrer=page.referrer, kind=page.notes["link"])
