"""A pure library: bytes in, trees and records out. What is not named here is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from extraction.errors import ExtractionError, LimitError, SchemaError
from extraction.limits import Limits
from extraction.records import Attribute, Evidence, Record
from extraction.version import VERSION as __version__

if TYPE_CHECKING:
    from extraction.page import Page, analyze, extract
    from extraction.query import Match, Query, pathfix
    from extraction.schemas import Schema, load_schema
    from extraction.site.trees import join_pages
    from extraction.structure.node import Node

__all__ = [
    "Attribute",
    "Evidence",
    "ExtractionError",
    "LimitError",
    "Limits",
    "Match",
    "Node",
    "Page",
    "Query",
    "Record",
    "Schema",
    "SchemaError",
    "__version__",
    "analyze",
    "extract",
    "join_pages",
    "load_schema",
    "pathfix",
]

# Imported on first use, so that a command which only reads the store starts at once.
_HOMES = {
    "Match": "query",
    "Node": "structure.node",
    "Page": "page",
    "Query": "query",
    "Schema": "schemas",
    "analyze": "page",
    "extract": "page",
    "join_pages": "site.trees",
    "load_schema": "schemas",
    "pathfix": "query",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'extraction' has no attribute {name!r}")
    return getattr(import_module(f"extraction.{_HOMES[name]}"), name)
