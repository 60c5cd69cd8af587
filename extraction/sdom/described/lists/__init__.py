"""Pages that list records: their entries and rows.

`scopes` and `repeats` propose the parts of a page that may each be a record. `entries` keeps those
that are, and fills their gaps by `analogy`. `outweighing` asks whether the page is about one thing
all the same.
"""
