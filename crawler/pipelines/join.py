"""The second step: each page's tree waits in the store, and when all are there they are joined."""

from collections.abc import AsyncIterator
from itertools import islice

from crawler.frontier import losses
from crawler.frontier.policy import LinkPolicy
from crawler.frontier.request import PageRequest
from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import Batch, Kept, PageItem, ThingItem
from crawler.pipelines.reading import Read
from crawler.pipelines.site import StoredSite
from crawler.store.models import StoredPage
from crawler.store.writer import StoreWriter

THINGS_AT_A_TIME = 16


class JoinPipeline(Pipeline):
    async def process_item(self, item: object) -> object:
        if not isinstance(item, PageItem):
            return item
        assert item.read is not None
        if obstacle := item.read.summary.obstacle:
            page = losses.after_obstacle(item.asked, obstacle, item.response.status)
            self.context.scheduler.give_up(item.asked, page)
        else:
            await self._keep(item, item.read)
        raise Kept("it waits for the rest of the site")

    async def _keep(self, item: PageItem, read: Read) -> None:
        """Store the page with the links that it wants followed."""
        scheduler, writer, asked = self.context.scheduler, self.context.writer, item.asked
        if asked.is_start or scheduler.policy is None:
            scheduler.policy = LinkPolicy.from_start(self.crawler, writer.harvest.job, read.summary)
        scheduler.policy.choose(read.page, read.summary, asked.link.depth)
        if item.listed:
            scheduler.policy.add_listed(read.page, item.listed)
        if item.lastmod:
            read.page.reasons["lastmod"] = list(item.lastmod.items())
        pages = [*_pages_of(asked, read), *item.lost_sitemaps]
        if asked.is_start:
            for page in pages:
                await scheduler.claim(page.url)
        scheduler.settle(asked, pages, read.source)


async def things_of(
    site: StoredSite, number: int, batch: Batch, writer: StoreWriter
) -> AsyncIterator[ThingItem]:
    """An item for each thing of a batch. Only a few exist at a time."""
    subtrees = site.join(number, batch.tally)
    while some := await writer.call(lambda: list(islice(subtrees, THINGS_AT_A_TIME))):
        for subtree in some:
            yield ThingItem(site=site, number=number, batch=batch, subtree=subtree)


def _pages_of(asked: PageRequest, read: Read) -> list[StoredPage]:
    rest = [losses.cut_short(read.page, read.cut)] if read.cut else []
    hops = asked.hops(asked.url)
    if losses.fell_silent(asked, read.page):
        for page in (read.page, *hops):
            page.notes["fell_silent"] = True
    return [read.page, *rest, *hops]
