"""Typed values as the world writes them. Everything here reads plain text, and knows no page.

`money` builds on `numbers`, `currencies` and a page's `context`, which asks `locales` what Babel
knows. `codes`, `ratings` and `stock` read a product's other facts. `addresses`, `dates` (with
`ages`), `emails`, `names`, `phones` and `websites` each give what they have `found`. `patterns`
runs users' regular expressions, and `characters` holds the simplest tests.
"""
