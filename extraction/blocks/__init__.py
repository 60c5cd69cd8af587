"""Information blocks, repeated entries and page kinds."""
