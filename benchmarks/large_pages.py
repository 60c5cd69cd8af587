"""A harvest's peak memory on pages that are just within the limits."""

import tempfile
import time

import click

from benchmarks.harvest_speed import memory_of
from tests.support.commands import start_crawl
from tests.support.server import serve

SAMPLE_SECONDS = 0.05
MOST_MEGABYTES = 1000


def long_page(number: int) -> str:
    """Thirty megabytes, in paragraphs of a thousand characters."""
    words = "Each kettle is tested before it leaves the works. " * 20
    return f"<h1>Report {number}</h1>" + f"<p>{words}</p>" * 30_000


def dense_page(number: int) -> str:
    return f"<h1>Report {number}</h1>" + f"<p>{'<b>Kettle</b> <i>tested</i> ' * 240}</p>" * 1000


@click.command()
def main() -> None:
    """Six pages of 30 MB, and then two of 480,000 elements, with every page asked for at once."""
    peaks = []
    for name, write, count in (("30 MB", long_page, 6), ("480,000 elements", dense_page, 2)):
        pages = {f"/{number}": write(number).encode() for number in range(count)}
        links = "".join(f'<li><a href="{path}">Report {path[1:]}</a>' for path in pages)
        site = {"/": f"<h1>Reports</h1><ul>{links}</ul>", **pages}
        with serve(site) as server, tempfile.TemporaryDirectory() as folder:
            peak = 0
            with start_crawl(server.url, folder, settings={"ANALYSIS_TIMEOUT": 600}) as running:
                while running.process.poll() is None:
                    peak = max(peak, memory_of(running.process.pid))
                    time.sleep(SAMPLE_SECONDS)
                result = running.wait()
        if result.status:
            raise click.ClickException(f"A page of {name} was lost.\n{result.output}")
        peaks.append(peak / 1e6)
        click.echo(f"{count} pages of {name}: {peaks[-1]:,.0f} MB")
    if max(peaks) > MOST_MEGABYTES:
        raise click.ClickException(f"A harvest took over {MOST_MEGABYTES:,} MB.")


if __name__ == "__main__":
    main()
