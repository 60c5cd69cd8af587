"""What could be a term's value, and what speaks for it and against it."""

from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from extraction.html.element import Element
from extraction.records import USERS_METHODS, Method
from extraction.schemas.labels import label_key, unaccented
from extraction.vocabulary import fold

# Named facts that a reader would agree with. weights.toml says what each means.
Features = dict[str, float]


class Sign(NamedTuple):
    """How sure a sum's currency is, and all that its sign may mean. A bare number may mean any."""

    sureness: float
    possible: tuple[str, ...]


class Candidate(msgspec.Struct, omit_defaults=True, eq=False):
    """A typed value in one place. That of a repeated term is a list."""

    term: str
    value: Any
    # As shown.
    text: str
    element: Element | None = None
    features: Features = {}
    # Its place in `Layout.lines`; None for what only the markup says.
    line: int | None = None
    method: Method = "visual"
    label: str | None = None
    # The fields that are read in the same place, as a price's currency is.
    extras: dict[str, Any] = {}
    sign: Sign | None = None
    # The term and the key of the value that it goes with, as a former price goes with a price.
    basis: tuple[str, str] | None = None
    # What a finder made it of, for later finders.
    source: Any = None
    score: float = 0.0
    # Where it stood, once its page is gone.
    page: str | None = None
    xpath: str = ""
    slot: str = ""

    @property
    def place(self) -> Element:
        assert self.element is not None, "a candidate that was stored has no element"
        return self.element

    @property
    def key(self) -> str:
        """The value, less what does not tell two values apart."""
        return key_of(self.value)

    @property
    def is_users(self) -> bool:
        return self.method in USERS_METHODS

    @property
    def words(self) -> str:
        """The value, or its first item, as text."""
        return str(self.value[0] if isinstance(self.value, list) else self.value)


def key_of(value: object) -> str:
    return _text_key(value) if isinstance(value, str) else repr(value)


@lru_cache(maxsize=8192)
def _text_key(text: str) -> str:
    if text.isascii() and text.count(".") == 1 and text.replace(".", "").isdigit():
        return f"{Decimal(text).normalize():f}"
    return unaccented(label_key(fold(text))) or text
