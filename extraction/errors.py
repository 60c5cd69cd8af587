"""Everything that the library raises."""


class ExtractionError(Exception):
    """A page or a request that the library cannot serve. The message names the cause."""


class LimitError(ExtractionError):
    """A page is past one of the limits. The message names the limit."""


class SchemaError(ExtractionError):
    """A schema is unknown or wrongly written."""
