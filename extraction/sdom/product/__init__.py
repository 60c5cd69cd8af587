"""The readers of the `product` terms, for a detail page, a list entry or a sub-page."""

from extraction.sdom.product.reading import read_detail, read_entry, read_fragment
from extraction.sdom.product.terms import type_term

__all__ = ["read_detail", "read_entry", "read_fragment", "type_term"]
