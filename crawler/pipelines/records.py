"""The third step: a thing's joined tree is read into its record, which goes on as a dict."""

from contextvars import ContextVar

import msgspec

from crawler.pipelines.context import Pipeline
from crawler.pipelines.items import Kept, ThingItem
from extraction.records import Record

# The record whose dict is on its way to the store. It knows more than a user's pipeline is shown.
passing: ContextVar[Record] = ContextVar("passing")


class RecordsPipeline(Pipeline):
    async def process_item(self, item: ThingItem) -> object:
        writer = self.context.writer
        record = await writer.call(item.site.read, item.reader, item.subtree)
        if record is None:
            raise Kept("the schema does not admit it")
        item.record = record
        passing.set(record)
        # A copy, so that what a pipeline changes in place can be told from what was read.
        return msgspec.to_builtins(record.to_dict() | {"site": writer.harvest.job.site})
