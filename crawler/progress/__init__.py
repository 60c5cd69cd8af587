"""What a harvest tells its user: progress, log lines and the closing lines."""
