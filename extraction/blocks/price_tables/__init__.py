"""Price tables: the tables whose rows are goods."""

from extraction.blocks.price_tables.finding import find_price_tables
from extraction.blocks.price_tables.notes import note_on_prices

__all__ = ["find_price_tables", "note_on_prices"]
