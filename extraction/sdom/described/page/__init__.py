"""A page as the finders see it: its labels, its `<title>`, and excerpts of its lines."""
