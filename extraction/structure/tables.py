"""A data table's place in the tree: a row is led by its first cell, a cell is under its headers."""

from dataclasses import replace

from extraction.schemas import Term
from extraction.schemas.labels import Terminology
from extraction.structure.excerpt import Excerpt, excerpts_of
from extraction.structure.labels import find_labels
from extraction.structure.node import Node, NodeKind, make_node
from extraction.structure.pairs import pairs_in_line
from extraction.values.characters import without_colon
from extraction.visual.layout import Layout
from extraction.visual.tables import Cell, Row, Table
from extraction.vocabulary import fold

# Under these a second column says what the first one's label stands for.
GENERAL_TERMS = ("description", "spec", "remark")


def is_headed(table: Table, terminology: Terminology[Term]) -> bool:
    """Whether headers rule several rows. With labels among its data it only sets pairs abreast."""
    if not table.has_headers or len(table.rows) < 2:
        return False
    cells = (cell for row in table.rows[1:] for cell in row.cells if cell)
    return not (table.transposed and any(terminology.exact(fold(cell.text)) for cell in cells))


class TableTree:
    def __init__(self, layout: Layout, table: Table, terminology: Terminology[Term]) -> None:
        self._layout, self._table, self._terminology = layout, table, terminology
        self._headers = {cell: self._node(cell) for stack in table.headers for cell in stack}
        named = terminology.closest(table.labels[-1])
        is_general = named is None or named.meaning.name in GENERAL_TERMS
        self._lists_pairs = len(table.headers) == 2 and is_general and not table.transposed

    def roots(self) -> list[Node]:
        """The rows under their caption and group titles, then the notes that no row holds."""
        roots: list[Node] = []
        group: Node | None = None
        title = None
        for row in self._table.rows:
            if row.title is not title:
                title = row.title
                group = replace(self._node(title), kind=NodeKind.HEADING) if title else None
                roots += [group] if group else []
            (group.children if group else roots).extend(self._row(row))
        notes = self._notes()
        if notes and notes[0].element.closest("caption"):
            return [replace(notes[0], children=[*roots, *notes[1:]], kind=NodeKind.HEADING)]
        return roots + notes

    def _row(self, row: Row) -> list[Node]:
        table = self._table
        filled = [(column, cell) for column, cell in enumerate(row.cells) if cell]
        if not filled:
            return []
        lead = replace(self._node(filled[0][1]), kind=NodeKind.ROW)
        texts = [cell.text if cell else "" for cell in row.cells]
        lead.cells = list(zip(table.labels, texts, strict=True))
        if self._lists_pairs and len(filled) == 2:
            lead.label = without_colon(lead.text)
            lead.children.append(self._cell(filled[1][1]))
            return [lead]
        shared: dict[tuple[Cell, ...], Node] = {}
        for column, cell in filled[1:]:
            parent, stack = lead, table.headers[column]
            for depth, header in enumerate(stack, 1):
                if stack[:depth] not in shared:
                    shared[stack[:depth]] = replace(self._headers[header], children=[])
                    parent.children.append(shared[stack[:depth]])
                parent = shared[stack[:depth]]
                parent.kind = NodeKind.COLUMN_LABEL
            if stack:
                parent.label = table.labels[column]
            parent.children.append(self._cell(cell))
        return [lead]

    def _cell(self, cell: Cell) -> Node:
        """A cell that crowds several facts rules each, when one of its labels is known."""
        node = self._node(cell)
        for excerpt in node.excerpts if ":" in fold(cell.text) else ():
            pairs = list(pairs_in_line(excerpt.line, find_labels(excerpt.line, self._terminology)))
            if any(self._terminology.closest(pair.name) for pair in pairs):
                node.children += [pair.node(self._layout) for pair in pairs]
        return node

    def _node(self, cell: Cell) -> Node:
        layout = self._layout
        depth = layout.style(cell.element).hidden
        shown = [run for run in layout.runs_in(cell.element) if run.style.hidden <= depth]
        if not (excerpts := excerpts_of(shown)):
            return Node(cell.text, cell.element, layout.document.url)
        node = make_node(layout, excerpts)
        node.text, node.place = cell.text, cell.element
        return node

    def _notes(self) -> list[Node]:
        layout, table = self._layout, self._table
        cells = {cell for row in table.rows for cell in (row.title, *row.cells) if cell}
        taken = {
            line for cell in (*cells, *self._headers) for line in layout.lines_in(cell.element)
        }
        headers = {cell.text for cell in self._headers}
        return [
            make_node(layout, [Excerpt.whole(line)])
            for line in layout.lines_in(table.element)
            if line not in taken and line.text not in headers
        ]
