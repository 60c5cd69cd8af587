"""A document's one tree: each link on a standard path gives way to the tree of its page."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

from extraction.blocks.regions import Region
from extraction.discovery.hierarchy import Resolve, arrange
from extraction.discovery.model import Placement, Relation, Signal
from extraction.discovery.navigation import read_navigation
from extraction.discovery.scope import Scope
from extraction.errors import ExtractionError
from extraction.html.urls import address
from extraction.page import Page
from extraction.structure.node import Node

NUMBER = re.compile(r"\d{1,9}")
# These work the site, and say nothing of its subject.
CONTROLS = frozenset(
    {Signal.NEXT_PAGE, Signal.PAGE_NUMBER, Signal.EARLIER_PAGE, Signal.FILTER, Signal.BACK}
    | {Signal.BREADCRUMB, Signal.ACTING_ADDRESS, Signal.ACTING_LABEL}
)
OWN_REGIONS = frozenset({Region.CONTENT, Region.FEATURED})


class Branch(NamedTuple):
    """A node of a joined tree. Pages are analysed as `children` reaches them, and not kept."""

    node: Node
    children: Iterator["Branch"]

    @property
    def text(self) -> str:
        return self.node.text

    def grown(self) -> Node:
        """The whole tree at once."""
        root = replace(self.node, children=[])
        waiting = [(root, self.children)]
        while waiting:
            parent, children = waiting.pop()
            for child in children:
                parent.children.append(replace(child.node, children=[]))
                waiting.append((parent.children[-1], child.children))
        return root


def join_trees(
    index: str,
    placements: Mapping[str, Placement],
    analyse: Callable[[str], Page],
    resolve: Resolve,
) -> Branch:
    """The tree of the page `index` and of all beneath it in its document, less the template."""
    members: dict[str | None, list[str]] = defaultdict(list)
    for url, place in placements.items():
        if place.document == placements[index].document:
            members[place.parent].append(url)

    def page_branch(url: str, link: Branch | None = None) -> Branch:
        """What stood beneath the link, such as an entry's price, stays after the page's own."""
        tree = _own_tree(analyse(url))
        kept = link.children if link else ()
        return Branch(tree, chain(beneath_page(url, tree), kept))

    def beneath_page(url: str, tree: Node) -> Iterator[Branch]:
        """A listing's later pages repeat its heading, so only what is beneath that is added."""
        pages = [(_page_order(url), url)]
        while pages:
            _, page = heappop(pages)
            tree = tree if page == url else _own_tree(analyse(page))
            later = [one for one in members[page] if placements[one].relation is Relation.NEXT]
            linking = _linking_nodes(tree, resolve)
            links = {linking.get(one, one): one for one in members[page] if one not in later}
            yield from (node_branch(child, links) for child in tree.children)
            yield from (page_branch(one) for link, one in links.items() if link == one)
            for one in later:
                heappush(pages, (_page_order(one), one))

    def node_branch(node: Node, links: Mapping[Node | str, str]) -> Branch:
        branch = Branch(node, (node_branch(child, links) for child in node.children))
        return page_branch(links[node], branch) if node in links else branch

    return page_branch(index)


def join_pages(pages: Sequence[Page]) -> Node:
    """The joined tree of analysed pages. The first is the index page, and each has its `url`."""
    by_url = {page.url: page for page in pages if page.url}
    if not pages or any(not page.url for page in pages):
        raise ExtractionError("joining needs at least one page, and the url of each")
    navigations = {url: read_navigation(page.view) for url, page in by_url.items()}
    by_address = {address(url): url for url in reversed(by_url)}
    index = next(iter(by_url))

    def resolve(url: str) -> str | None:
        return by_address.get(address(url))

    placements = arrange(navigations.items, Scope(index, navigations[index], "site"), resolve)
    whole = {url: replace(place, document=index) for url, place in placements.items()}
    return join_trees(index, whole, by_url.__getitem__, resolve).grown()


def _own_tree(page: Page) -> Node:
    """A copy of the page's tree in which what the template held has risen to take its place."""
    regions = page.view.regions
    navigation = read_navigation(page.view)
    controls = {link.url for link in navigation.links if link.reason in CONTROLS}
    top = replace(page.tree, children=[])
    waiting = [(child, top) for child in reversed(page.tree.children)]
    while waiting:
        node, parent = waiting.pop()
        if regions.of(node.element) in OWN_REGIONS and node.link not in controls:
            kept = replace(node, children=[])
            parent.children.append(kept)
            parent = kept
        waiting += ((child, parent) for child in reversed(node.children))
    is_template = not top.text or regions.of(top.element) not in OWN_REGIONS
    if is_template and len(top.children) == 1:
        return top.children[0]
    return replace(top, text=page.view.layout.document.title, link=None) if is_template else top


def _linking_nodes(tree: Node, resolve: Resolve) -> dict[str, Node]:
    """For each page linked to, the weightiest node that links to it: a name, not "More"."""
    found: dict[str, Node] = {}
    for depth, node in tree.walk():
        page = resolve(node.link.partition("#")[0]) if depth and node.link else None
        if page and (page not in found or node.weight > found[page].weight):
            found[page] = node
    return found


def _page_order(url: str) -> list[int]:
    """A pager's window may give the last page before those in between."""
    return [int(number) for number in NUMBER.findall(url)]
