"""`logicaldoc status`: a row a site, those that need attention first."""

from collections.abc import Iterable
from pathlib import Path

import click

from crawler.answers.status import SiteStatus, status
from crawler.answers.tables import status_table
from crawler.cli.options import output_options, site_option, store_option
from crawler.cli.output import chosen_format, write_answers

SHOWN = ("site", "outcome", "finished", "records", "priced", "running", "attention")


@click.command("status")
@store_option
@site_option
@output_options
def command(location: str | None, site: str | None, form: str | None, output: Path | None) -> None:
    """Show how each site stands, and why it needs attention."""
    form = chosen_format(form, output)
    write_status(status(location, site=site), form, output)


def write_status(
    rows: Iterable[SiteStatus], form: str = "table", output: Path | None = None
) -> None:
    write_answers(rows, status_table, form, output, SHOWN, "The store has no sites.")
