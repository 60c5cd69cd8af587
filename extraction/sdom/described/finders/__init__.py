"""The ways in which a reader finds a value, each a module that gives candidates.

By the words beside it: `labelled`, `announced`. By its own shape: `recognised`, with `sums` and
`links`. By its place: `bylines`, `titled`. By the page's code: `stated`, `coded`, `overrides`.
They share `making`, `shapes` and `postal`.
"""
