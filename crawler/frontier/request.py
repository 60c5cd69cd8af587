"""One wanted page on its way from the queue to the store, and the requests that it takes."""

from dataclasses import dataclass, field
from http import HTTPStatus

from scrapy.http import Response
from w3lib.url import safe_url_string

from crawler.frontier.frontier import SITEMAP_PRIORITY
from crawler.frontier.queue import Entry
from crawler.middlewares.answers import header
from crawler.store.models import QueuedLink, StoredPage, StoredSheet
from extraction.discovery.model import LinkKind, Signal
from extraction.discovery.scope import PRIORITIES
from extraction.html.urls import resolve

REDIRECTS = frozenset({301, 302, 303, 307, 308})
VALIDATORS = ("ETag", "Last-Modified")
GONE = frozenset({HTTPStatus.NOT_FOUND, HTTPStatus.GONE})


# The kinds of link that no page gave.
START = "start"
LISTED = "listed"
# Above the priority of any link on a page.
URGENT = 100


@dataclass(slots=True, eq=False)
class PageRequest:
    entry: Entry
    # The wanted address, then each one that it has been redirected to.
    trail: list[str] = field(init=False)
    # The page at the last of them, as an earlier harvest had it.
    previous: StoredPage | None = None
    # Whether an earlier harvest had content at any of them.
    was_content: bool = False
    # Why that page stands in for a new download, if it does.
    carried: str | None = None
    # The wanted address had content, and now redirects for the time being.
    is_detour: bool = False

    def __post_init__(self) -> None:
        self.trail = [self.link.url]
        if rewritten := (self.entry.changes or {}).get("url"):
            self.trail.append(rewritten)

    @property
    def link(self) -> QueuedLink:
        return self.entry.link

    @property
    def url(self) -> str:
        return self.trail[-1]

    @property
    def is_start(self) -> bool:
        return self.link.kind == START

    @property
    def may_switch(self) -> bool:
        """An entry, or a page of the sitemap, that leads back is withdrawn, and no switch."""
        kind, priority = self.link.kind, self.link.priority
        if kind == LinkKind.DOWN:
            return priority != SITEMAP_PRIORITY and priority <= PRIORITIES[Signal.CONTENTS]
        return kind in (LinkKind.MENU, LinkKind.SIBLING, LinkKind.RELATED, LinkKind.UP)

    def hops(self, end: str) -> list[StoredPage]:
        """The addresses that led to the page at `end`."""
        passed = (url for url in dict.fromkeys(self.trail) if url != end)
        hops = [
            StoredPage(
                url=url,
                state="alias",
                alias_of=end,
                referrer=self.link.referrer,
                notes={"link": self.link.kind},
            )
            for url in passed
        ]
        if hops and self.is_detour:
            hops[0].notes["detour"] = True
        return hops


def conditions(known: StoredPage | StoredSheet | None) -> dict[str, str]:
    """The headers that ask a server to send nothing if it still has what we have."""
    if known is None:
        return {}
    headers = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
    return {name: value for name, value in headers.items() if value}


def validators(
    response: Response, known: StoredPage | StoredSheet | None
) -> tuple[str | None, str | None]:
    """The ETag and Last-Modified to ask with next time. A 304 need not repeat them."""
    etag, modified = (header(response.headers, name) or None for name in VALIDATORS)
    if known and response.status == HTTPStatus.NOT_MODIFIED:
        return etag or known.etag, modified or known.last_modified
    return etag, modified


def redirect_target(response: Response) -> str | None:
    """The http(s) address that a redirect names, less any fragment and password."""
    location = response.headers.get("Location")
    if response.status not in REDIRECTS or not location:
        return None
    try:
        target = resolve(response.url, safe_url_string(location))
    except ValueError:
        return None
    return target and without_credentials(target.partition("#")[0])


def without_credentials(url: str) -> str:
    if "@" not in url:
        return url
    scheme, _, rest = url.partition("://")
    authority, slash, path = rest.partition("/")
    return f"{scheme}://{authority.rpartition('@')[2]}{slash}{path}"
