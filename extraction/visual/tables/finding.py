"""Finding a page's data tables."""

from extraction.visual.layout import Layout
from extraction.visual.tables.model import Cell, Row, Table


def find_tables(layout: Layout) -> list[Table]:
    """The page's data tables, in order."""
    tables = []
    for element in layout.document.all("table"):
        rows = [
            [Cell(cell, layout.text(cell)) for cell in row.children]
            for row in layout.document.all("tr", element)
        ]
        if len(rows) > 1 and all(cell.element.tag == "th" for cell in rows[0]):
            body = [Row([*row]) for row in rows[1:] if len(row) == len(rows[0])]
            tables.append(Table(element, [(cell,) for cell in rows[0]], body))
    return tables
