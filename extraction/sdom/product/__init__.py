"""The readers of the `product` terms, for a detail page, a list entry or a sub-page.

Begin with `draft` and `reading`, which takes the product's lines from `scope` and runs the readers:
`pricing`, `quantities`, `attributes`, `variants` (with `choices`), `labelled`, `stock`, `codes`
(with `unshown` and `addressed`), `ratings`, `texts` and `image`. `terms` types a labelled text, and
`trust` rates the result.
"""

from extraction.sdom.product.reading import read_detail, read_entry, read_fragment
from extraction.sdom.product.terms import type_term

__all__ = ["read_detail", "read_entry", "read_fragment", "type_term"]
