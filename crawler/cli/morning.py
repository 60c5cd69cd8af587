"""`logicaldoc morning`: one workbook with all that the night brought."""

from pathlib import Path

import click

from crawler.answers.selection import select
from crawler.answers.tables import morning_tables
from crawler.cli.options import selection_options, since_option
from crawler.errors import UsageError
from crawler.export.files import replacing
from crawler.export.sheets import write_xlsx


@click.command("morning")
@selection_options
@since_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="morning.xlsx",
    show_default=True,
    help="The workbook to write.",
)
def command(
    location: str | None, site: str | None, harvest: str | None, since: str | None, output: Path
) -> None:
    """Write a workbook of the status, price and stock moves, and new and gone products."""
    if output.suffix.lower() != ".xlsx":
        raise UsageError(f"A workbook's name ends in .xlsx, which {output} does not.")
    with select(location, site, harvest) as selection, replacing(output) as file:
        write_xlsx(morning_tables(selection, since), file)
    click.echo(f"Wrote {output}.")
