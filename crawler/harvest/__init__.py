"""What a harvest means for the records: identity, changes, drift and outcome.

`publishing` leads through the steps. `screening` takes out pages that only seem read, `coverage`
knows what was read and when, and `planning` works out each record's fate from them: by `matching`
for its id, `merging` for what stays `stale`, `proof` for whether it is gone, and `causes` for why
it changed. `drift` and `holding` say when none of that is to be published.
"""
