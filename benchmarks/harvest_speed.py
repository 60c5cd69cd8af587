"""A whole harvest beside a hand-written spider."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from demo.server import Server
from demo.shop import Shop, shop_of
from tests.support.commands import ROOT, TOOLS, Running, fast_and_local, start_crawl
from tests.support.shop import expected, found

SAMPLE_SECONDS = 0.1
SAMPLES_A_WEIGHING = 5


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s, {self.cpu_seconds:6.1f} s of CPU, {self.megabytes:5.0f} MB"


def ours(url: str, folder: Path) -> Running:
    return start_crawl(url, folder, settings={"LOG_LEVEL": "WARNING"})


def handwritten(url: str, folder: Path) -> Running:
    feed = folder / "records.jsonl"
    command = [TOOLS / "scrapy", "runspider", ROOT / "benchmarks" / "handwritten.py", "-O", feed]
    options = ["-a", f"url={url}", "-L", "WARNING", "-s", "ROBOTSTXT_OBEY=1", *fast_and_local()]
    # Outside the checkout, so that it has Scrapy's own settings and none of our components.
    return Running([*command, *options], cwd=folder, feed=feed)


def measure(shop: Shop, start: Callable[[str, Path], Running], with_codes: bool = True) -> Cost:
    """Times, and the peak memory of all the harvest's processes together."""
    with Server(shop) as server, tempfile.TemporaryDirectory() as folder:
        began, peak, samples = time.perf_counter(), 0, 0
        cpu_before = children_seconds()
        with start(server.url, Path(folder)) as running:
            while running.process.poll() is None:
                time.sleep(SAMPLE_SECONDS)
                samples += 1
                if samples % SAMPLES_A_WEIGHING == 0:
                    peak = max(peak, memory_of(running.process.pid))
            seconds = time.perf_counter() - began
            result = running.wait()
        given, truth = (
            sorted(one if with_codes else one[::2] for one in rows)
            for rows in (found(result.records), expected(shop))
        )
        if result.status or given != truth:
            raise click.ClickException(f"The records are wrong.\n{result.output}")
    return Cost(seconds, children_seconds() - cpu_before, peak / 1e6)


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def memory_of(pid: int) -> int:
    try:
        family = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
        return sum(process.memory_info().rss for process in family)
    except psutil.NoSuchProcess:
        return 0


def _median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.cpu_seconds for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )


@click.command()
@click.option("--pages", type=click.IntRange(min=50), default=3000, show_default=True)
@click.option("--runs", type=click.IntRange(min=1), default=3, show_default=True)
def main(pages: int, runs: int) -> None:
    """Take turns on a generated shop on loopback, and check every record of every run."""
    shop = shop_of(pages)
    turns = [(measure(shop, handwritten), measure(shop, ours)) for _ in range(runs)]
    theirs, mine = (_median(list(costs)) for costs in zip(*turns, strict=True))
    click.echo(f"hand-written, {pages:6,} pages {theirs}")
    click.echo(
        f"logicaldoc,   {pages:6,} pages {mine}  {mine.seconds / theirs.seconds:.2f}× the time"
    )


if __name__ == "__main__":
    main()
