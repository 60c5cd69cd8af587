"""Reading a harvest's stored pages anew. Nothing here makes a request."""

import asyncio
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from scrapy.settings import BaseSettings

from crawler.analysis.model import AnalysisConfig, PageSource, Unreadable, note_summary
from crawler.analysis.pool import AnalysisPool
from crawler.batching import batches
from crawler.configuration import open_pool
from crawler.frontier.checkpoint import StartError
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import publish
from crawler.limits import limits_of
from crawler.pipelines.site import read_records
from crawler.store import Store, open_store
from crawler.store.models import Harvest, StoredPage
from extraction.records import Record
from extraction.values.context import Options

logger = logging.getLogger(__name__)


class Rereader:
    def __init__(self, store: Store, config: AnalysisConfig, settings: BaseSettings) -> None:
        self._store = store
        self._config = config
        self._settings = settings

    def reextract(self, earlier: Harvest, policy: Policy) -> Harvest:
        """Publish the records of an earlier harvest's pages, as a harvest of its own."""
        store, config = self._store, self._config
        arguments = earlier.job.arguments | config.arguments() | {"pages_from": earlier.id}
        schemas = tuple(schema.name for schema in config.schemas)
        job = replace(earlier.job, schemas=schemas, arguments=arguments)
        harvest = store.harvests.begin(job, resume_within=policy.resume_within)
        if harvest.state != "running":
            return publish(store, harvest, (), config.schemas, policy)
        harvest.budget_spent, harvest.fetched = earlier.budget_spent, earlier.seen_at
        harvest.stats = {"schema_sources": config.sources}
        if "pipelines" in earlier.stats:
            harvest.stats["pipelines"] = earlier.stats["pipelines"]
        asyncio.run(self._copy_pages(earlier, store, harvest))
        store.sources.put_sheets(harvest, store.sources.sheets(earlier))
        records = read_records(store, harvest, config.schemas)
        return publish(store, harvest, records, config.schemas, policy, self.records)

    def records(self, earlier: Harvest) -> Iterator[Record]:
        """What its pages give now. They are joined in a store of their own, which is then gone."""
        with TemporaryDirectory() as folder, open_store(Path(folder, "pages.db")) as scratch:
            harvest = scratch.harvests.begin(earlier.job)
            asyncio.run(self._copy_pages(earlier, scratch, harvest))
            try:
                yield from read_records(scratch, harvest, self._config.schemas, self._store)
            except StartError as error:
                logger.warning("The harvest %s cannot be read anew. %s", earlier.id, error)

    async def _copy_pages(self, earlier: Harvest, target: Store, harvest: Harvest) -> None:
        """With the `seq` and time of their fetch, so that none passes for news."""
        pool, key = open_pool(self._config, self._settings), self._config.key
        places = asyncio.Semaphore(pool.capacity)
        try:
            for pages in batches(self._store.pages.scan(earlier)):
                due = [one for one in pages if one.state == "read" and one.analysis_key != key]
                newest = self._store.pages.previous(earlier, [one.url for one in due], ["summary"])
                await asyncio.gather(
                    *(self._renew(one, newest.get(one.url), pool, places) for one in due)
                )
                target.pages.put(harvest, pages)
        finally:
            pool.close()

    async def _renew(
        self,
        page: StoredPage,
        newest: StoredPage | None,
        pool: AnalysisPool,
        places: asyncio.Semaphore,
    ) -> None:
        sources = self._store.sources

        async def sheet_at(url: str) -> bytes:
            return sources.get(page.sheets.get(url, "")) or b""

        if newest and newest.analysis_key == self._config.key and _is_same(page, newest):
            note_summary(page, newest.summary, self._config)
            return
        async with places:
            body = sources.get(page.content_hash or "") or b""
            analysis = await pool.analyse(PageSource(page.url, body, page.encoding), sheet_at)
        if isinstance(analysis, Unreadable):
            page.state, page.cause, page.summary = "lost", analysis.cause, b""
            page.analysis_key = None
        else:
            note_summary(page, analysis.summary, self._config)


def _is_same(page: StoredPage, other: StoredPage) -> bool:
    ours, theirs = ((one.content_hash, one.encoding, one.sheets) for one in (page, other))
    return ours == theirs


def harvests_with_pages(harvests: Iterable[Harvest]) -> list[Harvest]:
    """Of harvests given the newest first, the last of each part of each site, the oldest first."""
    chosen: dict[str, Harvest] = {}
    # A rereading stands for the harvest whose pages it has, unless those are older pages.
    fetching: dict[str, Harvest] = {}
    whole = [
        one
        for one in harvests
        if one.state in ("published", "held") and not one.pruned and one.job.scope != "import"
    ]
    for one in whole:
        if not one.is_rereading:
            fetching.setdefault(one.job.territory, one)
    for one in whole:
        if one.seen_at == fetching.get(one.job.territory, one).seen_at:
            chosen.setdefault(one.job.territory, one)
    return list(reversed(chosen.values()))


def config_of(
    earlier: Harvest,
    settings: BaseSettings,
    schemas: Sequence[str] = (),
    given: Options | None = None,
) -> AnalysisConfig:
    """The harvest's own, but for what is given."""
    sources, own = schemas or earlier.stats["schema_sources"], earlier.job.arguments
    given = given or Options()
    options = Options(given.locale or own["locale"], given.currency or own["currency"])
    return AnalysisConfig.load(sources, options, limits_of(settings), own["render"])
