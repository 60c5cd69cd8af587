"""What a harvest means for the records: identity, changes, drift and outcome.

`publishing` leads through the steps. `screening` takes out pages that only seem read, `coverage`
knows what was read and when, and `planning` gives each record its id, by `matching`, and its fate.
`fates` asks `merging` what stays stale, `proof` whether it is gone, and `causes` why it changed.
`drift` and `holding` say when none of that is to be published.
"""
