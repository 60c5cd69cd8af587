"""A night with `refresh=changed` beside a full one, after one new price and one new product."""

import tempfile

import click

from tests.support.server import serve
from tests.support.shop import Shop, expected, found, make_product
from tests.support.trials import Place


@click.command()
@click.option("--products", default=(75, 3000), show_default=True, multiple=True)
@click.option("--per-page", default=24, show_default=True)
def main(products: tuple[int, ...], per_page: int) -> None:
    """The shop sends no ETags. Both nights must give the same records."""
    for size in products:
        shop = Shop(size, per_page=per_page)
        with tempfile.TemporaryDirectory() as folder, serve(shop) as server:
            quiet, full = Place(folder), Place(folder)
            quiet.crawl(server.url, refresh="changed")
            dearer = shop.products[size // 2]
            shop.change(dearer, price=dearer.price + 1)
            shop.add(make_product(size, 0))
            requests = []
            for place, refresh in ((quiet, "changed"), (full, "all")):
                server.requests.clear()
                result = place.crawl(server.url, refresh=refresh)
                requests.append(len(server.requests))
                if result.status or found(result.records) != expected(shop):
                    raise click.ClickException(f"refresh={refresh} is wrong.\n{result.output}")
            if quiet.records() != full.records():
                raise click.ClickException("The quiet night's records differ from the full one's.")
        click.echo(f"{size:6,} products: {requests[0]:,} requests, and {requests[1]:,} in full")


if __name__ == "__main__":
    main()
