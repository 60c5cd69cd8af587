"""The cascade: how each element looks."""
