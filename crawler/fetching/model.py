"""What loading a page gives."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Fetched:
    body: bytes
    # After redirects. A file has none.
    url: str | None = None
    # What the server declared.
    encoding: str | None = None
    # By the addresses that the page gives them. One that could not be had is empty.
    stylesheets: dict[str, bytes] = field(default_factory=dict)
