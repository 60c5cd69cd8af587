"""`logicaldoc import`: a catalogue as a site's records."""

from pathlib import Path

import click

from crawler.answers.selection import opened
from crawler.catalogue.feeds import catalogue_sheets
from crawler.catalogue.importing import import_catalogue
from crawler.catalogue.reading import Choices, column_choice, read_catalogue
from crawler.cli.options import store_option
from crawler.cli.output import print_records
from crawler.export.text import printable
from crawler.harvest.outcome import tally
from crawler.spreadsheets import file_bytes


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--site", metavar="NAME", required=True, help="The catalogue's name in the store.")
@store_option
@click.option(
    "--column",
    "columns",
    metavar="TERM=HEADER",
    multiple=True,
    help="Take a term from the column with this header or letter; from none if that is empty.",
)
@click.option("--sheet", metavar="NAME", help="The workbook's sheet, if several have products.")
@click.option("--currency", metavar="CODE", help="What bare prices are in, such as EUR.")
@click.option("--locale", metavar="TAG", help="How numbers are written, such as de or en.")
@click.option("--encoding", metavar="NAME", help="A text file's encoding, such as windows-1250.")
@click.option("--dry-run", is_flag=True, help="Print the records, and store nothing.")
def command(
    file: Path,
    site: str,
    location: str | None,
    columns: tuple[str, ...],
    sheet: str | None,
    currency: str | None,
    locale: str | None,
    encoding: str | None,
    dry_run: bool,
) -> None:
    """Store a CSV, xlsx or JSON catalogue as a site's records. A second import updates them."""
    choices = Choices(
        columns=dict(map(column_choice, columns)), sheet=sheet, locale=locale, currency=currency
    )
    catalogue = read_catalogue(catalogue_sheets(file_bytes(file), str(file), encoding), choices)
    for line in catalogue.account():
        click.echo(printable(line), err=dry_run)
    if dry_run:
        print_records((record.to_dict() for record in catalogue.records), None)
        return
    with opened(location, create=True) as store:
        counts = import_catalogue(store, site, catalogue).counts
    products = f"{counts['records']:,} product{'s' * (counts['records'] != 1)}"
    click.echo(printable(f"Imported {products} as {site} ({tally(counts) or 'no changes'})."))
