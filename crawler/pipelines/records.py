"""The third step: a thing's joined tree is read into its record, which goes on as a dict."""

from contextvars import ContextVar

import msgspec

from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import Kept, ThingItem

# The thing whose dict is on its way to the store. It knows more than a user's pipeline is shown.
passing: ContextVar[ThingItem] = ContextVar("passing")


class RecordsPipeline(Pipeline):
    async def process_item(self, item: ThingItem) -> object:
        writer = self.context.writer
        record = await writer.call(item.site.read, item.number, item.subtree, item.batch.tally)
        if record is None:
            raise Kept("the schema does not admit it")
        item.record = record
        passing.set(item)
        # A copy, so that what a pipeline changes in place can be told from what was read.
        return msgspec.to_builtins(record.to_dict() | {"site": writer.harvest.job.site})
