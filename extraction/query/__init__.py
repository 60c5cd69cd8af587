"""Query trees, and pathfix, which finds them in a page's logical structure.

`matching` splits crowded nodes by `unfolding`, then looks for each of the query's `paths`. `typed`
reads a value of any type, for queries and for a schema's terms alike.
"""

from extraction.query.matching import Match, pathfix
from extraction.schemas import Query

__all__ = ["Match", "Query", "pathfix"]
