"""Kill a harvest at seeded moments on each store; every resumed run must give the same records."""

import random
import statistics
import tempfile
import time
from collections import Counter

import click

from tests.support.server import serve
from tests.support.services import Mongo
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place, kill_at, timeless

# Joining and publishing are short, and have the most to go wrong, so they get their share.
SHARE_AFTER_THE_WALK = 0.5


def run_kills(folder: str, mongo_uri: str | None, kills: int, products: int, seed: int) -> bool:
    shop, chance = Shop(products), random.Random(seed)
    with serve(shop) as server:
        calm = Place(folder, mongo_uri)
        with calm.start(server.url) as running:
            while not running.feed.exists() and running.process.poll() is None:
                time.sleep(0.005)
            finishing_seconds = time.monotonic() - server.requests[-1].time
            result = running.wait()
        if found(result.records) != expected(shop):
            raise click.ClickException(f"The undisturbed harvest is wrong.\n{result.output}")
        truth, requests, pages = calm.records(), len(server.requests), len(server.page_requests)
        moments: Counter[str] = Counter()
        right, twice = 0, []
        for _ in range(kills):
            place = Place(folder, mongo_uri)
            server.requests.clear()
            late = chance.random() < SHARE_AFTER_THE_WALK
            delay = late * chance.uniform(0, finishing_seconds)
            with place.start(server.url) as running:
                kill_at(running, server, requests if late else chance.randint(1, requests), delay)
            moment = _moment(place, walked=len(server.requests) >= requests)
            moments[moment] += 1
            result = place.crawl(server.url)
            right += not result.status and timeless(result.records) == place.records() == truth
            if moment == "published":
                # That kill came too late to test much, so the next ones come sooner.
                finishing_seconds = (finishing_seconds + delay) / 2
            else:
                twice.append(len(server.page_requests) - pages)
    click.echo(f"{'MongoDB' if mongo_uri else 'SQLite':8}{right}/{kills} right; {dict(moments)}")
    usual, most = statistics.median(twice or [0]), max(twice, default=0)
    click.echo(f"{'':8}of {pages} pages, usually {usual:g} and at most {most} were fetched twice")
    return right == kills


def _moment(place: Place, *, walked: bool) -> str:
    state = place.harvests()[0].state
    return state if state != "running" else "joining" if walked else "walking"


@click.command()
@click.option("--kills", default=50, show_default=True, help="On each store.")
@click.option("--products", default=60, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(kills: int, products: int, seed: int) -> None:
    """Kill with SIGKILL, run the same command again, and compare whole records."""
    with tempfile.TemporaryDirectory() as folder, Mongo() as mongo:
        sound = [run_kills(folder, uri, kills, products, seed) for uri in (None, mongo.url)]
    if not all(sound):
        raise click.ClickException("A resumed harvest differs from the undisturbed one.")


if __name__ == "__main__":
    main()
