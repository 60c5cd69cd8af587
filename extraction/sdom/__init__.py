"""The semantic DOM: from a page's blocks to its records.

Begin with `adapter`, which gives a page's `reading` by one of three readers: `product` for one
product, `listed` for listings and tables, and `described` for the terms of any other schema. They
find labels in a layout with `pairs`, and in `crowded` plain text by `splitting` it. `confidence`
rates products. `explaining` and `suggesting` help a user to write a schema.
"""
