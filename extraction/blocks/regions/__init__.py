"""The parts of a page: its own content, and the furniture that a site puts round it."""

from extraction.blocks.regions.finding import find_regions
from extraction.blocks.regions.model import Region, Regions

__all__ = ["Region", "Regions", "find_regions"]
