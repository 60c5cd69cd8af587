"""What this package's middlewares share."""

from functools import cache
from typing import TYPE_CHECKING, Self

from scrapy.crawler import Crawler

from extraction.html.urls import address

if TYPE_CHECKING:
    from tldextract import TLDExtract

WEB_SCHEMES = ("http://", "https://")
# What `meta["purpose"]` is for a request that wants HTML.
PAGE_PURPOSES = ("start", "page")


class Component:
    """A middleware that is built from its crawler."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def start_url(self) -> str:
        """The address that the user gave, less its secrets."""
        return getattr(self.crawler.spider, "start_url", "")


def is_same_server(home_url: str, url: str) -> bool:
    """Whether `url` has the host and port of `home_url`, `www.` aside, and is as secure."""
    return address(home_url).host == address(url).host and not _is_downgrade(home_url, url)


def is_same_site(home_url: str, url: str) -> bool:
    """Whether `url` is on the same server, or on another under the same registered domain."""
    if is_same_server(home_url, url):
        return True
    home, other = (registered_domain(address(one).host) for one in (home_url, url))
    return bool(home) and home == other and not _is_downgrade(home_url, url)


def registered_domain(host: str) -> str:
    """`shop.co.uk` for `cdn.shop.co.uk`. Empty for a public suffix or an IP address."""
    parts = _suffix_list()(host)
    if parts.suffix or parts.ipv4 or parts.ipv6:
        return parts.top_domain_under_public_suffix
    # The list's own rule for an ending that it lacks.
    return f"{parts.subdomain.rpartition('.')[2]}.{parts.domain}" if parts.subdomain else ""


def _is_downgrade(home_url: str, url: str) -> bool:
    return home_url.startswith("https:") and not url.startswith("https:")


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    # The copy that comes with the library, which would otherwise fetch the list.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
