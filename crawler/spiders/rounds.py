"""What to fetch when the queue has run dry. It is decided from the store, so any worker may.

The first round follows links, and carries what need not be fetched yet. Later ones seek the
products that it missed, ask after the records that no page links to any more, and then fetch the
carried pages that are due.
"""

import logging
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import cached_property

from crawler.frontier.carrying import Carrying
from crawler.frontier.checkpoint import pages_spent
from crawler.frontier.queue import Entry
from crawler.frontier.refresh import Refresh
from crawler.frontier.request import LISTED, URGENT
from crawler.frontier.scheduler import Scheduler
from crawler.frontier.seeking import Seeker
from crawler.frontier.spellings import not_read_otherwise, other_spellings
from crawler.harvest.checks import pages_to_check
from crawler.store.models import QueuedLink
from crawler.store.writer import StoreWriter
from extraction.html.urls import is_home

logger = logging.getLogger(__name__)


class Rounds:
    def __init__(
        self,
        scheduler: Scheduler,
        writer: StoreWriter,
        carrying: Carrying,
        sitemap_pages: Callable[[str], Awaitable[Iterable[str]]],
        *,
        shared: bool,
    ) -> None:
        self._scheduler = scheduler
        self._writer = writer
        self._carrying = carrying
        self._sitemap_pages = sitemap_pages
        self._shared = shared
        self._has_sought = False
        self._checked: set[str] = set()

    async def open_next(self) -> list[Entry] | None:
        """The entries to add to the queue for another round; None when the walk is over."""
        writer, queue = self._writer, self._scheduler.queue
        if self._shared:
            latest = await writer.call(writer.store.harvests.get, writer.harvest.id)
            writer.harvest = latest or writer.harvest
        if writer.harvest.state != "running":
            return None
        entries, seen = await self._missing()
        spent = await writer.call(pages_spent, writer.store, writer.harvest)
        left = self._carrying.mode.budget - spent
        unreserved = max(left - self._carrying.reserve, 0)
        if unreserved and not (entries or queue.waiting or self._has_sought):
            entries = [Entry(link) for link in await self._sought()]
        if entries or (queue.waiting and unreserved):
            await queue.open_round(unreserved, seen)
            return entries
        checks = await writer.call(self._checks)
        if left > 0:
            links = await writer.call(self._further, checks, left, queue.waiting)
            if links or queue.waiting:
                await queue.open_round(left, seen)
                return [Entry(link, forced=True, fresh=True) for link in links]
        is_behind = await writer.call(self._refresh.give_up)
        writer.harvest.budget_spent = is_behind or bool(checks or queue.waiting)
        return None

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
        return [Entry(one, forced=one.kind == LISTED) for one in found.missing], list(found.keys)

    async def _sought(self) -> list[QueuedLink]:
        """A whole shop's sitemap names its products, and a category's listings count theirs."""
        self._has_sought = True
        writer, policy = self._writer, self._scheduler.policy
        if policy is None or writer.harvest.job.scope != "document":
            return []
        scope = policy.scope
        seeker = await writer.call(Seeker, writer.store, writer.harvest, scope, self._scheduler.key)
        # A home page may send its visitor on to a listing.
        if seeker.forms and (scope.territory.is_top or is_home(writer.harvest.job.start)):
            links = seeker.in_sitemaps(await self._sitemap_pages(scope.start_url))
        else:
            links = await writer.call(lambda: list(seeker.on_listings()))
        if links:
            logger.info("Fetching %d pages like the products' that the walk missed", len(links))
        return links

    def _checks(self) -> list[QueuedLink]:
        store, harvest = self._writer.store, self._writer.harvest
        key = self._scheduler.key
        links = other_spellings(store, harvest, key)
        links = links or not_read_otherwise(pages_to_check(store, harvest), store, harvest, key)
        return [replace(link, priority=URGENT) for link in links if link.url not in self._checked]

    def _further(self, checks: list[QueuedLink], left: int, waiting: int) -> list[QueuedLink]:
        """What goes before the `waiting` links, which were never read. No kind starves the next."""
        backlog = self._refresh.backlog()
        behind = waiting + len(backlog.changed) + len(backlog.due)
        links = checks[: max(left - behind, (left + 1) // 2)]
        self._checked.update(link.url for link in links)
        links += backlog.changed[: left - len(links)]
        room = left - len(links)
        return links + backlog.due[: max(room - waiting, room // 2)]

    @cached_property
    def _refresh(self) -> Refresh:
        writer = self._writer
        return Refresh(writer.store, writer.harvest, self._carrying, self._scheduler.key)
