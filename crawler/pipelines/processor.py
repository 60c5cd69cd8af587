"""Scrapy's item processor, in two runs: up to the store, and from the store to the feeds."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.pipelines import ItemPipelineManager

from crawler.errors import CrawlerError, HarvestError
from crawler.pipelines.items import Awaited, Kept, ThingItem
from crawler.pipelines.records import RecordsPipeline
from crawler.pipelines.store import StorePipeline


class ItemProcessor(ItemPipelineManager):
    """A record has its final form only when all are stored. The spider then yields it, and it goes
    on from where it stopped, so that each pipeline gets it once."""

    def __init__(self, *pipelines: Any, crawler: Crawler) -> None:
        super().__init__(*pipelines, crawler=crawler)
        self._stats = crawler.stats
        kinds = [type(pipeline) for pipeline in pipelines]
        records, store = kinds.index(RecordsPipeline), kinds.index(StorePipeline)
        self.before_store = ItemPipelineManager(*pipelines[records + 1 : store], crawler=crawler)
        self._store: StorePipeline = pipelines[store]
        self._after_store = ItemPipelineManager(*pipelines[store + 1 :], crawler=crawler)

    async def process_item_async(self, item: Any) -> Any:
        if not isinstance(item, Awaited):
            return await self._after_store.process_item_async(item)
        item.has_arrived = True
        try:
            await super().process_item_async(item)
        except Kept:
            item.passage.set_result(None)
        except DropItem:
            if isinstance(item, ThingItem) and item.record:
                self._store.note_dropped(item.record, item.batch)
            item.passage.set_result(None)
            raise
        except Exception as error:
            item.passage.set_exception(_blamed(item, error))
        # Monitors take this count for a sign of trouble, and Scrapy is about to add one.
        self._stats.inc_value("item_dropped_count", -1)
        raise Kept("it has reached its end")


def _blamed(item: Awaited, error: Exception) -> Exception:
    """Left out, a record would seem to have gone; so a pipeline that fails ends the harvest."""
    if isinstance(error, CrawlerError) or not (isinstance(item, ThingItem) and item.record):
        return error
    blamed = HarvestError(
        f"An item pipeline failed on {item} ({type(error).__name__}: {error}); "
        "nothing was published, and the same command goes on from the stored pages."
    )
    blamed.__cause__ = error
    return blamed
