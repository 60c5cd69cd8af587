"""Reading the records that a schema describes: people, books, jobs or anything else.

Begin with `candidates` and `reading`, which runs it all. `page` prepares the page. `gathering` asks
the `finders` for each term's candidates, `nesting` groups those of inner terms, and `titles` adds
those for the record's name. `ranking` chooses among them, `lists` tells whether they make one
record or many, and `recording` writes it. `queried` follows a schema's own query tree instead, and
`extending` adds a schema's terms to a product.
"""

from extraction.sdom.described.extending import extend
from extraction.sdom.described.reading import read

__all__ = ["extend", "read"]
