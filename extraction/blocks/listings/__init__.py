"""Listings: repeated entries of like look, and which of them the page is about.

`choosing` runs these steps, on the `stretches` and `groups` that are best read first:

1. `repeats` finds like siblings; `levels` and `outranking` settle which of nested groups are the
   entries. `loose` and `lone` find the listings that this misses.
2. `selling` tells which groups are goods, by their words and `price_tags`.
3. `standing` weighs them, `sections` parts them at `controls`, and `asides` drops side boxes.
4. `entries` gives each its link and picture, `names` picks its name among its `pieces`, and
   `strays` drops those that are no products.
"""

from extraction.blocks.listings.choosing import Listings
from extraction.blocks.listings.entries import describe_entries

__all__ = ["Listings", "describe_entries"]
