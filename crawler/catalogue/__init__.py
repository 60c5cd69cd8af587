"""One's own catalogue, from a spreadsheet or another spider's output, as a site's records.

`columns` finds the header and each column's term, `cells` types the values, `reading` makes the
records, and `importing` publishes them.
"""
