"""Which links a harvest follows."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import urlsplit

from extraction.discovery.model import Choice, Navigation

Mode = Literal["document", "site"]


class Scope:
    """The pages that belong to a harvest, judged from its start page."""

    def __init__(
        self,
        start_url: str,
        start: Navigation,
        mode: Mode = "document",
        follow: Sequence[str] = (),
        deny: Sequence[str] = (),
    ) -> None:
        self.start_url = start_url
        self.mode = mode

    def allows(self, url: str) -> bool:
        """Whether an address that no link gave, such as a sitemap's, may be fetched."""
        return urlsplit(url).netloc == urlsplit(self.start_url).netloc

    def choose(self, url: str, navigation: Navigation) -> list[Choice]:
        return [Choice(link, self.allows(link.url), link.reason) for link in navigation.links]
