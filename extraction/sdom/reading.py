"""What one schema finds on one page."""

from dataclasses import dataclass, field

from extraction.records import Record


@dataclass(slots=True, kw_only=True)
class Reading:
    """A detail page's one record, or the entries and rows of a page that lists."""

    records: list[Record] = field(default_factory=list)
    # Whether the page only lists the records. Their `url` is then their own page, if they have one.
    listed: bool = False
    # What the page would add to its parent's record, were it a sub-page.
    fragment: Record | None = None
    warnings: list[str] = field(default_factory=list)
