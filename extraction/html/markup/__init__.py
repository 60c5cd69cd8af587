"""What a page states for machines: JSON-LD, microdata, RDFa, Open Graph and embedded state."""

from extraction.html.markup.items import Item, Value
from extraction.html.markup.products import Product, Stated, Variant, read_product
from extraction.html.markup.reading import Markup, read_markup

__all__ = ["Item", "Markup", "Product", "Stated", "Value", "Variant", "read_markup", "read_product"]
