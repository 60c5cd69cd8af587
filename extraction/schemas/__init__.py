"""What a record is made of: terms, their types and their synonyms."""

from extraction.schemas.labels import CLOSE, LOOSE
from extraction.schemas.loading import BUILT_IN, load_schema
from extraction.schemas.model import Override, Query, Schema, Term, Tolerances

__all__ = [
    "BUILT_IN",
    "CLOSE",
    "LOOSE",
    "Override",
    "Query",
    "Schema",
    "Term",
    "Tolerances",
    "load_schema",
]
