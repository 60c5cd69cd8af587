"""The same product in two catalogues.

`traits` reads the sizes, colours and packs in a name, and `profiles` all else that is compared.
`index` finds a product's few candidates, `conflicts` rules some out, `signals` describes the rest,
and `matcher` weighs them against each other. `footing` says whether two prices can be compared.
"""

from extraction.matching.footing import footing_of
from extraction.matching.matcher import Match, match
from extraction.matching.profiles import Product

__all__ = ["Match", "Product", "footing_of", "match"]
