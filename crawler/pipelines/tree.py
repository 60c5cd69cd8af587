"""The first step: each page's logical tree is built, in the pool, unless it is in the cache."""

from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import PageItem


class TreePipeline(Pipeline):
    async def process_item(self, item: object) -> object:
        if isinstance(item, PageItem):
            item.read = await self.context.reader.read(item.asked, item.response)
        return item
