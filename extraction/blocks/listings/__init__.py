"""Listings: repeated entries of like look, and which of them the page is about."""

from extraction.blocks.listings.choosing import find_listings
from extraction.blocks.listings.entries import describe_entries

__all__ = ["describe_entries", "find_listings"]
