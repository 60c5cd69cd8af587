"""A data table's place in the tree: a row is led by its first cell, a cell is under its headers."""

from bisect import bisect_left
from dataclasses import replace

from extraction.structure.node import Node
from extraction.visual.layout import Layout
from extraction.visual.tables import Cell, Row, Table


def table_nodes(table: Table, as_laid_out: list[Node], layout: Layout) -> list[Node]:
    """The rows under their caption and group titles, then the notes that no row holds."""
    texts = _Texts(as_laid_out, layout)
    rows: list[Node] = []
    group: Node | None = None
    for row in table.rows:
        if not row.group:
            group = None
        elif not group or group.text != row.group:
            group = texts.saying(row.group, table)
            rows.append(group)
        (group.children if group else rows).extend(_row(table, row, texts))
    rows += texts.left_over(table)
    captions = [child for child in table.element.children if child.tag == "caption"]
    if captions and (text := layout.text(captions[0])):
        return [replace(texts.of(Cell(captions[0], text)), children=rows)]
    return rows or as_laid_out


def _row(table: Table, row: Row, texts: "_Texts") -> list[Node]:
    filled = [(stack, cell) for stack, cell in zip(table.headers, row.cells, strict=True) if cell]
    if not filled:
        return []
    lead = texts.of(filled[0][1])
    shared: dict[tuple[Cell, ...], Node] = {}
    for stack, cell in filled[1:]:
        parent = lead
        for depth, header in enumerate(stack, 1):
            if stack[:depth] not in shared:
                shared[stack[:depth]] = texts.of(header)
                parent.children.append(shared[stack[:depth]])
            parent = shared[stack[:depth]]
        parent.children.append(texts.of(cell))
    return [lead]


class _Texts:
    """Makes a node for a cell, with the look and the link of the first text in it."""

    def __init__(self, roots: list[Node], layout: Layout) -> None:
        nodes = (node for root in roots for _, node in root.walk())
        self._nodes = sorted(nodes, key=lambda node: node.element.index)
        self._places = [node.element.index for node in self._nodes]
        self._by_text = {node.text: node for node in self._nodes}
        self._page = layout.document.url

    def of(self, cell: Cell) -> Node:
        first = next((node for node in self._inside(cell) if node.text in cell.text), None)
        if first is None:
            return Node(cell.text, cell.element, self._page)
        return replace(first, text=cell.text, element=cell.element, children=[])

    def left_over(self, table: Table) -> list[Node]:
        cells = {cell for row in table.rows for cell in row.cells if cell}
        headers = {cell for stack in table.headers for cell in stack}
        taken = {node for cell in cells | headers for node in self._inside(cell)}
        titles = {row.group for row in table.rows} | {cell.text for cell in headers}
        return [
            replace(node, children=[])
            for node in self._nodes
            if not (node in taken or node.text in titles or node.element.closest("caption"))
        ]

    def _inside(self, cell: Cell) -> list[Node]:
        start = bisect_left(self._places, cell.element.index)
        return self._nodes[start : bisect_left(self._places, cell.element.end)]

    def saying(self, text: str, table: Table) -> Node:
        return replace(
            self._by_text.get(text) or Node(text, table.element, self._page), children=[]
        )
