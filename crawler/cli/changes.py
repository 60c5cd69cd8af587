"""`logicaldoc changes`: what is new, changed, gone and back."""

from pathlib import Path

import click

from crawler.answers.changes import changes, has_earlier_news
from crawler.answers.tables import changes_table
from crawler.cli.options import output_options, selection_options, since_option
from crawler.cli.output import chosen_format, write_answers

LARGEST_NUMBER = 2**63 - 1
SHOWN = ("site", "change", "record", "values", "cause", "at", "_id")


@click.command("changes")
@selection_options
@since_option
@click.option(
    "--after",
    metavar="SEQ",
    type=click.IntRange(0, LARGEST_NUMBER),
    help="All changes after the one with this `seq`. Polling with it misses none.",
)
@output_options
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    since: str | None,
    after: int | None,
    form: str | None,
    output: Path | None,
) -> None:
    """Show the changes of each job's last harvest, or all since a time."""
    form = chosen_format(form, output)
    found = changes(location, site=site, harvest=harvest, since=since, after=after)
    write_answers(found, changes_table, form, output, SHOWN, "No changes.")
    if since is None and after is None and harvest is None:
        mention_earlier_news(location, site)


def mention_earlier_news(location: str | None, site: str | None) -> None:
    if has_earlier_news(location, site):
        click.echo(
            "An earlier harvest of that night had changes too: --since 24h has all.", err=True
        )
