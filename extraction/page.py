"""One page, from its bytes to its records."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import urlsplit

from extraction.blocks.model import Kind
from extraction.css.sheets import Stylesheets, missing_stylesheets
from extraction.discovery.pagers import next_page
from extraction.errors import ExtractionError
from extraction.html.parsing import parse
from extraction.identity import name_records
from extraction.limits import DEFAULT_LIMITS, Limits
from extraction.records import Record
from extraction.schemas import Schema, load_schema
from extraction.sdom.adapter import PageReader
from extraction.sdom.explaining import add_rivals, explain_reading
from extraction.sdom.reading import settle_all
from extraction.sdom.suggesting import suggest_schema
from extraction.structure.node import Node
from extraction.values.context import Options
from extraction.visual.building import lay_out

SchemaSource = str | os.PathLike[str] | Schema


class Page:
    """An analysed page. `analyze` makes one; `reader` and `view` are for the package's own use."""

    def __init__(self, reader: PageReader, stylesheets: Stylesheets) -> None:
        self.reader, self.view = reader, reader.view
        self._document = self.view.layout.document
        self._stylesheets = stylesheets

    @property
    def url(self) -> str | None:
        return self._document.url

    @property
    def kind(self) -> Kind:
        """One of "table", "list", "detail" and "other"."""
        return self.view.kind

    @cached_property
    def tree(self) -> Node:
        """The logical structure tree."""
        return self.reader.context.whole_tree(load_schema("product").terminology)

    @property
    def own_tree(self) -> Node:
        """A fresh copy of the tree, less the site's menus, header, footer and the like."""
        return self.reader.context.own_tree(load_schema("product").terminology)

    @cached_property
    def next_url(self) -> str | None:
        """The page on which the listing continues."""
        return next_page(self.view)

    @property
    def missing_stylesheets(self) -> list[str]:
        """The linked and imported sheets that were not handed in."""
        return missing_stylesheets(self._document, self._stylesheets)

    @property
    def warnings(self) -> list[str]:
        """What was passed over, such as a stylesheet past a limit or a selector with no match."""
        return list(dict.fromkeys(self._document.warnings))

    def records(self, schema: SchemaSource = "product") -> list[Record]:
        """A detail page's one record, or a listing's entries in page order."""
        loaded = load_schema(schema)
        reading = self.reader.read(loaded)
        self._document.warnings += reading.warnings
        records = settle_all(reading)
        if self.view.options.explain:
            add_rivals(records, reading, loaded)
        whole = [record for record in records if loaded.admits(record.fields)]
        return name_records(whole, _host(self.url), loaded)

    def explain(self, schema: SchemaSource = "product") -> list[str]:
        """Lines that say for each term what matched, and with `explain=True` what nearly did."""
        loaded = load_schema(schema)
        return list(explain_reading(self.reader.read(loaded), loaded))

    def suggest_schema(self) -> str:
        """The text of a draft schema for records like this page's."""
        return suggest_schema(self.reader.context)


def analyze(
    html: bytes | str,
    url: str | None = None,
    encoding: str | None = None,
    *,
    stylesheets: Stylesheets | None = None,
    locale: str | None = None,
    currency: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    explain: bool = False,
) -> Page:
    """See a page as a reader does.

    `encoding` is the charset that came with the bytes, and `stylesheets` holds the linked sheets
    by their address. `locale` and `currency` overrule inference. With `explain`, records keep the
    candidates that lost.
    """
    options = Options(locale, currency, explain)
    _host(url)
    held = stylesheets or {}
    with collection_paused():
        return Page(PageReader(lay_out(parse(html, url, encoding, limits), held), options), held)


def extract(
    html: bytes | str,
    url: str | None = None,
    schema: SchemaSource = "product",
    encoding: str | None = None,
    *,
    stylesheets: Stylesheets | None = None,
    locale: str | None = None,
    currency: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> list[Record]:
    """The page's records: `analyze(...).records(schema)`."""
    loaded = load_schema(schema)
    with collection_paused():
        page = analyze(
            html,
            url,
            encoding,
            stylesheets=stylesheets,
            locale=locale,
            currency=currency,
            limits=limits,
        )
        records = page.records(loaded)
        page.view.layout.dismantle()
        # Freed now, the page is not there to be walked when the collector wakes.
        del page
    return records


@contextmanager
def collection_paused() -> Iterator[None]:
    """Python's collector would walk a growing page again and again, and find nothing to free."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _host(url: str | None) -> str | None:
    if url is not None and not isinstance(url, str):
        raise ExtractionError(f"a page's address is a str, not {type(url).__name__}")
    try:
        return urlsplit(url or "").hostname
    except ValueError as error:
        raise ExtractionError(f"the page's address {url!r} is malformed: {error}") from None
