"""The page on which a listing continues."""

from extraction.discovery.pagers.choosing import Pager, next_page, read_pager

__all__ = ["Pager", "next_page", "read_pager"]
