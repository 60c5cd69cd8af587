"""A pure library: bytes in, trees and records out. What is not named here is private."""

from importlib import import_module
from typing import TYPE_CHECKING

from extraction.errors import ExtractionError, LimitError, SchemaError
from extraction.limits import Limits
from extraction.records import Attribute, Evidence, Record
from extraction.version import VERSION as __version__

if TYPE_CHECKING:
    from extraction.page import Page, analyze, extract
    from extraction.schemas import Schema, load_schema
    from extraction.structure.node import Node

__all__ = [
    "Attribute",
    "Evidence",
    "ExtractionError",
    "LimitError",
    "Limits",
    "Node",
    "Page",
    "Record",
    "Schema",
    "SchemaError",
    "__version__",
    "analyze",
    "extract",
    "load_schema",
]

# Imported on first use, so that a command which only reads the store starts at once.
_HOMES = {
    "Node": "structure.node",
    "Page": "page",
    "Schema": "schemas",
    "analyze": "page",
    "extract": "page",
    "load_schema": "schemas",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'extraction' has no attribute {name!r}")
    return getattr(import_module(f"extraction.{_HOMES[name]}"), name)
