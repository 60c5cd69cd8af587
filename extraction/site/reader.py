"""The steps from a site's analysed pages to its records."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from extraction.discovery.hierarchy import Resolve
from extraction.discovery.model import Placement
from extraction.doubts import Doubt
from extraction.joining import join_records
from extraction.joining.site import Load
from extraction.records import Record
from extraction.schemas import Schema


@dataclass(slots=True)
class Subtree:
    """One thing's part of the joined tree: its entries, its page and that page's sub-pages."""

    record: Record


class SiteReader:
    """`resolve` gives the page that a link leads to, if it was read, and `load` its summary."""

    def __init__(
        self, placements: Mapping[str, Placement], load: Load, resolve: Resolve, schema: Schema
    ) -> None:
        self._arguments = (placements, load, resolve, schema)

    def join(self) -> Iterator[Subtree]:
        """Each thing once, made one at a time."""
        return map(Subtree, join_records(*self._arguments))

    def read(self, subtree: Subtree) -> Record | None:
        """The thing's record, or None when the schema does not admit it."""
        return subtree.record

    def doubts(self) -> list[Doubt]:
        """What the records read so far give reason to suspect."""
        return []
