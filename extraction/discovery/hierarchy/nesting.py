"""What menus and tables of contents say of the site's tree."""

from itertools import pairwise

from extraction.discovery.anchors import label_of
from extraction.discovery.hierarchy.site import Member, SiteGraph
from extraction.discovery.model import Link, LinkKind, Role, Signal
from extraction.vocabulary import phrases

# The share of a table of contents that keeps the reading order. An index of terms does not.
IN_READING_ORDER = 0.8


class Nesting:
    """For each page, the one beneath which the best-placed source nests it."""

    def __init__(self, site: SiteGraph) -> None:
        self._site = site
        # The ranks of the source and of the parent that it shows.
        self._claims: dict[Member, tuple[int, int]] = {}

    def parent_of(self, member: Member) -> Member | None:
        claim = self._claims.get(member)
        return self._site.ranked[claim[1]] if claim else None

    def note(self, source: Member, links: list[tuple[Link, Member]]) -> None:
        """Menus, and the contents of a book or an ancestor, show the tree; other lists need not."""
        if not any(link.under for link, _ in links):
            return
        site = self._site
        # An untitled page may be a menu in a frame.
        items = [pair for pair in links if pair[0].reason == Signal.CONTENTS or not source.title]
        is_book = _are_a_books_contents(items)
        is_contents = site.scope.territory.is_contents(source.url)
        for link, target in links:
            is_above = is_contents or source in (site.start, site.heads.get(target))
            is_menu = link.reason in (Signal.MENU, Signal.SUBMENU)
            if link.under and (is_menu or (link.kind is LinkKind.DOWN and (is_above or is_book))):
                self._claim(source, site.member_at(link.under), target)
        if is_book and len(items) > site.most and _stands_apart(source):
            for link, target in items:
                if not link.under:
                    self._claim(source, site.start, target)

    def _claim(self, source: Member, parent: Member | None, target: Member) -> None:
        if parent and parent is not target and parent.role is not Role.DETAIL:
            claim = source.rank, parent.rank
            self._claims[target] = min(claim, self._claims.get(target, claim))


def _are_a_books_contents(items: list[tuple[Link, Member]]) -> bool:
    in_order = [later.is_read_after(one) for (_, one), (_, later) in pairwise(items)]
    is_nested = any(link.under for link, _ in items)
    return is_nested and sum(in_order) > IN_READING_ORDER * len(in_order)


def _stands_apart(contents: Member) -> bool:
    """The contents may have a page of their own, which is no chapter's parent."""
    return contents.reading is None or label_of(contents.title) in phrases("navigation", "aid").all
