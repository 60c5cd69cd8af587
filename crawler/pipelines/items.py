"""What the spider sends through our pipelines. Neither a user's pipeline nor a feed sees these."""

import asyncio
from dataclasses import dataclass, field

from scrapy.exceptions import DropItem
from scrapy.http import Response

from crawler.errors import HarvestError
from crawler.frontier.request import PageRequest
from crawler.pipelines.reading import Read
from crawler.pipelines.site import StoredSite
from crawler.store.models import StoredPage
from extraction.records import Record
from extraction.site import Subtree, Tally

LONGEST_DETOUR_SECONDS = 60


class Kept(DropItem):
    """The item has reached the pipeline that keeps it."""

    def __init__(self, why: str) -> None:
        super().__init__(why, log_level="DEBUG")


@dataclass(kw_only=True, repr=False)
class Awaited:
    """An item whose passage the spider waits for."""

    has_arrived: bool = False
    passage: asyncio.Future[None] = field(default_factory=asyncio.Future)

    async def processed(self) -> None:
        """Raises what a pipeline raised."""
        await asyncio.wait([self.passage], timeout=LONGEST_DETOUR_SECONDS)
        if not self.has_arrived:
            raise HarvestError(
                f"A spider middleware held back a {type(self).__name__}; it must pass on, one by "
                "one, the items that are not dicts."
            )
        await self.passage


@dataclass(kw_only=True, repr=False)
class PageItem(Awaited):
    """A page as it was sent. The tree pipeline adds `read`."""

    asked: PageRequest
    response: Response
    # For the start page: the sitemaps' addresses to follow, the lost sitemaps, and their dates.
    listed: list[str] = field(default_factory=list)
    lost_sitemaps: list[StoredPage] = field(default_factory=list)
    lastmod: dict[str, str] = field(default_factory=dict)
    read: Read | None = None


@dataclass(slots=True)
class Batch:
    """What has become of some things. The store pipeline adds the records."""

    tally: Tally = field(default_factory=Tally)
    records: list[Record] = field(default_factory=list)
    # The `thing_key` of each record that a user's pipeline refused.
    dropped: set[str] = field(default_factory=set)


@dataclass(kw_only=True, repr=False)
class ThingItem(Awaited):
    """One thing's part of the joined tree. The records pipeline adds `record`."""

    site: StoredSite
    subtree: Subtree
    number: int
    batch: Batch
    record: Record | None = None

    def __repr__(self) -> str:
        return f"the record of {self.record.url}" if self.record else "a thing"
