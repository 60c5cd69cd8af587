"""A page as the finders see it.

Begin with `excerpt` and `sheet`, which holds the page's `labels` and its `title`. `pairing` finds
the value of a label that has a line to itself, and `wording` knows the words that any site uses.
"""
