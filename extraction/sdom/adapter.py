"""Taking a page in, and reading it by a schema."""

from extraction.blocks.model import View
from extraction.blocks.prices import find_prices
from extraction.blocks.regions import find_regions
from extraction.schemas import Schema, load_schema
from extraction.sdom.anything import read_anything
from extraction.sdom.context import Context
from extraction.sdom.finders.overrides import overrides_for
from extraction.sdom.products import read_products
from extraction.sdom.queried import read_by_query
from extraction.sdom.reading import Reading
from extraction.sdom.things import read_things
from extraction.values.context import Options
from extraction.visual.layout import Layout
from extraction.visual.tables import find_tables


class PageReader:
    """A page's title and kind are settled with its price, so products are always read first."""

    def __init__(self, layout: Layout, options: Options) -> None:
        tables, prices = find_tables(layout), find_prices(layout, options)
        self.view = View(layout, options, tables, prices, find_regions(layout))
        self.context = Context(self.view)
        self._products = self._plain(
            read_products(self.context, load_schema("product"), sets_view=True)
        )

    def read(self, schema: Schema) -> Reading:
        page = self.context
        if schema.fingerprint == load_schema("product").fingerprint:
            return self._products
        if schema.base == "any" and not schema.terms:
            return read_anything(page, schema)
        if schema.base == "product":
            reading = read_products(page, schema)
        elif schema.query:
            reading = read_by_query(page, schema, schema.query)
        else:
            reading = read_things(page, schema)
        reading.warnings = _unmatched(schema, page.document.url, reading)
        return self._plain(reading)

    def _plain(self, reading: Reading) -> Reading:
        """Only an explanation needs the features that the kinds were scored by."""
        for kind in () if self.view.options.explain else reading.kinds:
            kind.features = {}
        return reading


def _unmatched(schema: Schema, url: str | None, reading: Reading) -> list[str]:
    """A warning for each selector that gave none of the page's records a value."""
    used = {
        term
        for draft in reading.drafts
        for term, found in draft.candidates.items()
        if any(one.method == "override" for one in found)
    }
    # A selector that was written for a record's own page misses on lists, so say which this is.
    where = " on a list" if reading.listed else ""
    return [
        f"the override of '{one.term}' for {one.site} ({one.selector}) matched no value{where}"
        for one in overrides_for(schema, url)
        if reading.drafts and one.term not in used
    ]
