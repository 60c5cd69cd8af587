"""A page as the finders see it: its labels, its `<title>`, and stretches of its lines."""
