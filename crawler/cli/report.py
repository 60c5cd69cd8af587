"""`logicaldoc report`: a harvest as one page to look at."""

from pathlib import Path

import click

from crawler.answers.selection import select
from crawler.cli.options import selection_options
from crawler.errors import HarvestError
from crawler.export.files import replacing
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
    """Write one self-contained page that shows a harvest, by default the last."""
    with select(location, site, harvest) as selection:
        ended = selection.latest(("published", "held", "failed"))
        if not ended:
            raise HarvestError(f"No harvest in {selection.store.location} has ended yet.")
        last = max(ended, key=lambda one: one.id)
        with replacing(output) as file:
            write_report(selection.store, last, file)
    click.echo(f"Wrote the report of {last.job.site}, harvest {last.id}, to {output}.", err=True)
