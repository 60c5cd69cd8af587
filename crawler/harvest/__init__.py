"""What a harvest means for the records: identity, changes, drift and outcome.

`publishing` leads through the steps. `screening` takes out pages that only seem read, `coverage`
knows what was read and when, and `planning` gives each record its id, by `matching`, and its fate.
`fates` asks `merging` what stays stale, `proof` whether it is gone, and `causes` why it changed.
`edits` keeps what a user's pipelines did. `drift` and `holding` say when nothing is to be
published.
"""
