"""Classing the links of a page, by what surrounds them."""
