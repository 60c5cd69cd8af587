"""A new harvest from the stored pages of an earlier one. It makes no request."""

import asyncio
from dataclasses import replace

from crawler.analysis.analyser import PageSource, Unreadable, note_summary
from crawler.analysis.pool import AnalysisPool
from crawler.batching import batches
from crawler.harvest.policy import Policy
from crawler.pipelines.join import join_and_publish
from crawler.store import Store
from crawler.store.models import Harvest, StoredPage


def reextract(store: Store, earlier: Harvest, pool: AnalysisPool, policy: Policy) -> Harvest:
    """Analyse the pages again by the pool's config, and publish the records as any harvest's."""
    config = pool.config
    arguments = earlier.job.arguments | config.arguments() | {"pages_from": earlier.id}
    schemas = tuple(schema.name for schema in config.schemas)
    job = replace(earlier.job, schemas=schemas, arguments=arguments)
    harvest = store.harvests.begin(job, resume_within=policy.resume_within)
    if harvest.state == "running":
        harvest.budget_spent = earlier.budget_spent
        harvest.stats = {"schema_sources": config.sources}
        asyncio.run(_copy_pages(store, earlier, harvest, pool))
    return join_and_publish(store, harvest, config.schemas, policy)


async def _copy_pages(store: Store, earlier: Harvest, harvest: Harvest, pool: AnalysisPool) -> None:
    sheets: set[str] = set()
    try:
        for pages in batches(store.pages.scan(earlier)):
            read = [page for page in pages if page.state == "read"]
            places = asyncio.Semaphore(pool.capacity)
            await asyncio.gather(*(_renew(store, page, pool, places) for page in read))
            store.pages.put(harvest, pages)
            sheets.update(url for page in read for url in page.sheets)
    finally:
        pool.close()
    kept = (store.sources.sheet(earlier, url) for url in sheets)
    store.sources.put_sheets(harvest, [sheet for sheet in kept if sheet])


async def _renew(
    store: Store, page: StoredPage, pool: AnalysisPool, places: asyncio.Semaphore
) -> None:
    async def sheet_at(url: str) -> bytes:
        return store.sources.get(page.sheets.get(url, "")) or b""

    if page.analysis_key == pool.config.key:
        return
    async with places:
        body = store.sources.get(page.content_hash or "") or b""
        analysis = await pool.analyse(PageSource(page.url, body, page.encoding), sheet_at)
    if isinstance(analysis, Unreadable):
        page.state, page.cause, page.summary = "lost", analysis.cause, b""
        page.analysis_key = None
    else:
        note_summary(page, analysis.summary, pool.config)
