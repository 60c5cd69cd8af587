"""The commands on a large store: one shop's two nights, and a catalogue a tenth of its size."""

import csv
import json
import random
import string
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from itertools import accumulate
from pathlib import Path

import click

from crawler.harvest.policy import Policy
from crawler.harvest.publishing import publish
from crawler.store import open_store
from crawler.store.models import Job
from crawler.web.server.responses import PAGE_SIZE
from extraction.records import Attribute, Evidence, Record
from extraction.schemas import load_schema
from tests.support.commands import TOOLS, environment, logicaldoc, start_logicaldoc
from tests.support.services import PATIENCE_SECONDS, Mongo, Postgres, free_port

COLOURS = ("black", "white", "red", "blue", "green")
MOVED_ONE_IN = 20
LISTS = {
    "serve, first list": "",
    "serve, a search": "q=green+kg",
    "serve, a late page": "sort=price&down=1&page=150",
}
# Starts a command, since a child of this large process would be charged with its memory.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
"""


def goods(count: int) -> Iterator[dict[str, str]]:
    """Models in five colours, named in words of which a few are common and most are rare."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        if number % len(COLOURS) == 0:
            brand, price = chance.choice(words[-500:]), chance.randrange(5, 500)
            about = " ".join(chance.choices(words, cum_weights=weights, k=5))
            model = f"{brand[:2]}-{chance.randrange(100, 9999)} {chance.randrange(1, 9)} kg"
        name = f"{brand} {about} {model} {COLOURS[number % len(COLOURS)]}"
        yield {"name": name, "sku": str(number), "price": f"{price}.50", "currency": "GBP"}


def harvest(location: str, count: int, night: int) -> None:
    def records() -> Iterator[Record]:
        for number, fields in enumerate(goods(count)):
            url = f"https://shop.example/p/{number}"
            fields |= {"url": url, "description": fields["name"] * 4, "availability": "InStock"}
            if night and number % MOVED_ONE_IN == 0:
                fields["price"] = fields["price"].replace(".50", ".99")
            proofs = {
                term: Evidence(text=text, page=url, xpath="/html/body/main/p", method="visual")
                for term, text in fields.items()
            }
            facts = [Attribute(f"Fact {n}", str(number % 97)) for n in range(4)]
            yield Record(
                schema="product",
                url=url,
                block="",
                fields=fields,
                evidence=proofs,
                attributes=facts,
            )

    with open_store(location) as store:
        begun = store.harvests.begin(
            Job(site="shop", start="https://shop.example/", scope="import")
        )
        publish(store, begun, records(), [load_schema("product")], Policy())


def write_catalogue(path: Path, count: int) -> None:
    """Every tenth product, with no code in common, a word less and the rest in another order."""
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sku", "name", "price"])
        for number, fields in enumerate(goods(count)):
            if number % 10 == number // 10 % len(COLOURS):
                brand, _, first, *rest = fields["name"].split()
                writer.writerow([f"our{number}", " ".join([brand, *rest, first]), fields["price"]])


def timed(step: str, location: str, *words: object) -> list[dict]:
    command = [TOOLS / "python", "-c", METER, TOOLS / "logicaldoc", *words, "--store", location]
    began = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), env=environment(), capture_output=True, text=True
    )
    if done.returncode:
        raise click.ClickException(done.stderr)
    seconds, (cpu, memory) = time.perf_counter() - began, map(float, done.stderr.split()[-2:])
    click.echo(f"{step:22}{seconds:7.1f} s{cpu:7.1f} s of CPU{memory / 1024:6.0f} MB")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def browse(location: str) -> None:
    with start_logicaldoc("serve", "--store", location, "--port", port := free_port()):
        connection = HTTPConnection("127.0.0.1", port)
        for _ in range(PATIENCE_SECONDS):
            with suppress(ConnectionError):
                connection.connect()
                break
            time.sleep(1)
        for step, query in LISTS.items():
            began = time.perf_counter()
            connection.request("GET", f"/records?{query}")
            assert connection.getresponse().read().count(b'href="/records/') == PAGE_SIZE
            click.echo(f"{step:22}{time.perf_counter() - began:7.2f} s")


@click.command()
@click.option("--records", "count", default=100_000)
@click.option("--mongo", is_flag=True, help="Use MongoDB as the store.")
def main(count: int, mongo: bool) -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        location = stack.enter_context(Mongo()).url if mongo else str(folder / "store.db")
        for night in range(2):
            harvest(location, count, night)
        # The first command compiles the code.
        logicaldoc("status", "--store", location)
        [row] = timed("status", location, "status")
        assert row["priced"] == count
        assert len(timed("prices", location, "prices")) == count // MOVED_ONE_IN
        browse(location)
        for suffix in ("jsonl", "csv", "xlsx"):
            timed(f"export to {suffix}", location, "export", "-o", folder / f"out.{suffix}")
        with Postgres() as postgres:
            for step in ("export to PostgreSQL", "the same again"):
                timed(step, location, "export", "--to", postgres.url)
        write_catalogue(folder / "ours.csv", count)
        timed("import", location, "import", folder / "ours.csv", "--site", "ours")
        rows = timed("compare", location, "compare", "--site", "ours")
        right = sum([f"our{one['sku']}" for one in row["offers"]] == [row["sku"]] for row in rows)
        click.echo(f"{right:,} of {len(rows):,} have their one true offer and no other.")


if __name__ == "__main__":
    main()
