"""The language module: it splits crowded text into labels and values."""

import re
from dataclasses import dataclass

from extraction.vocabulary import Phrases


@dataclass(frozen=True, slots=True)
class Part:
    """A label, less its colon, and its value, which is `text[start:end]` and may be empty."""

    label: str
    value: str
    start: int
    end: int


def split_labelled(text: str, labels: Phrases) -> list[Part]:
    """The text's labelled parts, in order. `labels` are those known to need no colon."""
    found = re.match(r"([^:：]+)[:：]\s*(.*)", text)
    return [Part(found[1], found[2], *found.span(2))] if found else []
