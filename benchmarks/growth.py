"""How a harvest grows with its shop, and a store with its nights."""

import tempfile
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from pymongo import MongoClient

from benchmarks.harvest_speed import measure
from tests.support.commands import start_crawl
from tests.support.server import serve
from tests.support.services import Mongo
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place

FACTOR = 10
PER_PAGE = 24
STORES = ("sqlite", "mongo")
NIGHTS = 5
# Each night, one product in so many has a new price.
PRODUCTS_A_CHANGE = 20


def compare_sizes(folder: str, mongo_uri: str | None, products: int, cards: bool) -> None:
    costs = []
    for size in (products // FACTOR, products):
        settings = Place(folder, mongo_uri).settings | {"LOG_LEVEL": "WARNING"}
        start = partial(start_crawl, settings=settings, max_pages=FACTOR * size)
        start = partial(start, deny="/p/") if cards else start
        costs.append(measure(Shop(size, per_page=PER_PAGE), start, with_codes=not cards))
        click.echo(f"  {size:7,} products {costs[-1]}")
    small, large = costs
    click.echo(
        f"  {large.seconds / small.seconds:.1f}× the time, "
        f"{large.cpu_seconds / small.cpu_seconds:.1f}× the CPU, "
        f"{large.megabytes / small.megabytes:.2f}× the memory"
    )


def weigh_nights(folder: str, mongo_uri: str | None, products: int) -> None:
    """Each page differs by a comment each night, and some by a price."""
    shop, place = Shop(products, per_page=PER_PAGE), Place(folder, mongo_uri)

    def restless(request):
        reply = shop(request)
        is_page = not request.path.endswith((".css", ".txt"))
        return replace(reply, body=f"{reply.body}<!-- {request.time} -->") if is_page else reply

    with serve(restless) as server:
        for night in range(NIGHTS):
            for product in shop.products[night::PRODUCTS_A_CHANGE]:
                shop.change(product, price=product.price - 1)
            result = place.crawl(server.url)
            if result.status or found(result.records) != expected(shop):
                raise click.ClickException(f"Night {night + 1} is wrong.\n{result.output}")
    size = _bytes_in_mongo(place) if mongo_uri else Path(result.store).stat().st_size
    click.echo(f"  {size / products:,.0f} bytes for each of {products:,} after {NIGHTS} nights")


def _bytes_in_mongo(place: Place) -> int:
    """Data and indexes, before the server's own compression of the data."""
    with closing(MongoClient(place.settings["MONGO_URI"])) as client:
        client.admin.command("fsync")
        stats = client[place.settings["MONGO_DATABASE"]].command("dbStats")
    return stats["dataSize"] + stats["indexSize"]


@click.command()
@click.option("--products", default=100_000, show_default=True, help="0 skips the large shop.")
@click.option("--nightly", default=1000, show_default=True, help="Of the nights' shop; 0 skips it.")
@click.option("--store", "stores", type=click.Choice(STORES), multiple=True, default=STORES)
@click.option(
    "--cards", is_flag=True, help="Read the large shop's listings, and no product's page."
)
def main(products: int, nightly: int, cards: bool, stores: tuple[str, ...]) -> None:
    """Harvest a generated shop and a tenth of it; then a small one, night after night."""
    with tempfile.TemporaryDirectory() as folder, Mongo() as mongo:
        for store in stores:
            click.echo(store)
            mongo_uri = mongo.url if store == "mongo" else None
            if products:
                compare_sizes(folder, mongo_uri, products, cards)
            if nightly:
                weigh_nights(folder, mongo_uri, nightly)


if __name__ == "__main__":
    main()
