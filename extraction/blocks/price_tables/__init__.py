"""Price tables: the tables whose rows are goods.

`finding` tries each table, and `columns` says what its columns mean, helped by the `notes` above
it. `stacked` reads the cards that a layout table cuts into rows.
"""

from extraction.blocks.price_tables.finding import find_price_tables
from extraction.blocks.price_tables.notes import note_on_prices

__all__ = ["find_price_tables", "note_on_prices"]
