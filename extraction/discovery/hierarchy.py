"""Giving each page one parent."""

from collections.abc import Callable, Iterable, Mapping

from extraction.discovery.model import Navigation, Placement, Relation
from extraction.discovery.scope import Scope

Pages = Callable[[], Iterable[tuple[str, Navigation]]]
Resolve = Callable[[str], str | None]


def arrange(pages: Pages, scope: Scope, resolve: Resolve) -> Mapping[str, Placement]:
    """The place of each page in scope, parents before their children."""
    known = dict(pages())
    start = resolve(scope.start_url) or scope.start_url
    placed = {start: Placement(None, start, (known[start].title,), Relation.DOWN, "start")}
    queue = [start]
    for parent in queue:
        for link in known[parent].links:
            if (url := resolve(link.url)) and url in known and url not in placed:
                path = (*placed[parent].path, known[url].title)
                placed[url] = Placement(parent, start, path, Relation.DOWN, link.reason)
                queue.append(url)
    return placed
