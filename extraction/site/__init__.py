"""Reading a whole site: its pages are joined into a subtree for each thing, and each is read."""

from extraction.doubts import Doubt
from extraction.site.reader import SiteReader, Subtree

__all__ = ["Doubt", "SiteReader", "Subtree"]
