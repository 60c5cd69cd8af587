"""Scrapy's feeds, written whole or not at all."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FileFeedStorage

from crawler.errors import CrawlerError, UsageError
from crawler.export.files import refuse_a_database, replacing


class RecordFeeds(FeedExporter):
    """A process that cannot give all of a harvest's records leaves the last good feed as it was."""

    failure: Exception | None = None

    def item_scraped(self, item: Any, spider: Spider) -> None:
        try:
            if self.failure is None:
                super().item_scraped(item, spider)
        except (OSError, CrawlerError) as error:
            self.failure = error

    async def close_spider(self, spider: Spider) -> None:
        if self.failure is None and getattr(spider, "gave_all_records", True):
            await super().close_spider(spider)
            return
        for slot in self.slots:
            if isinstance(slot.storage, WholeFileStorage):
                slot.storage.discard()

    def cause_of_failure(self) -> str | None:
        """Scrapy only logs a feed that it could not store, as in a bucket."""
        if self.failure:
            return str(self.failure).rstrip(".")
        counted = self.crawler.stats.get_stats()
        failed = any(name.startswith("feedexport/failed_count") for name in counted)
        return "the log above says why" if failed else None


class WholeFileStorage(FileFeedStorage):
    """With `-O`, a reader finds the last feed or all of the new one, and never half."""

    def __init__(self, crawler: Crawler, uri: str, **options: Any) -> None:
        super().__init__(uri, **options)
        self._crawler = crawler
        self._writing = ExitStack()

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, **options: Any) -> Self:
        return cls(crawler, uri, **options)

    def open(self, spider: Spider) -> IO[bytes]:
        if self.write_mode != "wb":
            return self._writing.enter_context(super().open(spider))
        Path(self.path).parent.mkdir(parents=True, exist_ok=True)
        return self._writing.enter_context(replacing(Path(self.path)))

    def store(self, file: IO[bytes]) -> None:
        try:
            self._writing.close()
        except (OSError, CrawlerError) as error:
            if not (feeds := self._crawler.get_extension(RecordFeeds)):
                raise
            feeds.failure = error

    def discard(self) -> None:
        with suppress(OSError, CrawlerError), self._writing:
            raise CrawlerError("The feed is not whole.")


def check_feeds(uris: Iterable[object], store: str) -> None:
    """Records are written last, so a file that cannot take them is refused first."""
    for uri in map(str, uris):
        if ":" in uri or "%" in uri:
            continue
        path = Path(uri)
        nearest = next(one for one in (path, *path.absolute().parents) if os.access(one, os.F_OK))
        if nearest.is_dir() == (nearest is path) or not os.access(nearest, os.W_OK):
            raise UsageError(f"The feed {uri} cannot be written.")
        if os.path.realpath(path) == os.path.realpath(store):
            raise UsageError(f"The feed {uri} is the store itself.")
        refuse_a_database(path)
