"""Harvested values as plain text."""

import re
from collections.abc import Mapping

# Control characters, and those that turn the direction of the text after them.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Harvested text made safe for a terminal, on one line."""
    return UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list | tuple):
        return ", ".join(map(cell_text, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {cell_text(one)}" for name, one in value.items())
    return str(value)
