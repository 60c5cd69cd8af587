"""Arranging a site's pages: one parent for each, and the cut into logical documents."""

from extraction.discovery.hierarchy.growing import arrange
from extraction.discovery.hierarchy.site import Resolve

__all__ = ["Resolve", "arrange"]
