"""What a reader sees: areas, lines, text elements and tables."""
