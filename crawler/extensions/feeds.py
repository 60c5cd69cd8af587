"""Scrapy's feeds, written whole or not at all."""

import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.extensions.feedexport import FeedExporter, FileFeedStorage

from crawler.errors import CrawlerError, UsageError
from crawler.export.csv_feed import format_of, join_tables
from crawler.export.files import refuse_a_database, replacing
from crawler.redaction import redact

# A second document after the first makes neither readable.
NOT_APPENDABLE = ("json", "xml")


class RecordFeeds(FeedExporter):
    """A process that cannot give all of a harvest's records leaves the last good feed as it was."""

    failure: Exception | None = None

    def __init__(self, crawler: Crawler) -> None:
        try:
            super().__init__(crawler)
        except NotConfigured:
            # Scrapy would go on without any of the feeds.
            if feeds := ", ".join(map(redact, self.feeds)):
                raise UsageError(
                    f"The feeds cannot be set up: {feeds}; the log says why."
                ) from None
            raise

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
    """A reader finds the feed as it was or with all of the new records, and never with half."""

    def __init__(self, crawler: Crawler, uri: str, **options: Any) -> None:
        super().__init__(uri, **options)
        self._crawler = crawler
        self._options = options.get("feed_options") or {}
        self._writing = ExitStack()

    @classmethod
    def from_crawler(cls, crawler: Crawler, uri: str, **options: Any) -> Self:
        return cls(crawler, uri, **options)

    def open(self, spider: Spider) -> IO[bytes]:
        path = Path(self.path)
        path.parent.mkdir(parents=True, exist_ok=True)
        writing = replacing(path) if self.write_mode == "wb" else _appending(path, self._options)
        return self._writing.enter_context(writing)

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


@contextmanager
def _appending(path: Path, options: Mapping[str, Any]) -> Iterator[IO[bytes]]:
    """A file to write, which is added to `path` only if the block ends well."""
    with TemporaryFile() as added:
        yield added
        added.seek(0)
        has_header = options["item_export_kwargs"].get("include_headers_line", True)
        is_table = options["format"] == "csv" and "postprocessing" not in options
        if is_table and has_header and _has_content(path):
            with path.open("rb") as old, replacing(path) as joined:
                join_tables([old, added], joined, options)
            return
        if is_table and _has_content(path) and added.read(len(BOM_UTF8)) != BOM_UTF8:
            added.seek(0)
        length = path.stat().st_size if path.is_file() else 0
        try:
            with path.open("ab") as file:
                shutil.copyfileobj(added, file)
        except OSError:
            if path.is_file():
                os.truncate(path, length)
            raise


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def check_feeds(feeds: Mapping[object, Mapping[str, Any]], store: str) -> None:
    """Records are written last, so a file that cannot take them is refused first."""
    for given, options in feeds.items():
        uri = str(given)
        if ":" in uri or "%" in uri:
            continue
        path = Path(uri)
        nearest = next(one for one in (path, *path.absolute().parents) if os.access(one, os.F_OK))
        if nearest.is_dir() == (nearest is path) or not os.access(nearest, os.W_OK):
            raise UsageError(f"The feed {uri} cannot be written.")
        if os.path.realpath(path) == os.path.realpath(store):
            raise UsageError(f"The feed {uri} is the store itself.")
        refuse_a_database(path)
        form = format_of(uri, options)
        if form in NOT_APPENDABLE and not options.get("overwrite") and _has_content(path):
            raise UsageError(
                f"The feed {uri} exists, and {form} cannot be added to: replace it with -O, or "
                "use .jsonl or .csv."
            )
