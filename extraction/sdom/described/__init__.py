"""Reading the records that a schema describes: people, books, jobs or anything else."""

from extraction.sdom.described.extending import complete
from extraction.sdom.described.reading import read

__all__ = ["complete", "read"]
