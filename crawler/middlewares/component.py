"""What this package's middlewares share."""

from typing import Self

from scrapy.crawler import Crawler

WEB_SCHEMES = ("http://", "https://")


class Component:
    """A middleware that is built from its crawler."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @property
    def start_url(self) -> str:
        """The address that the user gave."""
        return getattr(self.crawler.spider, "start_url", "")
