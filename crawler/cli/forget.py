"""`logicaldoc forget`: removes a site from the store."""

import click

from crawler.answers.selection import select
from crawler.cli.options import store_option
from crawler.errors import CrawlerError
from crawler.export.text import printable


@click.command("forget")
@store_option
@click.option("--site", metavar="NAME", required=True, help="The site to remove.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
def command(location: str | None, site: str, yes: bool) -> None:
    """Remove a site's records, history, pages, lessons and matches. It cannot be undone."""
    with select(location, site) as selection:
        store = selection.store
        what = printable(
            f"{site}, with its {store.records.count(site):,} records and their history"
        )
        if not (yes or _agrees(f"Remove {what}, from {store.location}?")):
            raise CrawlerError("Nothing was removed. Answer y, or give --yes.")
        store.forget(site)
    click.echo(f"Removed {what}.")


def _agrees(question: str) -> bool:
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        return False
