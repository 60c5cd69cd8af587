"""What loading a page gives."""

import os
from dataclasses import dataclass, field
from typing import Any

from crawler.limits import limits_of
from extraction.limits import Limits
from extraction.page import Page, analyze


@dataclass(slots=True)
class Fetched:
    body: bytes
    # After redirects. A file has none.
    url: str | None = None
    # What the server declared.
    encoding: str | None = None
    # By the addresses that the page gives them. One that could not be had is empty.
    stylesheets: dict[str, bytes] = field(default_factory=dict)
    limits: Limits = field(default_factory=lambda: limits_of(os.environ))

    def analyze(self, **options: Any) -> Page:
        """`options` are further keywords of `extraction.analyze`."""
        return analyze(
            self.body,
            self.url,
            self.encoding,
            stylesheets=self.stylesheets,
            limits=self.limits,
            **options,
        )
