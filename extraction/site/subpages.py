"""The pages beneath a thing's own page that tell more of it, such as its specifications."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from extraction.discovery.model import Link, Signal
from extraction.html.urls import address
from extraction.records import Record
from extraction.site.likeness import is_other_offer
from extraction.site.pages import Site
from extraction.site.things import Thing
from extraction.vocabulary import fold

DEEPEST = 3
# One link text that leads from this many things to a page of their own is part of the template.
THINGS_OF_A_HABIT = 2


@dataclass(slots=True)
class Beneath:
    pages: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    # Those of the pages that a reader sees as part of the thing's own.
    frames: list[str] = field(default_factory=list)


class SubPages:
    """A page that several things link to, such as a size guide, is a sub-page of none of them."""

    def __init__(self, site: Site, things: list[Thing]) -> None:
        self._site = site
        self._listed = {page for thing in things if thing.mentions for page in thing.pages}
        self._linkers: Counter[int] = Counter()
        self._texts: Counter[int] = Counter()
        for thing in things:
            links = {link.url: link.text for page in thing.pages for link in site.links_down(page)}
            self._linkers.update(set(map(self._page_of, links)))
            self._texts.update({hash(text) for text in links.values() if text})

    def beneath(self, page: str, record: Record) -> Beneath:
        """The sub-pages of the page that `record` has for its own, the nearest first."""
        found, level = Beneath(), [page]
        for _ in range(DEEPEST):
            level = list(self._next_level(level, record, {page, *found.pages}, found.unread))
            found.pages += level
        frames = map(self._site.resolve, self._site.load(page).navigation.frames)
        found.frames = [frame for frame in frames if frame in found.pages]
        return found

    def _page_of(self, link: str) -> int:
        """Links that name each thing in their query may still lead to one page."""
        return hash((self._site.resolve(link) or link, address(link).path))

    def _next_level(
        self, parents: Iterable[str], record: Record, known: set[str], unread: list[str]
    ) -> Iterator[str]:
        for parent in parents:
            for link in self._site.links_down(parent):
                if self._linkers[self._page_of(link.url)] > 1 or link.reason is Signal.VARIANT:
                    continue
                child = self._site.resolve(link.url)
                if child is None and self._is_promised(link, parent):
                    unread.append(link.url)
                elif child and child not in known and self._belongs(child, link, parent, record):
                    known.add(child)
                    yield child

    def _is_promised(self, link: Link, parent: str) -> bool:
        """The link's words or its address say that it stays with the thing."""
        is_beneath = address(link.url).lies_beneath(address(parent))
        return link.reason in (Signal.SUB_PAGE, Signal.FRAME) or is_beneath

    def _belongs(self, child: str, link: Link, parent: str, record: Record) -> bool:
        site = self._site
        if child in self._listed or _lists_other_things(site, child):
            return False
        name = site.name_of(record)
        bears_name = bool(name) and name in fold(site.load(child).title)
        if link.reason is Signal.FRAME and not site.detail(parent):
            return True
        if (detail := site.detail(child)) and _is_another_thing(site, detail, record, link):
            return False
        is_habit = self._texts[hash(link.text)] >= THINGS_OF_A_HABIT
        return bears_name or is_habit or self._is_promised(link, parent)


def _lists_other_things(site: Site, page: str) -> bool:
    return any(entry.url != page or "price" in entry.fields for entry in site.entries(page))


def _is_another_thing(site: Site, detail: Record, record: Record, link: Link) -> bool:
    """A sub-page may repeat its thing's name and price; a variant or a spare part has its own."""
    if link.reason in (Signal.SUB_PAGE, Signal.FRAME) and "price" not in detail.fields:
        return False
    return is_other_offer(site, detail, record)
