"""Candidates for the title term, which seldom has a label."""
