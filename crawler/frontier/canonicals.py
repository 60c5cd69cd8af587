"""How far a page's canonical link is believed."""

from crawler.frontier.idle import SCRIPTS
from crawler.frontier.url import Url, split
from extraction.summary import PageSummary


def stands_for(url: str, summary: PageSummary) -> str | None:
    """The canonical address of a detail page, when it is so plainly right that it needs no request.

    Templates send pages to the home page, to their category or to a listing's first page by
    mistake. None of those keeps the part of the address that names the thing.
    """
    canonical = summary.navigation.canonical
    if not canonical or canonical == url or not summary.subjects:
        return None
    page, claimed = split(url), split(canonical)
    if page.host != claimed.host:
        return None
    if page.path == claimed.path:
        keeps_name = any(map(str.isdecimal, (one.value for one in claimed.query)))
        return canonical if keeps_name and set(claimed.query) <= set(page.query) else None
    name = _last_name(claimed)
    return canonical if name == _last_name(page) and not name.endswith(SCRIPTS) else None


def _last_name(url: Url) -> str:
    return url._replace(query=()).normal.partition("/")[2].rpartition("/")[2]
