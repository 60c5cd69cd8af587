"""What the finders of typed values give."""

from typing import Any, NamedTuple


class Found(NamedTuple):
    """A JSON value, and where it stands in the text that it was read from."""

    value: Any
    start: int
    end: int
