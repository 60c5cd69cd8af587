"""The semantic DOM: from a page's tree to its records. Every term is read in one way.

`finders` propose each `candidate` with its features, `ranking` scores them by `weights.toml`, and
`reader` runs both over a `scope`: the page's subject, a list's entry or a table's row. The best few
make a draft, which `reading` settles into a record, at once or after the site has had its say.
Begin with `adapter`, which finds a page's scopes and ranks its kind: by `offers` for products, and
by `series` and `support` for other things. `explaining` and `suggesting` help to write a schema.
"""
