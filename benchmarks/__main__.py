"""`python -m benchmarks [NAME ...]`: the benchmarks in turn, each in a process of its own."""

import subprocess
import sys

import click

# The quickest first.
NAMES = (
    "extraction_speed",
    "scaling",
    "cascade",
    "second_harvest",
    "quiet_nights",
    "report",
    "database",
    "sizing",
    "large_pages",
    "harvest_speed",
    "reuse",
    "workers",
    "kills",
    "nights",
    "growth",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all. One that fails stops no other."""
    failed = []
    for name in names or NAMES:
        click.secho(f"\n{name}", bold=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    if failed:
        raise click.ClickException(f"These failed: {', '.join(failed)}.")


main()
