"""Helpers that tests of any part may use."""
