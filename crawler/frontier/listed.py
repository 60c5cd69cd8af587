"""Pages that are asked for by name, not met on a walk: only their own parts belong with them."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from extraction.discovery.model import (
    Choice,
    Link,
    LinkKind,
    Navigation,
    Placement,
    Relation,
    Role,
    Signal,
)
from extraction.discovery.scope import PARTS, CrawlScope, Ruling, Visited
from extraction.discovery.territory import Standing
from extraction.html.urls import address

VALUE_SEPARATOR = " | "


class ListScope(CrawlScope):
    """For `-a urls`. `origin` names the host, and is not itself fetched."""

    def __init__(self, origin: str, follow: Sequence[str], deny: Sequence[str]) -> None:
        super().__init__(origin, Navigation(), "site", follow, deny)

    def respelled(self, start_url: str, start: Navigation) -> CrawlScope:
        return self

    def choose(
        self, url: str, navigation: Navigation, links: Iterable[Link] | None = None
    ) -> list[Choice]:
        parts = {link.url for link in parts_of(url, navigation)}
        return [
            replace(choice, follow=False, reason=Ruling.OUTSIDE_SCOPE)
            if choice.follow and not (choice.link.url in parts or self.is_forced(choice.link.url))
            else choice
            for choice in super().choose(url, navigation, links)
        ]


def add_cells(cells: dict[str, str], more: Iterable[tuple[str, str]]) -> None:
    """Rows that lead to one page share its record, which keeps the values of all of them."""
    for name, value in more:
        if name not in cells:
            cells[name] = value
        elif value not in cells[name].split(VALUE_SEPARATOR):
            cells[name] += VALUE_SEPARATOR + value


def parts_of(url: str, navigation: Navigation) -> list[Link]:
    """The links to a page's frames and sub-pages, and to the rest of its listing."""
    page = Visited(address(url), navigation, Standing.INSIDE, False, None)
    goes_on = navigation.role is not Role.DETAIL
    return [
        link
        for link in navigation.links
        if link.reason in PARTS
        or link.url in page.elaborations
        or (goes_on and link.kind is LinkKind.NEXT)
    ]


def hang_parts(
    placed: dict[str, Placement],
    heads: Iterable[str],
    navigation_of: Callable[[str], Navigation],
    resolve: Callable[[str], str | None],
    is_forced: Callable[[str], bool],
) -> None:
    """Give the unplaced parts of these placed pages, and their parts, a place beneath them."""
    waiting = deque(heads)
    while waiting:
        url = waiting.popleft()
        above, navigation = placed[url], navigation_of(url)
        forced = (link for link in navigation.links if is_forced(link.url))
        for link in (*parts_of(url, navigation), *forced):
            if (part := resolve(link.url)) and part not in placed:
                relation, path = _relation(link), above.path
                if relation is Relation.DOWN and (title := navigation_of(part).title):
                    path = (*path, title)
                placed[part] = Placement(url, above.document, path, relation, link.reason.value)
                waiting.append(part)


def _relation(link: Link) -> Relation:
    if link.kind is LinkKind.NEXT:
        return Relation.NEXT
    return Relation.FRAME if link.reason in (Signal.FRAME, Signal.REFRESH) else Relation.DOWN
