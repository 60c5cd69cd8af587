"""`logicaldoc prices`: the price moves of products and variants."""

from pathlib import Path

import click

from crawler.answers.moves import prices
from crawler.answers.tables import prices_table
from crawler.cli.changes import mention_earlier_news
from crawler.cli.options import output_options, selection_options, since_option
from crawler.cli.output import chosen_format, write_answers

SHOWN = ("site", "name", "variant", "sku", "old_price", "price", "currency", "percent", "at")


@click.command("prices")
@selection_options
@since_option
@click.option("--min-percent", metavar="N", default=0.0, help="Only moves this large, up or down.")
@output_options
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    since: str | None,
    min_percent: float,
    form: str | None,
    output: Path | None,
) -> None:
    """Show the price moves of each job's last harvest, or all since a time."""
    form = chosen_format(form, output)
    moves = prices(location, site=site, harvest=harvest, since=since, min_percent=min_percent)
    write_answers(moves, prices_table, form, output, SHOWN, "No price has moved.")
    if since is None and harvest is None:
        mention_earlier_news(location, site)
