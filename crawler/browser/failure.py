"""A script, or a piece of data, that a page in the browser could not load."""

from dataclasses import dataclass


@dataclass(slots=True, frozen=True)
class Failure:
    cause: str
    # Whether it was asked of the page's own host. Other hosts mostly serve adverts and counters.
    is_own: bool
