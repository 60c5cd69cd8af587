"""Making one tree of a page's forest, with the title for its root."""

from collections.abc import Sequence

from extraction.structure.excerpt import Excerpt
from extraction.structure.node import Node, NodeKind, make_node
from extraction.visual.layout import Layout


def rooted(layout: Layout, forest: list[Node], title: Sequence[Excerpt], name: str) -> Node:
    """All the page beneath its title, in reading order. `name` stands in for one not shown."""
    path = _path_to(forest, title[0]) if title else []
    if not path:
        if len(forest) == 1 and not name:
            return forest[0]
        document = layout.document
        element = document.first("title") or document.root
        return Node(name, element, document.url, children=forest, kind=NodeKind.HEADING)
    root = make_node(layout, title, NodeKind.HEADING)
    holder = path[-1]
    before, after = _rest_of(layout, holder, title)
    middle = [*before, *after, *holder.children]
    # What ruled the title keeps only what came before it.
    for parent, child in zip(path[-2::-1], path[::-1], strict=False):
        place = parent.children.index(child)
        middle += parent.children[place + 1 :]
        del parent.children[place + (child is not holder) :]
    place = forest.index(path[0])
    root.children = [*forest[: place + (path[0] is not holder)], *middle, *forest[place + 1 :]]
    return root


def _path_to(forest: list[Node], title: Excerpt) -> list[Node]:
    """The nodes from the top down to the one in which the title begins."""
    for top in forest:
        path: list[Node] = []
        for depth, node in top.walk():
            path[depth:] = [node]
            for line, start, end in node.excerpts:
                if line is title.line and start <= title.start < end:
                    return path
    return []


def _rest_of(
    layout: Layout, holder: Node, title: Sequence[Excerpt]
) -> tuple[list[Node], list[Node]]:
    """What the title's node holds besides: a badge before it, a code or a price after it."""
    first, last = title[0], title[-1]
    before, after = [], []
    for excerpt in holder.excerpts:
        index = excerpt.line.index
        if index <= first.line.index:
            before.append(
                excerpt._replace(end=first.start) if excerpt.line is first.line else excerpt
            )
        if index >= last.line.index:
            after.append(excerpt._replace(start=last.end) if excerpt.line is last.line else excerpt)

    def nodes(excerpts: list[Excerpt]) -> list[Node]:
        return [make_node(layout, [one.stripped(" -–—|,:")]) for one in excerpts if one.has_words]

    return nodes(before), nodes(after)
