"""`logicaldoc run`: the harvests of a sites file that are due."""

import signal
from dataclasses import replace
from pathlib import Path

import click

from crawler.cli.options import store_option
from crawler.cli.status import write_status
from crawler.errors import UsageError
from crawler.export.text import printable
from crawler.redaction import redact


@click.command("run")
@click.argument("file", metavar="SITES.toml", type=click.Path(path_type=Path))
@store_option
@click.option("--site", "names", metavar="NAME", multiple=True, help="Only this site of the file.")
@click.option("--forever", is_flag=True, help="Keep going, and harvest each site as it falls due.")
@click.option("--force", is_flag=True, help="Harvest now, due or not.")
@click.option("--join", is_flag=True, help="Begin no harvest; only work on running, shared ones.")
@click.option("--dry-run", is_flag=True, help="Check the file and say what is due.")
def command(
    file: Path,
    location: str | None,
    names: tuple[str, ...],
    forever: bool,
    force: bool,
    join: bool,
    dry_run: bool,
) -> None:
    """Run the harvests of a sites file that are due, and exit with the worst of their statuses.

    \b
    [sites.kettles]
    start = "https://shop.example/kitchen/"
    every = "24h"    # or: cron = "30 2 * * *"
    """
    from crawler.schedule.aftermath import drop_removed_sites, status_of
    from crawler.schedule.runner import Runner
    from crawler.schedule.sites import read_plan

    if force and (forever or join):
        raise UsageError("--force goes with neither --forever nor --join.")
    plan = read_plan(file, location)
    known = {site.name: site for site in plan.sites}
    if unknown := set(names) - known.keys():
        raise UsageError(f"{file} has no site {min(unknown)!r}; it has {', '.join(known)}.")
    if not dry_run:
        drop_removed_sites(plan)
    plan = replace(plan, sites=[site for site in plan.sites if site.name in (names or known)])
    states = {"joinable": True, "due": not join, "waiting": force}
    chosen = [state for state, wanted in states.items() if wanted and not dry_run]
    runner = Runner(plan, chosen, lambda line: click.echo(printable(redact(line))))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda *_: runner.stop())
    if forever and not dry_run:
        runner.forever()
    else:
        worst = runner.once()
        if not dry_run and (rows := status_of(plan)):
            click.echo()
            write_status(rows)
        raise SystemExit(int(worst))
