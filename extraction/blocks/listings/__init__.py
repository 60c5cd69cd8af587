"""Listings: repeated entries of like look, and which of them the page is about."""

from extraction.blocks.listings.choosing import Listings
from extraction.blocks.listings.entries import describe_entries

__all__ = ["Listings", "describe_entries"]
