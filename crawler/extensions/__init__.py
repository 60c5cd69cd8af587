"""What a harvest gives its user besides the store: feeds, progress, logs and closing lines."""
