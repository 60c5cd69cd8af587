"""Four workers beside one on a shop with slow answers, and harvests that lose a worker."""

import random
import tempfile
import time

import click

from demo.shop import shop_of
from tests.support.server import serve
from tests.support.services import Mongo, Valkey
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place, kill_at, worker_number

EACH = {"CONCURRENT_REQUESTS_PER_DOMAIN": 2}
LEAST_GAIN = 3
WORKERS_IN_A_KILL = 3
PRODUCTS_IN_A_KILL = 60
DELAY_IN_A_KILL = 0.15
# One run in four kills after the last page, when a worker is joining or publishing.
SHARE_AFTER_THE_WALK = 0.25
FINISHING_SECONDS = 0.6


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


def run_kills(
    folder: str, mongo_uri: str, redis_url: str, kills: int, products: int, seed: int
) -> bool:
    chance, right, longest = random.Random(seed), 0, 0.0
    with serve(Shop(products), delay=DELAY_IN_A_KILL) as server:
        alone = Place(folder)
        alone.crawl(server.url)
        truth, requests = alone.records(), len(server.page_requests)
        for _ in range(kills):
            place = Place(folder, mongo_uri)
            server.requests.clear()
            late = chance.random() < SHARE_AFTER_THE_WALK
            moment = requests if late else chance.randint(1, requests)
            with place.workers(server.url, WORKERS_IN_A_KILL, redis_url, EACH) as workers:
                server.wait_for(lambda _, moment=moment: len(server.page_requests) >= moment)
                victim = workers.pop(worker_number(server.page_requests[moment - 1]))
                kill_at(victim, server, 0, late * chance.uniform(0, FINISHING_SECONDS))
                killed = time.perf_counter()
                statuses = [worker.wait().status for worker in workers]
            longest = max(longest, time.perf_counter() - killed)
            right += not any(statuses) and bool(truth) and place.records() == truth
    click.echo(f"{right}/{kills} right after a kill; the others ended within {longest:.1f} s of it")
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
        if kills and not run_kills(folder, mongo.url, valkey.url, kills, PRODUCTS_IN_A_KILL, seed):
            raise click.ClickException("A harvest that lost a worker differs from a calm one.")


if __name__ == "__main__":
    main()
