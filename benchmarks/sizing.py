"""What a page costs: CPU time, bytes in MongoDB and bytes in Redis.

python -m benchmarks.sizing [--pages N | --url URL] [-a render=always]
"""

import ctypes
import os
import resource
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import click
from pymongo import MongoClient
from redis import Redis

from demo.server import Server
from demo.shop import shop_of
from tests.support.commands import environment, fast_and_local
from tests.support.services import Mongo, Service, Valkey

SAMPLE_SECONDS = 0.2
PR_SET_CHILD_SUBREAPER = 36


def server_seconds(service: Service) -> float:
    stat = Path(f"/proc/{service.process.pid}/stat").read_text()
    user, system = stat.rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def children_seconds() -> float:
    """The CPU time of all ended descendants, such as those that Chromium leaves behind."""
    while os.waitpid(-1, os.WNOHANG)[0]:
        pass
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sample_redis(redis: Redis, peaks: dict[str, tuple[int, float]]) -> None:
    """Note each key's bytes an entry when it is at its fullest."""
    for name, count in (("seen", redis.scard), ("queue", redis.xlen)):
        for key in redis.keys(f"logicaldoc:*:{name}*"):
            entries, size = count(key), redis.memory_usage(key, samples=0)
            if entries and size:
                peaks[name] = max(peaks.get(name, (0, 0.0)), (entries, size / entries))


def harvest(url: str, words: tuple[str, ...], mongo: Mongo, valkey: Valkey) -> None:
    env = environment({"MONGO_URI": mongo.url, "REDIS_URL": valkey.url})
    command = [sys.executable, "-m", "crawler.cli", "crawl", url, "-a", "harvest=sizing"]
    command += [*fast_and_local(), "-s", "LOG_LEVEL=ERROR", *words]
    before = children_seconds(), server_seconds(mongo)
    peaks: dict[str, tuple[int, float]] = {}
    with subprocess.Popen(command, env=env) as worker, Redis.from_url(valkey.url) as redis:
        while worker.returncode is None:
            try:
                worker.wait(SAMPLE_SECONDS)
            except subprocess.TimeoutExpired:
                sample_redis(redis, peaks)
    ours, mongos = children_seconds() - before[0], server_seconds(mongo) - before[1]
    with MongoClient(mongo.url) as client:
        last = client.logicaldoc.harvests.find_one(sort=[("_id", -1)])
        pages = last["counts"]["pages"]
        print(f"{pages} pages, {last['counts']['records']} records, status {worker.returncode}")
        print(
            f"  CPU ms a page: worker {1000 * ours / pages:.1f}, mongod {1000 * mongos / pages:.1f}"
        )
        report_store(client, pages)
    for name, (entries, size) in peaks.items():
        print(f"  Redis {name}: {size:.0f} bytes an address, at {entries} addresses")


def report_store(client: MongoClient, pages: int) -> None:
    client.admin.command("fsync")
    for name in sorted(client.logicaldoc.list_collection_names()):
        stats = client.logicaldoc.command("collStats", name)
        if stats["size"] >= pages:
            data, indexes = stats["size"] / pages, stats["totalIndexSize"] / pages
            print(f"  {name}: {data:,.0f} bytes a page, and {indexes:,.0f} of indexes")


@click.command(context_settings={"ignore_unknown_options": True})
@click.option("--pages", default=3000, show_default=True, help="The size of the generated shop.")
@click.option("--url", help="Harvest this site of your own instead.")
@click.argument("words", nargs=-1, type=click.UNPROCESSED)
def main(pages: int, url: str | None, words: tuple[str, ...]) -> None:
    """Harvest a shop twice with one worker. WORDS go to `logicaldoc crawl`."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with ExitStack() as stack:
        url = url or stack.enter_context(Server(shop_of(pages), etags=True)).url
        mongo, valkey = stack.enter_context(Mongo()), stack.enter_context(Valkey())
        for night in ("First", "Second"):
            print(f"{night} harvest", flush=True)
            harvest(url, words, mongo, valkey)


if __name__ == "__main__":
    main()
