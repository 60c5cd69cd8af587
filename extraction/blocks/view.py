"""Taking a page in: its tables, prices, regions, subject, listings and kind."""

from extraction.blocks.kind import classify
from extraction.blocks.model import View
from extraction.blocks.prices import find_prices
from extraction.blocks.regions import find_regions
from extraction.blocks.subject import find_subject
from extraction.values.context import Options
from extraction.visual.layout import Layout
from extraction.visual.tables import find_tables


def view_page(layout: Layout, options: Options) -> View:
    tables = find_tables(layout)
    prices = find_prices(layout, options)
    regions = find_regions(layout)
    subject = find_subject(layout, prices, regions)
    view = View(layout, options, tables, prices, regions, subject)
    classify(view)
    return view
