"""Listings: repeated entries of like look, and which of them the page is about.

`choosing` runs these passes, on the `stretches` and groups that are best read first:

    repeats    which siblings are alike
    nesting    which of nested groups are the entries, and not their rows or their parts
    selling    which groups are goods, by their `price_tags`, words and addresses
    lone       the one card of a page on which nothing repeats
    landmarks  which group weighs most, by its region, the title, a toolbar and a pager
    asides     whether even that one is only a side box
    entries    each entry's link and picture, and which entries are no products
"""

from extraction.blocks.listings.choosing import Listings
from extraction.blocks.listings.entries import describe_entries

__all__ = ["Listings", "describe_entries"]
