"""Giving each page one parent, so that the standard navigation paths form a tree."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush

from extraction.discovery.hierarchy.candidates import Candidates
from extraction.discovery.hierarchy.cutting import Branches, find_documents
from extraction.discovery.hierarchy.evidence import NO_SIGN, Sign, reason_of, relation_of, weight_of
from extraction.discovery.hierarchy.site import Member, Pages, Resolve, SiteGraph
from extraction.discovery.model import Placement, Relation, Role
from extraction.discovery.scope import CrawlScope
from extraction.discovery.territory import Standing

START = "start"
UNLINKED = "unlinked"
# Pages whose every candidate proved to be beneath them are offered the placed pages' links.
MAX_SECOND_LOOKS = 2
# A chain of pages, each known only from the one before, must not give ever longer paths.
MAX_PATH_LENGTH = 12


def arrange(pages: Pages, scope: CrawlScope, resolve: Resolve) -> Mapping[str, Placement]:
    """The place of each page in scope, parents before their children.

    `pages` is called several times. `resolve` gives the stored page's URL for any of its
    addresses, and None for a page that is not stored.
    """
    site = SiteGraph(pages, scope, resolve)
    tree = _grow(site)
    return _placements(site, tree, find_documents(site, tree))


def _grow(site: SiteGraph) -> Branches:
    candidates = Candidates(site)
    candidates.gather()
    tree: Branches = {site.start: (site.start, NO_SIGN)}
    _attach(site, tree)
    for _ in range(MAX_SECOND_LOOKS):
        waiting = {member for member in site.ranked if member not in tree and member.candidates}
        if not waiting:
            break
        for member in waiting:
            member.candidates = {}
        candidates.offer_links(lambda source, target: source in tree and target not in tree)
        for member in site.ranked:
            candidates.drop_strangers(member)
        _attach(site, tree)
    for member in site.ranked:
        if member not in tree and member.standing is Standing.INSIDE:
            tree[member] = site.start, NO_SIGN
        member.candidates.clear()
    return tree


def _attach(site: SiteGraph, tree: Branches) -> None:
    """Grow the tree from what it holds. A page takes a lesser parent only when no page can
    take its best one, and of equal parents the one that joined first."""
    offers: dict[Member, list[tuple[int, Member]]] = defaultdict(list)
    for member in site.ranked:
        if member not in tree and member.candidates:
            best = max(map(weight_of, member.candidates.values()))
            for parent, signs in member.candidates.items():
                offers[parent].append((best - weight_of(signs), member))
    queue: list[tuple[bool, int, int, int, int]] = []

    def open_offers(parent: Member) -> None:
        for loss, member in offers.pop(parent, ()):
            cost = -weight_of(member.candidates[parent]) if loss else 0
            heappush(queue, (loss > 0, cost, len(tree), member.rank, parent.rank))

    for parent in tree:
        open_offers(parent)
    while queue:
        *_, rank, parent_rank = heappop(queue)
        member, parent = site.ranked[rank], site.ranked[parent_rank]
        if member not in tree:
            signs = member.candidates[parent]
            tree[member] = (_shared_parent(tree, parent) if Sign.BESIDE in signs else parent), signs
            open_offers(member)


def _shared_parent(tree: Branches, neighbour: Member) -> Member:
    """The parent of a page that is known only as another's neighbour."""
    parent, signs = tree[neighbour]
    while tree[parent][0] is not parent and (parent.role is Role.DETAIL or Sign.SUB_PAGE in signs):
        parent, signs = tree[parent]
    return parent


def _placements(site: SiteGraph, tree: Branches, indexes: set[Member]) -> dict[str, Placement]:
    start = site.start
    named = (start.title,) if start.title and not site.scope.territory.is_top else ()
    placed = {start.url: Placement(None, start.url, named, Relation.DOWN, START)}
    for member, (parent, signs) in tree.items():
        if member is start:
            continue
        above, relation = placed[parent.url], relation_of(signs)
        path = above.path
        is_view = member.role is Role.CATALOGUE and member.title == parent.title
        if relation is Relation.DOWN and member.title and not is_view:
            path = (*path[: MAX_PATH_LENGTH - 1], member.title)
        document = member.url if member in indexes else above.document
        reason = reason_of(signs) if signs else UNLINKED
        placed[member.url] = Placement(parent.url, document, path, relation, reason)
    return placed
