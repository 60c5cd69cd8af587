"""A second harvest of an unchanged shop, beside the first."""

import tempfile
import time
from http import HTTPStatus

import click

from benchmarks.harvest_speed import children_seconds
from demo.shop import shop_of
from tests.support.server import serve
from tests.support.shop import expected, found
from tests.support.trials import Place


@click.command()
@click.option("--pages", default=3000, show_default=True)
def main(pages: int) -> None:
    """Harvest a shop with ETags twice. The second time may download and analyse no page."""
    shop = shop_of(pages)
    with tempfile.TemporaryDirectory() as folder, serve(shop, etags=True) as server:
        place = Place(folder)
        for which in ("first", "second"):
            server.requests.clear()
            began, cpu_before = time.perf_counter(), children_seconds()
            result = place.crawl(server.url)
            seconds, cpu = time.perf_counter() - began, children_seconds() - cpu_before
            if result.status or found(result.records) != expected(shop):
                raise click.ClickException(f"The {which} harvest is wrong.\n{result.output}")
            downloaded = sum(one.status == HTTPStatus.OK for one in server.page_requests)
            stats = place.harvests()[0].stats
            click.echo(
                f"{which:7}{seconds:6.1f} s, {cpu:5.1f} s of CPU, {stats['bytes']:12,} bytes, "
                f"{downloaded:,} pages downloaded, {stats['analysed']:,} analysed"
            )
    if downloaded or stats["analysed"]:
        raise click.ClickException("The second harvest did work that the first had done.")


if __name__ == "__main__":
    main()
