"""The logical structure tree."""
