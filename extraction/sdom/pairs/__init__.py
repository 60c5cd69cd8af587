"""Labels and their values, however a page sets them out.

Begin with `model` and `finding`, which tries `rows` of tables, plain `boxes`, and then pairs
`inline`. The first two work on `parts`. `nesting` puts an outer label before those that repeat.
"""

from extraction.sdom.pairs.finding import find_pairs
from extraction.sdom.pairs.model import Pair

__all__ = ["Pair", "find_pairs"]
