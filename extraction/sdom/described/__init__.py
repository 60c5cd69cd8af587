"""Reading the records that a schema describes: people, books, jobs or anything else."""

from extraction.sdom.described.extending import extend
from extraction.sdom.described.reading import read

__all__ = ["extend", "read"]
