"""Records from what a page lists: the entries of its listings and the rows of its tables.

`entries` and `rows` make products, `filling` their fields. `anything` serves the schema `any`.
"""

from extraction.sdom.listed.anything import read_anything
from extraction.sdom.listed.entries import read_listing
from extraction.sdom.listed.rows import read_price_table

__all__ = ["read_anything", "read_listing", "read_price_table"]
