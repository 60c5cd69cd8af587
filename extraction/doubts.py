"""What a harvest suspects of its own result."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Doubt:
    kind: str
    message: str
    count: int
    # Addresses of pages that show it.
    examples: list[str]
    # The command or argument that would settle it.
    advice: str
