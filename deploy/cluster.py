"""`make cluster`: MongoDB, Valkey and three workers harvest the demo shop, all on loopback."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from demo.server import Server
from demo.shop import shop_of
from tests.support.services import Mongo, Valkey

WORKERS = 3
# Large and slow enough for every worker to find work.
PAGES = 400
ANSWER_SECONDS = 0.1
SETTINGS = (
    "AUTOTHROTTLE_ENABLED=0",
    "CONCURRENT_REQUESTS=4",
    "ANALYSIS_PROCESSES=1",
    "LOG_LEVEL=WARNING",
)
LOGICALDOC = (sys.executable, "-m", "crawler.cli")
RECORDS_SHOWN = 12


@contextmanager
def worker(url: str, env: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    settings = [word for setting in SETTINGS for word in ("-s", setting)]
    command = [*LOGICALDOC, "crawl", url, "-a", "harvest=demo", *settings]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=env, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def harvest(url: str, env: dict[str, str]) -> int:
    """Run the workers to their end, and give the highest of their statuses."""
    with ExitStack() as stack:
        workers = [stack.enter_context(worker(url, env)) for _ in range(WORKERS)]
        for number, process in enumerate(workers, 1):
            output, _ = process.communicate()
            print(f"\nWorker {number} ended with status {process.returncode}:\n{output}", end="")
        return max(abs(process.returncode) for process in workers)


def show(env: dict[str, str]) -> None:
    for command in ("harvests", "export"):
        words = [*LOGICALDOC, command, "--format", "table"]
        table = subprocess.run(words, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout
        print(f"\n$ logicaldoc {command}", *table.splitlines()[:RECORDS_SHOWN], sep="\n")


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print("Starting MongoDB and Valkey; the first time, they may have to be installed.", flush=True)
    shop = shop_of(PAGES)
    with Mongo() as mongo, Valkey() as valkey, Server(shop, delay=ANSWER_SECONDS) as server:
        env = {
            **os.environ,
            "MONGO_URI": mongo.url,
            "REDIS_URL": valkey.url,
            "no_proxy": "127.0.0.1",
        }
        print(f"{WORKERS} workers are harvesting {server.url} into {mongo.url}.", flush=True)
        status = harvest(server.url, env)
        if status == 0:
            show(env)
        pages = len({request.target for request in server.requests})
        print(f"\nThe shop had {len(server.requests)} requests for {pages} addresses.")
    print("The servers are stopped, and their data is removed.")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Interrupted; all that was started is stopped.")
