"""Typed values as the world writes them: money, dates, codes, addresses, stock."""
