"""Four workers beside one on a shop with slow answers, and harvests that lose a worker."""

import random
import signal
import tempfile
import time
from itertools import cycle

import click

from demo.shop import shop_of
from tests.support.dying import dying_in
from tests.support.server import serve
from tests.support.services import Mongo, Valkey
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place, worker_number

EACH = {"CONCURRENT_REQUESTS_PER_DOMAIN": 2}
LEAST_GAIN = 3.6
WORKERS_IN_A_KILL = 3
PRODUCTS_IN_A_KILL = 60
DELAY_IN_A_KILL = 0.15
RUNS_A_RESTART = 3
# The steps after the walk, each with the call of it in which its worker dies.
STEPS = (
    ("crawler.frontier.scheduler:Scheduler.end", 1),
    ("crawler.store.pages:Pages.arrange", 1),
    ("crawler.pipelines.site:StoredSite.read", 5),
    ("crawler.store.gathered:Gathered.put", 1),
    ("crawler.harvest.planning:Plan.make", 1),
    ("crawler.store.publications:Publications.commit", 1),
    ("crawler.store.changes:Changes.append", 1),
    ("crawler.store:Store.prune", 1),
)


def time_workers(place: Place, redis_url: str, count: int, pages: int, delay: float) -> float:
    shop = shop_of(pages)
    with serve(shop, delay=delay) as server:
        began = time.perf_counter()
        with place.workers(server.url, count, redis_url, EACH) as workers:
            results = [worker.wait() for worker in workers]
        seconds = time.perf_counter() - began
    if any(result.status for result in results) or found(place.records()) != expected(shop):
        raise click.ClickException(f"{count} workers gave wrong records.\n{results[0].output}")
    fetching = server.requests[-1].time - server.requests[0].time
    click.echo(
        f"{count} at work  {seconds:6.1f} s, of which {fetching:.1f} s fetching; "
        f"{len(server.page_requests):,} page requests"
    )
    return seconds


def run_kills(folder: str, mongo_uri: str, kills: int, products: int, seed: int) -> bool:
    """Every other kill is after the walk. In every third run, Valkey restarts empty as well."""
    chance, right = random.Random(seed), 0
    steps = cycle(chance.sample(STEPS, len(STEPS)))
    with serve(Shop(products), delay=DELAY_IN_A_KILL) as server, Valkey() as valkey:
        alone = Place(folder)
        alone.crawl(server.url)
        truth, requests = alone.records(), len(server.page_requests)
        for run in range(kills):
            place, moment = Place(folder, mongo_uri), chance.randint(1, requests)
            token, settings = place.folder / "death", dict(EACH)
            if is_late := run % 2:
                token.touch()
                settings |= dying_in(*next(steps), token=token)
            server.requests.clear()
            with place.workers(server.url, WORKERS_IN_A_KILL, valkey.url, settings) as workers:
                server.wait_for(lambda _, moment=moment: len(server.page_requests) >= moment)
                if not is_late:
                    workers[worker_number(server.page_requests[moment - 1])].process.kill()
                if run % RUNS_A_RESTART == 1:
                    valkey.stop(kill=True)
                    valkey.start()
                statuses = sorted(worker.wait().status for worker in workers)
            one_died = statuses == [-signal.SIGKILL] + [0] * (WORKERS_IN_A_KILL - 1)
            is_right = one_died and bool(truth) and place.records() == truth
            right += is_right
            if not is_right:
                click.echo(f"wrong: request {moment}, {settings}, statuses {statuses}")
    click.echo(f"{right}/{kills} right after a kill")
    return right == kills


@click.command()
@click.option("--pages", default=900, show_default=True, help="Of the slow shop; 0 skips it.")
@click.option("--delay", default=0.4, show_default=True, help="Seconds that each answer takes.")
@click.option("--kills", default=20, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(pages: int, delay: float, kills: int, seed: int) -> None:
    """Time the workers, then kill one of three in each run and compare whole records."""
    with tempfile.TemporaryDirectory() as folder, Mongo() as mongo, Valkey() as valkey:
        if pages:
            one, four = (
                time_workers(Place(folder, mongo.url), valkey.url, count, pages, delay)
                for count in (1, 4)
            )
            click.echo(f"four are {one / four:.2f} times as fast; {LEAST_GAIN} is wanted")
        if kills and not run_kills(folder, mongo.url, kills, PRODUCTS_IN_A_KILL, seed):
            raise click.ClickException("A harvest that lost a worker differs from a calm one.")


if __name__ == "__main__":
    main()
