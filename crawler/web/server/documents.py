"""A site's hierarchy, a branch at a time, and a document's joined tree."""

from collections import Counter
from itertools import islice

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from crawler.answers.selection import select
from crawler.fetching.documents import joined_trees
from crawler.store.models import StoredPage
from crawler.web.server.responses import Paging, page
from extraction.structure.drawing import draw

MOST_LINES = 5000


def hierarchy(request: Request) -> Response:
    site, under = request.query_params.get("site", ""), request.query_params.get("under")
    with select(request.app.state.location, site) as selection:
        pages: dict[str, StoredPage] = {}
        for harvest in selection.store.harvests.last_of_jobs(site, ("published", "held")):
            found = selection.store.pages.scan(harvest, state="read", heavy=())
            pages |= {one.url: one for one in found if one.place}
    parents = _parents(pages)
    trail: list[StoredPage] = []
    step = under
    while step in pages and len(trail) < len(pages):
        trail.insert(0, pages[step])
        step = parents[step]
    roots = [one for one, parent in parents.items() if parent is None]
    if not trail and len(roots) == 1:
        trail, under = [pages[roots[0]]], roots[0]
    below = [pages[one] for one, parent in sorted(parents.items()) if parent == under]
    paging = Paging.of(request, len(below))
    values = {"site": site, "trail": trail, "counts": Counter(parents.values()), "paging": paging}
    return page(request, "hierarchy", below=paging.part(below), **values)


def tree(request: Request) -> Response:
    site, url = request.query_params.get("site", ""), request.query_params.get("url", "")
    with select(request.app.state.location, site) as selection:
        store = selection.store
        harvests = store.harvests.last_of_jobs(site, ("published", "held"))[::-1]
        trees = (one for harvest in harvests for one in joined_trees(store, harvest, url))
        if not url or (found := next(trees, None)) is None:
            raise HTTPException(404, f"The site {site} has no stored page {url}.")
        lines = list(islice(draw(found), MOST_LINES + 1))
    is_cut = len(lines) > MOST_LINES
    return page(request, "tree", site=site, address=url, lines=lines[:MOST_LINES], is_cut=is_cut)


def _parents(pages: dict[str, StoredPage]) -> dict[str, str | None]:
    """The later pages of a listing stand side by side under its first, not each under the last."""
    places = {url: one.place for url, one in pages.items() if one.place}
    parents = {url: place.parent for url, place in places.items()}
    for url, place in places.items():
        while place.relation == "next" and (above := parents[url]) in places:
            if places[above].relation != "next" or parents[above] in (url, above):
                break
            parents[url] = parents[above]
    return parents
