"""Candidates for the title term, which seldom has a label.

`of_page` and `of_entry` read likely lines as `headings`. `outsiders` marks the names that a page
shows without being about them.
"""
