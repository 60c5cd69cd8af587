"""A table and a list at the usual size and at ten times that: CPU time and peak memory."""

import gc
import time
import tracemalloc
from collections.abc import Callable

import click

import extraction

USUAL_ENTRIES = 500
FACTOR = 10
REPEATS = 3


def price_of(number: int) -> str:
    return f"{number % 90 + 5}.{number % 100:02}"


def table_page(count: int) -> str:
    rows = (
        f"<tr><td>Steel bar {n}<td>SB-{n}<td>{n % 40 + 6} mm<td>S235<td>{price_of(n)}"
        for n in range(count)
    )
    head = "<tr><th>Product<th>SKU<th>Spec<th>Grade<th>Price (EUR/m)"
    return f"<h1>Price list</h1><table>{head}{''.join(rows)}</table>"


def list_page(count: int) -> str:
    cards = (
        f'<li class="card"><a href="/p/{n}"><img src="/i/{n}.jpg"></a>'
        f'<h3><a href="/p/{n}">Oak bowl {n}</a></h3><p>€{price_of(n)}</p><p>In stock</p></li>'
        for n in range(count)
    )
    return f"<h1>Bowls</h1><ul>{''.join(cards)}</ul>"


def measure(write_page: Callable[[int], str], count: int) -> tuple[float, float]:
    """The least CPU seconds of a few runs, and the peak of Python's memory in MiB."""
    html = write_page(count)
    seconds = []
    for _ in range(REPEATS):
        gc.collect()
        began = time.process_time()
        records = extraction.extract(html, "https://shop.example/range")
        seconds.append(time.process_time() - began)
        if [one.fields.get("price") for one in records] != list(map(price_of, range(count))):
            raise click.ClickException(f"The records of {write_page.__name__}({count}) are wrong.")
    tracemalloc.start()
    extraction.extract(html, "https://shop.example/range")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(seconds), peak / 2**20


@click.command()
@click.option("--entries", type=click.IntRange(min=2), default=USUAL_ENTRIES, show_default=True)
def main(entries: int) -> None:
    """Time each page at both sizes, and check every record's price."""
    for name, write_page in (("table", table_page), ("list", list_page)):
        usual, large = measure(write_page, entries), measure(write_page, FACTOR * entries)
        for count, (seconds, peak) in ((entries, usual), (FACTOR * entries, large)):
            click.echo(f"{name:6}{count:7,} entries {1000 * seconds:8.0f} ms {peak:7.1f} MiB")
        click.echo(f"{name:6}  ratio {large[0] / usual[0]:16.1f} × {large[1] / usual[1]:8.1f} ×")


if __name__ == "__main__":
    main()
