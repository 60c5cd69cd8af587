"""A shop that is harvested night after night by the real crawler, in the tests' own process.

with serve(Shop(12)) as server:
    nights = Nights(server, location, tmp_path)
    assert nights.harvest().status == 0
    assert nights.changes() == {}
"""

import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from crawler.cli import main
from crawler.store import is_mongo, models, open_store
from tests.support.commands import Result
from tests.support.crawling import run_spider

SITE = "shop"
# For tests to which the kind of store makes no difference.
on_sqlite = pytest.mark.parametrize("location", ["sqlite"], indirect=True)


class Nights:
    def __init__(self, server, location, folder):
        self.shop, self.server = server.pages, server
        self.location, self.folder = str(location), folder
        self.feed = folder / "records.jsonl"

    @property
    def store_settings(self):
        return {"MONGO_URI" if is_mongo(self.location) else "SQLITE_PATH": self.location}

    def harvest(self, start="/", settings=(), **arguments):
        """`start` is a target on the server, or a URL."""
        feeds = {str(self.feed): {"format": "jsonlines", "overwrite": True}}
        settings = {**self.store_settings, "FEEDS": feeds, **dict(settings)}
        url = self.server.url_of(start) if start.startswith("/") else start
        arguments = {"start": url, "site": SITE, **arguments}
        ending = run_spider(self.location, settings, **arguments).ending
        return Result(int(ending.status), "", str(ending), self.feed, self.location)

    @contextmanager
    def overtaken(self, target, **arguments):
        """A harvest that waits at `target` for the length of the block, and then ends."""
        reached, released = threading.Event(), threading.Event()

        def slowly(request):
            reached.set()
            released.wait(60)
            return self.shop(request)

        self.server.answer(target, slowly, times=1)
        with ThreadPoolExecutor(1) as thread:
            slow = thread.submit(self.harvest, settings={"FEEDS": {}}, **arguments)
            slow.add_done_callback(lambda _: reached.set())
            reached.wait(60)
            self._await_quiet()
            try:
                yield slow
            finally:
                released.set()
        slow.result()

    def run(self, *words):
        result = CliRunner().invoke(main, [*map(str, words), "--store", self.location])
        if not isinstance(result.exception, SystemExit | None):
            raise result.exception
        return Result(result.exit_code, result.stdout, result.stderr)

    def read(self, *words):
        return [json.loads(line) for line in self.run(*words).stdout.splitlines()]

    def records(self, *words):
        """The active records by their codes; with "--gone", the gone ones."""
        return {one["fields"].get("sku"): one for one in self.read("export", *words)}

    def ids(self):
        return {code: one["_id"] for code, one in self.records().items()}

    def prices(self):
        return {code: one["fields"].get("price") for code, one in self.records().items()}

    def last(self):
        return self.read("harvests")[-1]

    def changes(self):
        """The last harvest's, by the records' ids."""
        return {one["_id"]: one for one in self.read("changes", "--harvest", self.last()["_id"])}

    def accept(self, harvest=None):
        return self.run("harvests", "accept", (harvest or self.last())["_id"])

    def _await_quiet(self):
        """Until a running harvest has stored all the pages that it can get."""
        with open_store(self.location) as store:
            seen, quiet = None, 0
            while quiet < 4:
                stored = [store.pages.count(one) for one in store.harvests.unfinished()]
                now = (stored, len(self.server.requests))
                seen, quiet = now, quiet + 1 if now == seen else 0
                time.sleep(0.1)


@contextmanager
def clock_off_by(error):
    """In the block, all of the crawler takes the time for so much later than it is."""
    right = models.now

    def wrong():
        return right() + error

    _swap_clocks(right, wrong)
    try:
        yield
    finally:
        _swap_clocks(wrong, right)


def _swap_clocks(old, new):
    for name, module in list(sys.modules.items()):
        if name.startswith("crawler.") and getattr(module, "now", None) is old:
            module.now = new
