"""Data tables, with the hierarchy of their headers."""

from extraction.visual.tables.finding import find_tables
from extraction.visual.tables.model import Cell, Row, Table

__all__ = ["Cell", "Row", "Table", "find_tables"]
