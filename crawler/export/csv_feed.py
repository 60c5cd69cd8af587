"""A CSV feed with the columns of an export."""

from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import CsvItemExporter
from scrapy.settings import BaseSettings

from crawler.export import rows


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
