"""Building the logical structure tree.

Phase one nests the text elements as their areas nest: each area becomes a `Part` of its parent.
Phase two orders the parts within each area, so that a heavier one rules the lighter ones after it.
"""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from extraction.structure.node import Node
from extraction.structure.ordering import Part, order_by_weight
from extraction.structure.tables import table_nodes
from extraction.visual.areas import Area, Line
from extraction.visual.layout import Layout
from extraction.visual.tables import Table
from extraction.visual.text import COLONS, SIZE_FACTOR, TextElement, text_elements

# A term and a row header name what follows them, whatever their look.
NAMED_BY = {"dd": "dt", "td": "th"}


def build_tree(layout: Layout, tables: Sequence[Table] = ()) -> Node:
    """The page's tree. In `tables`, each cell goes under its headers."""
    by_element = {table.element: table for table in tables if table.has_headers}
    parts: dict[Area, Part] = {}
    for area in reversed(list(_areas(layout.root))):
        children = [
            (parts.pop(child), child.element.tag)
            if isinstance(child, Area)
            else (_line_part(layout, child), "")
            for child in area.children
        ]
        parts[area] = _area_part(area, _with_named_values(children))
        if table := by_element.get(area.element):
            parts[area].roots = table_nodes(table, parts[area].roots, layout)
    return _rooted(layout, parts[layout.root].roots)


def _areas(root: Area) -> Iterator[Area]:
    """Every area, each before those inside it."""
    waiting = [root]
    while waiting:
        area = waiting.pop()
        yield area
        waiting.extend(child for child in area.children if isinstance(child, Area))


def _area_part(area: Area, parts: list[Part]) -> Part:
    """An area of one line competes in its parent as that line; a larger one rules nothing more."""
    if area.end - area.start == 1:
        return parts[0]
    if len(parts) == 2 and parts[0].heir and parts[0].heir.text.endswith(COLONS):
        # A label and its value, which may well be the larger of the two.
        parts[0].heir.children += parts.pop().roots
    hidden = min((part.hidden for part in parts), default=0)
    return Part(order_by_weight(parts, hidden), hidden=hidden)


def _line_part(layout: Layout, line: Line) -> Part:
    nodes = [_node(layout, text) for text in text_elements(line, layout.default)]
    if len(nodes) == 1:
        return Part(nodes, heir=nodes[0], hidden=line.hidden)
    roots = _order_within_line(nodes)
    last = roots[-1]
    # A label whose value stands beside it is done; a heading with a note in it is still a heading.
    rules_on = not last.children if last.text.endswith(COLONS) else last.markedness >= SIZE_FACTOR
    return Part(roots, heir=last if rules_on else None, hidden=line.hidden)


def _order_within_line(nodes: list[Node]) -> list[Node]:
    """As by weight, but what follows a colon is that label's value however large it is."""
    parts: list[Part] = []
    for node in nodes:
        label = parts[-1].heir if parts else None
        if label and label.text.endswith(COLONS) and not node.text.endswith(COLONS):
            label.children.append(node)
        else:
            # In a row of links the first is heavier only for standing first.
            parts.append(Part([node], heir=None if node.link else node))
    return order_by_weight(parts, 0)


def _with_named_values(children: list[tuple[Part, str]]) -> list[Part]:
    """The parts, with each `dd` put under its `dt`, and each `td` under its row's `th`."""
    parts: list[Part] = []
    name: Node | None = None
    name_tag = ""
    for part, tag in children:
        if name and NAMED_BY.get(tag) == name_tag:
            name.children += part.roots
            parts[-1].heir = None
        else:
            parts.append(part)
            name, name_tag = part.roots[-1], tag
    return parts


def _node(layout: Layout, text: TextElement) -> Node:
    first, document = text.runs[0], layout.document
    return Node(
        text=text.text,
        element=first.element.common_ancestor(text.runs[-1].element),
        page=document.url,
        link=document.resolve(first.link.attrs["href"]) if first.link else None,
        markedness=text.markedness,
        weight=text.weight,
        hidden=first.style.hidden > 0,
    )


def _rooted(layout: Layout, roots: list[Node]) -> Node:
    """One tree, under the page's title: its heading, or else its `<title>`."""
    document = layout.document
    if len(roots) == 1:
        return roots[0]
    headings = [root for root in roots if root.markedness >= SIZE_FACTOR and not root.hidden]
    named = [root for root in headings if root.text.lower() in document.title.lower()]
    title = max(named or headings, key=attrgetter("weight"), default=None)
    if title is None or (not named and sum(one.weight == title.weight for one in headings) > 1):
        element = document.first("title") or document.root
        return Node(document.title, element, document.url, children=roots)
    place = roots.index(title)
    title.children = [*roots[:place], *title.children, *roots[place + 1 :]]
    return title
