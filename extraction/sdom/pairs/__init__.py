"""Labels and their values, however a page sets them out."""

from extraction.sdom.pairs.finding import find_pairs
from extraction.sdom.pairs.model import Pair

__all__ = ["Pair", "find_pairs"]
