"""Harvests that are killed or shared, as both the tests and the benchmarks run them."""

import secrets
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from crawler.store import is_mongo, open_store
from tests.support.commands import start_crawl

TIMES = ("first_seen", "last_seen")


class Place:
    """An empty store and a folder for feeds. `mongo_uri` None stands for SQLite."""

    def __init__(self, folder, mongo_uri=None):
        name = f"trial_{secrets.token_hex(4)}"
        self.folder = Path(folder, name)
        self.folder.mkdir()
        self.settings = {"MONGO_URI": mongo_uri, "MONGO_DATABASE": name}
        self._location = mongo_uri or self.folder / "store.db"

    @classmethod
    def like(cls, location, folder):
        return cls(folder, location if is_mongo(location) else None)

    def start(self, url, settings=None, **options):
        return start_crawl(url, self.folder, settings=self.settings | (settings or {}), **options)

    def crawl(self, url, **options):
        with self.start(url, **options) as running:
            return running.wait()

    @contextmanager
    def workers(self, url, count, redis_url, settings=None, **arguments):
        """Workers of one harvest, each with a feed and a user agent of its own."""
        with ExitStack() as stack:
            yield [
                stack.enter_context(self.worker(url, number, redis_url, settings, **arguments))
                for number in range(count)
            ]

    def worker(self, url, number, redis_url, settings=None, **arguments):
        own = {"REDIS_URL": redis_url, "USER_AGENT": f"logicaldoc worker/{number}"}
        feed = f"worker-{number}.jsonl"
        return self.start(url, own | (settings or {}), feed=feed, harvest="nightly", **arguments)

    def open(self):
        return open_store(self._location, self.settings["MONGO_DATABASE"], create=False)

    def harvests(self):
        """The newest first."""
        with self.open() as store:
            return list(store.harvests.find())

    def records(self):
        with self.open() as store:
            sites = store.harvests.sites()
            return timeless(one for site in sites for one in store.records.of_site(site))


def timeless(records):
    """Records as two harvests of the same pages must both give them."""
    bare = ({name: value for name, value in one.items() if name not in TIMES} for one in records)
    return sorted(bare, key=lambda record: record["_id"])


def worker_number(request):
    return int(request.headers["User-Agent"].rpartition("/")[2])


def kill_at(running, server, requests, seconds=0.0):
    """Kill the main process alone, so long after the server has logged so many requests.

    False if it had ended by then.
    """
    server.wait_for(lambda logged: len(logged) >= requests)
    time.sleep(seconds)
    was_running = running.process.poll() is None
    running.process.kill()
    running.process.wait()
    return was_running
