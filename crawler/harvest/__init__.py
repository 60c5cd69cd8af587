"""What a harvest means for the records: identity, changes, drift and outcome."""
