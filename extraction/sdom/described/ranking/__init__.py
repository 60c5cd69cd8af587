"""Weighing candidates, choosing among them, and judging whether they make a record."""
