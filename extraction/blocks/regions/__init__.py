"""The parts of a page: its own content, and the furniture that a site puts round it.

Furniture is the header, menus, footer, sidebars and shelves of other goods: see `model`. `finding`
puts together the regions that the markup has `declared` and those that are `headed`.
"""

from extraction.blocks.regions.finding import find_regions
from extraction.blocks.regions.model import SHELVES, Region, Regions

__all__ = ["SHELVES", "Region", "Regions", "find_regions"]
