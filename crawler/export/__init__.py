"""Records as files: JSON Lines, CSV and xlsx."""
