"""One page with its stylesheets, from a file or a URL, for the commands that look at one."""

from crawler.fetching.loading import load_page
from crawler.fetching.model import Fetched

__all__ = ["Fetched", "load_page"]
