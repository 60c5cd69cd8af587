"""A CSV feed with the columns of an export."""

import codecs
import csv
import io
import sys
from collections.abc import Iterable, Mapping
from typing import IO, Any, Self

from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.export import rows

# What `csv.writer` takes of a feed's `item_export_kwargs`.
DIALECT = ("dialect", "delimiter", "quotechar", "escapechar", "lineterminator", "quoting")
LONGEST_CELL = 2**31 - 1


class CsvRecordExporter(BaseItemExporter):
    """One column a field, whichever fields the first record happens to have."""

    def __init__(self, file: IO[bytes], include_headers_line: bool = True, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self._has_header = include_headers_line
        self._text = io.TextIOWrapper(
            file, self.encoding, options.get("errors"), newline="", write_through=True
        )
        self._writer = csv.writer(self._text, **dialect_in(options))
        columns = self.fields_to_export or ()
        self._titles = columns if isinstance(columns, Mapping) else {one: one for one in columns}

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: IO[bytes], **options: Any) -> Self:
        if not options.get("fields_to_export"):
            options["fields_to_export"] = getattr(crawler.spider, "columns", None)
        if file is not sys.stdout.buffer and not _has_chosen_encoding(crawler.settings):
            # Without the byte order mark, Excel garbles all but ASCII.
            options["encoding"] = "utf-8-sig"
        return cls(file, **options)

    def start_exporting(self) -> None:
        if self._has_header and self._titles:
            self._writer.writerow(self._titles.values())

    def export_item(self, item: Any) -> None:
        row = rows.csv_row(item)
        self._writer.writerow([row.get(name, "") for name in self._titles])

    def finish_exporting(self) -> None:
        self._text.detach()


def format_of(uri: object, options: Mapping[str, Any]) -> str:
    """Of a feed. Where its options name none, Scrapy goes by the ending."""
    return str(options.get("format") or str(uri).rpartition(".")[2])


def wants_columns(settings: BaseSettings) -> bool:
    return bool(_csv_feeds(settings))


def dialect_in(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in DIALECT if name in options}


def join_tables(parts: Iterable[IO[bytes]], joined: IO[bytes], options: Mapping[str, Any]) -> None:
    """Write CSV feeds as one, with one header that has the columns of them all."""
    is_utf8 = codecs.lookup(options["encoding"] or "utf-8").name.startswith("utf-8")
    encoding = "utf-8-sig" if is_utf8 else options["encoding"]
    dialect = dialect_in(options["item_export_kwargs"])
    csv.field_size_limit(LONGEST_CELL)
    texts = [io.TextIOWrapper(one, encoding, "surrogateescape", newline="") for one in parts]
    tables = [csv.reader(text, **dialect) for text in texts]
    headers = [next(table, []) for table in tables]
    columns = list(dict.fromkeys(name for header in headers for name in header))
    text = io.TextIOWrapper(joined, encoding, "surrogateescape", newline="")
    writer = csv.writer(text, **dialect)
    writer.writerow(columns)
    for header, table in zip(headers, tables, strict=True):
        for cells in table:
            row = dict(zip(header, cells, strict=False))
            writer.writerow([*(row.get(name, "") for name in columns), *cells[len(header) :]])
    for wrapper in (*texts, text):
        wrapper.detach()


def _has_chosen_encoding(settings: BaseSettings) -> bool:
    is_set = (settings.getpriority("FEED_EXPORT_ENCODING") or 0) > SETTINGS_PRIORITIES["project"]
    is_other = settings["FEED_EXPORT_ENCODING"] not in (None, "utf-8")
    return is_set or is_other or any("encoding" in feed for feed in _csv_feeds(settings))


def _csv_feeds(settings: BaseSettings) -> list[Mapping[str, Any]]:
    feeds = settings.getdict("FEEDS").items()
    return [options for uri, options in feeds if format_of(uri, options) == "csv"]
