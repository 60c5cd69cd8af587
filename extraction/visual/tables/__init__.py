"""Data tables, with the hierarchy of their headers.

Begin with `model` and `finding`, which runs the steps: `grids` finds rows of cells, `joining` mends
split tables, `spans` places each cell, `headers` tells the head from the `contents` beneath it,
`rows` drops those that are no data, and `columns` those that only make room.
"""

from extraction.visual.tables.finding import find_tables
from extraction.visual.tables.model import Cell, Row, Table

__all__ = ["Cell", "Row", "Table", "find_tables"]
