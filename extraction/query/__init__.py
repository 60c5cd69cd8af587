"""Query trees and pathfix."""

from extraction.query.matching import Match, pathfix
from extraction.schemas import Query

__all__ = ["Match", "Query", "pathfix"]
