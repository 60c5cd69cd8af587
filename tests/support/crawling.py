"""Real harvests inside the tests' process, which spares each the start of an interpreter."""

import asyncio
import random
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.utils.reactor import install_reactor

from crawler.pipelines.site import read_records
from crawler.spiders.logicaldoc import LogicalDocSpider
from crawler.store import open_store
from extraction.schemas import load_schema
from tests.support.commands import FAST_AND_LOCAL, NOT_INHERITED, TIMEOUT_SECONDS
from tests.support.server import serve

SERVER = serve({}).__enter__()
ORIGIN = SERVER.url.removesuffix("/")
MOST_REQUESTS = 400
IN_PROCESS = {
    **FAST_AND_LOCAL,
    **dict.fromkeys(NOT_INHERITED - {"MONGO_DATABASE"}, ""),
    "ANALYSIS_PROCESSES": 0,
    "HTTPPROXY_ENABLED": False,
    "LOG_ENABLED": False,
    "RETRY_TIMES": 0,
}


def run_spider(store, settings=None, **arguments):
    """Harvest into the SQLite file `store`. Gives the spider, with its `ending` and `crawler`."""
    chosen = Settings()
    chosen.setmodule("crawler.settings")
    chosen.setdict(IN_PROCESS | {"SQLITE_PATH": str(store)} | (settings or {}), "cmdline")

    async def crawl():
        crawler = Crawler(LogicalDocSpider, chosen)
        await crawler.crawl_async(**arguments)
        return crawler.spider

    return asyncio.run_coroutine_threadsafe(crawl(), _loop()).result(TIMEOUT_SECONDS)


class Walk:
    """A harvest of `site`, served at ORIGIN: a function as for `Server`, or a dict of pages.

    Pages are fetched one by one, unless a seed has them race and arrive in a shuffled order.
    """

    def __init__(self, site, start="/", *, schema="product", scope="document", seed=None):
        SERVER.pages = site if seed is None else _uneven(site, random.Random(seed))
        SERVER.requests.clear()
        settings = {"CONCURRENT_REQUESTS": 1 if seed is None else 2}
        arguments = {"schema": schema, "scope": scope, "max_pages": MOST_REQUESTS}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "store.db")
            spider = run_spider(path, settings, start=ORIGIN + start, **arguments)
            assert spider.gave_all_records, str(spider.ending)
            with open_store(path) as store:
                (harvest,) = store.harvests.find()
                self.records = list(store.records.of_harvest(harvest))
                self.pages = {page.url: page for page in store.pages.scan(harvest)}
                self.joined = list(read_records(store, harvest, [load_schema(schema)]))
        self.targets = [request.target for request in SERVER.page_requests]
        assert not harvest.budget_spent, self.targets[-20:]
        self.traps = Counter(dict(harvest.stats["traps"]))
        self.doubts = harvest.doubts
        self.placements = {url: page.place for url, page in self.pages.items() if page.place}

    def record(self, name):
        (found,) = (one for one in self.joined if name in one.fields.values())
        return found


def _uneven(site, chance):
    def answer(request):
        time.sleep(chance.uniform(0, 0.02))
        if isinstance(site, Mapping):
            return site.get(request.target, site.get(request.path))
        return site(request)

    return answer


@cache
def _loop():
    """Twisted's reactor runs once in a process, so it gets a thread that lives to the end."""
    loop, running = asyncio.new_event_loop(), threading.Event()

    def run():
        asyncio.set_event_loop(loop)
        install_reactor("twisted.internet.asyncioreactor.AsyncioSelectorReactor")
        from twisted.internet import reactor

        reactor.getThreadPool().threadFactory = lambda *a, **k: threading.Thread(
            *a, daemon=True, **k
        )
        reactor.callWhenRunning(running.set)
        reactor.run(installSignalHandlers=False)

    threading.Thread(target=run, name="reactor", daemon=True).start()
    assert running.wait(TIMEOUT_SECONDS)
    return loop
