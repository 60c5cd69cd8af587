"""Which addresses are worth a request, and which page each of them stands for."""

from crawler.frontier.frontier import Frontier, Visit
from crawler.frontier.index import SiteIndex
from crawler.frontier.sitemaps import Sitemap, SitemapError, read_sitemap, sitemaps_in

__all__ = [
    "Frontier",
    "SiteIndex",
    "Sitemap",
    "SitemapError",
    "Visit",
    "read_sitemap",
    "sitemaps_in",
]
