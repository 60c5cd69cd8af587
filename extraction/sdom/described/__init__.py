"""Reading the records that a schema describes: people, books, jobs or anything else.

`page` prepares the page. `finders` and `titles` give candidates for each term, `ranking` chooses
among them, and `lists` tells whether they make one record or many. `reading` runs it all.
"""

from extraction.sdom.described.extending import extend
from extraction.sdom.described.reading import read

__all__ = ["extend", "read"]
