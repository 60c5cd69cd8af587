"""Joining a document's pages: their trees into one tree, their readings into whole records."""

from extraction.joining.records import join_records
from extraction.joining.trees import join_pages, join_trees

__all__ = ["join_pages", "join_records", "join_trees"]
