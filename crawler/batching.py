"""Streams are worked on a batch at a time, so that memory does not grow with a site."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH = 250


def batches(things: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    stream = iter(things)
    while batch := list(islice(stream, size)):
        yield batch
