"""What a record is made of: terms, their types and their synonyms.

Begin with `model`. `loading` finds a schema's file, `checking` reads its tables and words the
errors, and `building` makes the `Schema`. `labels` matches a page's labels to its terms. The built-
in schemas are the TOML files here.
"""

from extraction.schemas.labels import CLOSE, LOOSE
from extraction.schemas.loading import BUILT_IN, load_schema
from extraction.schemas.model import Lesson, Override, Query, Schema, Term, Tolerances

__all__ = [
    "BUILT_IN",
    "CLOSE",
    "LOOSE",
    "Lesson",
    "Override",
    "Query",
    "Schema",
    "Term",
    "Tolerances",
    "load_schema",
]
