"""Finders propose candidates with their features, and decide nothing.

For any schema: `titles`, `labelled`, `stated`, `sums`, `shapes`, `wording`, `nested`, `overrides`
and `taught`. For products also: `companions`, `stock`, `codes`, `ratings`, `texts`, `images`,
`variants`, `tiers` and `columns`. `values` and `product_values` read a value out of the text that a
finder points at.
"""
