"""Many nights of a shop that changes and misbehaves. The store must follow it through all."""

import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import click

from tests.support.services import Mongo
from tests.support.simulation import Simulation

# Of so many seeds, one has its store in MongoDB.
MONGO_EVERY = 4


@click.command()
@click.option("--seeds", default=20, show_default=True)
@click.option("--nights", default=50, show_default=True, help="Of each seed.")
@click.option("--first-seed", default=100, show_default=True)
def main(seeds: int, nights: int, first_seed: int) -> None:
    """Run the simulation, and show the last events of each seed that breaks a promise."""
    events: Counter[str] = Counter()
    failed = []
    for seed in range(first_seed, first_seed + seeds):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            on_mongo = seed % MONGO_EVERY == 0
            location = stack.enter_context(Mongo()).url if on_mongo else folder / "store.db"
            simulation = Simulation(seed, location, folder)
            try:
                simulation.run(nights)
            except AssertionError as broken:
                click.echo(broken)
                failed.append(seed)
        events += simulation.events
        click.echo(f"after seed {seed}: {events['nights']} sound nights")
    click.echo(", ".join(f"{name}: {count}" for name, count in events.most_common()))
    if failed:
        raise click.ClickException(f"These seeds broke a promise: {failed}.")


if __name__ == "__main__":
    main()
