"""`logicaldoc report`: a harvest as one page to look at."""

from pathlib import Path

import click

from crawler.answers.changes import ENDED
from crawler.answers.selection import select
from crawler.cli.options import selection_options
from crawler.errors import HarvestError
from crawler.export.files import replacing
from crawler.export.text import printable
from crawler.web.report.writing import write_report


@click.command("report")
@selection_options
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="report.html",
    show_default=True,
    help="The page to write.",
)
def command(location: str | None, site: str | None, harvest: str | None, output: Path) -> None:
    """Write one self-contained page that shows each job's last harvest."""
    with select(location, site, harvest) as selection:
        store, named = selection.store, selection.harvest
        ended = [named] if named else store.harvests.last_of_jobs(site, ENDED, rereadings=True)
        # The page opens at the last, and an imported catalogue has little to show.
        ended.sort(key=lambda one: one.job.scope != "import")
        if not ended:
            raise HarvestError(f"No harvest in {store.location} has ended yet.")
        with replacing(output) as file:
            write_report(store, ended, file)
    sites = ", ".join(dict.fromkeys(one.job.site for one in ended))
    click.echo(f"Wrote the report of {printable(sites)} to {output}.", err=True)
