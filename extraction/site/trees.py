"""A document's one tree: each link on a standard path gives way to the tree of its page."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import chain
from typing import NamedTuple

from extraction.discovery.hierarchy import Resolve, arrange
from extraction.discovery.model import Placement, Relation, Signal
from extraction.discovery.navigation import read_navigation
from extraction.discovery.scope import CrawlScope
from extraction.errors import ExtractionError
from extraction.html.urls import address
from extraction.page import Page
from extraction.sdom.slots import path_of
from extraction.site.templates import in_fair_order
from extraction.structure.node import Node, NodeKind, prune
from extraction.values.stock import read_stock
from extraction.vocabulary import fold

NUMBER = re.compile(r"\d{1,9}")
# These work the site, and say nothing of its subject.
CONTROLS = frozenset(
    {Signal.NEXT_PAGE, Signal.PAGE_NUMBER, Signal.EARLIER_PAGE, Signal.FILTER, Signal.BACK}
    | {Signal.BREADCRUMB, Signal.ACTING_ADDRESS, Signal.ACTING_LABEL}
)
# The template is known from so many pages: it is what this share of them say, and at least so many.
TEMPLATE_SAMPLE, TEMPLATE_SHARE, MIN_REPEATS = 8, 0.6, 4


class Branch(NamedTuple):
    """A node of a joined tree. Pages are analysed as `children` reaches them, and not kept."""

    node: Node
    children: Iterator["Branch"]

    @property
    def text(self) -> str:
        return self.node.text

    def walk(self) -> Iterator[tuple[int, Node]]:
        """Its nodes in reading order, each after its depth."""
        yield 0, self.node
        waiting = [self.children]
        while waiting:
            if (child := next(waiting[-1], None)) is None:
                waiting.pop()
            else:
                yield len(waiting), child.node
                waiting.append(child.children)

    def grown(self) -> Node:
        """The whole tree at once."""
        path: list[Node] = []
        for depth, node in self.walk():
            path[depth:] = [replace(node, children=[])]
            if depth:
                path[depth - 1].children.append(path[depth])
        return path[0]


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
    repeated = _repeated(map(analyse, in_fair_order(chain(*members.values()))[:TEMPLATE_SAMPLE]))

    def page_branch(url: str, link: Branch | None = None) -> Branch:
        """What stood beneath the link, such as an entry's price, stays after the page's own."""
        tree = _own_tree(analyse(url), repeated)
        return Branch(tree, chain(beneath_page(url, tree), link.children if link else ()))

    def beneath_page(url: str, tree: Node) -> Iterator[Branch]:
        """A listing's later pages repeat its heading, so only what is beneath that is added."""
        pages = [(_page_order(url), url)]
        while pages:
            _, page = heappop(pages)
            tree = tree if page == url else _own_tree(analyse(page), repeated)
            later = [one for one in members[page] if placements[one].relation is Relation.NEXT]
            linking = _linking_nodes(tree, resolve)
            links: dict[Node | None, list[str]] = defaultdict(list)
            for one in members[page]:
                links[linking.get(one)] += [one] * (one not in later)
            _drop_signposts(tree, set(links), placements[page].path, resolve)
            yield from branches(tree.children, links)
            yield from map(page_branch, links[None])
            for one in later:
                heappush(pages, (_page_order(one), one))

    def branches(nodes: list[Node], links: Mapping[Node | None, list[str]]) -> Iterator[Branch]:
        """A page takes the place of a link that stands alone, and follows one inside a sentence."""
        for node in nodes:
            branch, pages = Branch(node, branches(node.children, links)), links.get(node, [])
            if node.link and pages:
                yield page_branch(pages[0], branch)
            else:
                yield branch
                yield from map(page_branch, pages)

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

    placements = arrange(navigations.items, CrawlScope(index, navigations[index], "site"), resolve)
    whole = {url: replace(place, document=index) for url, place in placements.items()}
    return join_trees(index, whole, by_url.__getitem__, resolve).grown()


def _repeated(pages: Iterable[Page]) -> set[tuple[str, str]]:
    """The texts that most of the pages have in the same place."""
    counts: Counter[tuple[str, str]] = Counter()
    seen = 0
    for page in pages:
        counts.update(set(map(_sighting, page.own_tree.beneath())))
        seen += 1
    return {
        one for one, count in counts.items() if count >= max(TEMPLATE_SHARE * seen, MIN_REPEATS)
    }


def _sighting(node: Node) -> tuple[str, str]:
    return node.text, path_of(node.element)


def _own_tree(page: Page, repeated: set[tuple[str, str]]) -> Node:
    """The page's tree less the site's furniture, its controls and what its template says."""
    tree, prices = page.own_tree, page.view.prices
    navigation = read_navigation(page.view)
    controls = {link.url for link in navigation.links if link.reason in CONTROLS}
    values = {child for _, node in tree.walk() if node.label for child in node.children}

    def is_the_template_s(node: Node) -> bool:
        if node.children or node in values or _sighting(node) not in repeated:
            return False
        # Things may well cost the same, and all be in stock.
        return not (prices.among(node.runs) or read_stock(fold(node.text)))

    prune(tree, lambda node: node.link in controls or is_the_template_s(node))
    if not tree.text and len(tree.children) == 1:
        return tree.children[0]
    text = tree.text or page.view.layout.document.title
    return replace(tree, text=text, link=None, kind=NodeKind.HEADING)


def _drop_signposts(
    tree: Node, linking: set[Node | None], titles: Sequence[str], resolve: Resolve
) -> None:
    """The joined tree has no use for running heads, nor for more links to pages that it holds."""
    values = {child for _, node in tree.walk() if node.label for child in node.children}

    def is_signpost(node: Node) -> bool:
        if node.children or node in linking or node in values:
            return False
        return node.text in (tree.text, *titles) or bool(
            node.link and resolve(node.link.partition("#")[0])
        )

    prune(tree, is_signpost)


def _linking_nodes(tree: Node, resolve: Resolve) -> dict[str, Node]:
    """For each page linked to, the best node that links to it: a name, not "More" or a sentence."""
    found: dict[str, Node] = {}
    for node in sorted(tree.beneath(), key=lambda one: (one.link is None, -one.weight)):
        for link in (node.links or {}).values():
            if page := resolve(link.partition("#")[0]):
                found.setdefault(page, node)
    return found


def _page_order(url: str) -> list[int]:
    """A pager's window may give the last page before those in between."""
    return [int(number) for number in NUMBER.findall(url)]
