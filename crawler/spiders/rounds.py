"""What to fetch when the queue has run dry. It is decided from the store, so any worker may."""

import logging

from crawler.frontier.checkpoint import pages_spent
from crawler.frontier.queue import Entry
from crawler.frontier.request import URGENT
from crawler.frontier.scheduler import Scheduler
from crawler.harvest.checks import pages_to_check
from crawler.harvest.coverage import CHECK
from crawler.store.models import QueuedLink
from crawler.store.writer import StoreWriter

logger = logging.getLogger(__name__)


class Rounds:
    def __init__(
        self, scheduler: Scheduler, writer: StoreWriter, budget: int, *, shared: bool
    ) -> None:
        self._scheduler = scheduler
        self._writer = writer
        self._budget = budget
        self._shared = shared
        self._has_checked = False

    async def open_next(self) -> list[Entry] | None:
        """The entries to add to the queue for another round; None when the walk is over."""
        writer, queue = self._writer, self._scheduler.queue
        if self._shared:
            latest = await writer.call(writer.store.harvests.get, writer.harvest.id)
            writer.harvest = latest or writer.harvest
        if writer.harvest.state != "running":
            return None
        missing, seen = await self._missing()
        left = self._budget - await writer.call(pages_spent, writer.store, writer.harvest)
        if missing or (queue.waiting and left > 0):
            await queue.open_round(max(left, 0), seen)
            return missing
        urls = await writer.call(pages_to_check, writer.store, writer.harvest)
        if not urls or self._has_checked:
            return None
        self._has_checked, start = True, writer.harvest.job.start
        await queue.open_round(len(urls), seen)
        return [Entry(QueuedLink(url, URGENT, start, CHECK), forced=True) for url in urls]

    async def _missing(self) -> tuple[list[Entry], list[str]]:
        """What the store wants and the queue has forgotten; and the keys that are not new."""
        scheduler = self._scheduler
        if scheduler.policy is not None and not self._shared:
            return [], []
        found = await scheduler.restore()
        if scheduler.queue.waiting:
            return [], []
        if found.keys and found.missing:
            logger.info("Queueing the %d pages that the store still lacks", len(found.missing))
        return [Entry(link) for link in found.missing], list(found.keys)
