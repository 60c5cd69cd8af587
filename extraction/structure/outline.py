"""A tree as flat, plain data, which can be stored and joined with those of other pages."""

from extraction.structure.node import Node

# In reading order: each node's depth, text, XPath, markedness and the addresses that it links to.
Outline = list[tuple[int, str, str, float, list[str]]]


def outline_of(root: Node) -> Outline:
    return [
        (depth, node.text, node.xpath, node.markedness, list((node.links or {}).values()))
        for depth, node in root.walk()
    ]


def tree_of(outline: Outline, page: str | None) -> Node:
    path: list[Node] = []
    for depth, text, xpath, markedness, links in outline:
        node = Node(text, xpath, page, next(iter(links), None), markedness)
        if depth:
            path[depth - 1].children.append(node)
        path[depth:] = [node]
    return path[0]
