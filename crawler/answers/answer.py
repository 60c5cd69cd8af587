"""What all answers have in common."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


class Answer(msgspec.Struct, kw_only=True, rename={"id": "_id"}):
    def to_dict(self) -> dict[str, Any]:
        """As `--format jsonl` prints it: money is a decimal string, and a time ISO 8601."""
        row: dict[str, Any] = msgspec.to_builtins(self)
        return row


def begun(stream: Iterator[T]) -> Iterator[T]:
    """The same stream, run to its first item, so that a bad argument is raised by the call."""
    return chain(list(islice(stream, 1)), stream)
