"""Scrapy's feeds, fitted to records."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import FeedExporter
from scrapy.settings import BaseSettings

from crawler.errors import UsageError
from crawler.export import rows


class RecordFeeds(FeedExporter):
    """A process that has no records to give leaves the last good feed as it was."""

    failure: OSError | None = None

    def item_scraped(self, item: Any, spider: Spider) -> None:
        try:
            if self.failure is None:
                super().item_scraped(item, spider)
        except OSError as error:
            self.failure = error

    async def close_spider(self, spider: Spider) -> None:
        if self.failure is None and getattr(spider, "gives_records", True):
            await super().close_spider(spider)


class CsvRecordExporter(CsvItemExporter):
    """One column a field, whichever fields the first record happens to have."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *arguments: Any, **options: Any) -> Self:
        if not options.get("fields_to_export"):
            options["fields_to_export"] = getattr(crawler.spider, "columns", None)
        return cls(*arguments, **options)

    def export_item(self, item: Any) -> None:
        super().export_item(rows.csv_row(item))

    def finish_exporting(self) -> None:
        if self._headers_not_written and self.fields_to_export:
            self._write_headers_and_set_fields_to_export({})
        super().finish_exporting()


def wants_columns(settings: BaseSettings) -> bool:
    return any(feed.get("format") == "csv" for feed in settings.getdict("FEEDS").values())


def check_feeds(uris: Iterable[object]) -> None:
    """Records are written last, so a file that cannot take them is refused first."""
    for uri in map(str, uris):
        if ":" in uri or "%" in uri:
            continue
        path = Path(uri)
        nearest = next(one for one in (path, *path.absolute().parents) if os.access(one, os.F_OK))
        if nearest.is_dir() == (nearest is path) or not os.access(nearest, os.W_OK):
            raise UsageError(f"The feed {uri} cannot be written.")
