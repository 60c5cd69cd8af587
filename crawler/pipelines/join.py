"""Joins a walk's stored pages into logical documents and records, and has those published."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain

from scrapy.exceptions import DropItem

from crawler.frontier import Frontier, SiteIndex
from crawler.frontier.checkpoint import scope_of, start_page
from crawler.harvest.doubts import IsWithdrawn, without_asking
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import publish
from crawler.pipelines.review import WARNINGS_KEPT, review
from crawler.store import Store
from crawler.store.models import Harvest, Place
from crawler.store.writer import StoreWriter
from extraction.discovery.model import Placement
from extraction.schemas import Schema
from extraction.summary import decode


@dataclass(repr=False)
class WalkedSite:
    """The item that says that every page is stored. It goes no further than this pipeline."""

    writer: StoreWriter
    schemas: Sequence[Schema]
    policy: Policy
    is_withdrawn: IsWithdrawn
    published: asyncio.Future[None] = field(default_factory=asyncio.Future)


class JoiningPipeline:
    """The records come back from the store as items, so later pipelines see them in final form."""

    async def process_item(self, item: object) -> object:
        if not isinstance(item, WalkedSite):
            return item
        writer = item.writer
        try:
            arguments = (writer.store, writer.harvest, item.schemas, item.policy, item.is_withdrawn)
            writer.harvest = await writer.call(join_and_publish, *arguments)
            item.published.set_result(None)
        except Exception as error:
            item.published.set_exception(error)
        raise DropItem("joined into records", log_level="DEBUG")


def join_and_publish(
    store: Store,
    harvest: Harvest,
    schemas: Sequence[Schema],
    policy: Policy,
    is_withdrawn: IsWithdrawn = without_asking,
) -> Harvest:
    """End a harvest whose pages are all stored. After a kill, calling it again is safe."""
    start = start_page(store, harvest)
    if start is None or harvest.state == "publishing":
        return publish(store, harvest, (), schemas, policy)
    scope = scope_of(harvest.job, decode(start.summary))
    found = review(store, harvest, Frontier(scope))
    harvest.stats["traps"] = found.traps.most_common()
    harvest.stats["warnings"] = found.warnings.most_common(WARNINGS_KEPT)
    index = SiteIndex(
        pages=lambda: store.pages.scan(harvest, heavy=["summary"]),
        page=lambda url: store.pages.get(harvest, url, heavy=["summary"]),
        start=scope.start_url,
    )
    placements = index.arrange(scope)
    store.pages.arrange(harvest, ((url, _place(one)) for url, one in placements.items()))
    records = chain.from_iterable(index.records(placements, schema) for schema in schemas)
    return publish(store, harvest, records, schemas, policy, is_withdrawn)


def _place(placement: Placement) -> Place:
    return Place(
        parent=placement.parent,
        document=placement.document,
        path=placement.path,
        relation=placement.relation.value,
        reason=placement.reason,
    )
