"""`logicaldoc export`: the stored records, as JSON Lines, CSV or xlsx, or into PostgreSQL."""

from collections.abc import Iterator
from pathlib import Path

import click

from crawler.answers.exporting import export_to
from crawler.answers.records import records, shapes_of
from crawler.answers.selection import select
from crawler.cli.options import output_options, selection_options
from crawler.cli.output import chosen_format, print_records, write_answer
from crawler.errors import UsageError
from crawler.export.records import check_columns, pick, records_table
from crawler.export.rows import flat_row
from crawler.store.models import Json


@click.command("export")
@selection_options
@click.option("--gone", is_flag=True, help="The records that are gone, instead of the active ones.")
@click.option("--variants", is_flag=True, help="A row for each variant of a product.")
@click.option("--columns", metavar="A,B", help="Only these terms and attributes, in this order.")
@click.option("--to", "database", metavar="URI", help="Bring a postgresql:// database up to date.")
@output_options
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    gone: bool,
    variants: bool,
    columns: str | None,
    database: str | None,
    form: str | None,
    output: Path | None,
) -> None:
    """Write out the stored records."""
    if database is not None:
        if any((harvest, gone, variants, columns, form, output)):
            raise UsageError("--to sends whole sites, so it goes only with --store and --site.")
        sent = export_to(database, location, site=site)
        click.echo(f"Rows sent: {', '.join(f'{n:,} to {table}' for table, n in sent.items())}.")
        return
    form = chosen_format(form, output)
    chosen = list(dict.fromkeys(filter(None, map(str.strip, (columns or "").split(",")))))
    with select(location, site, harvest) as selection:
        shapes = shapes_of(selection)

    def found() -> Iterator[Json]:
        for record in records(location, site=site, harvest=harvest, gone=gone, variants=variants):
            yield record.to_dict()

    check_columns(chosen, shapes, found())
    if form == "table" and not chosen:
        print_records(found(), form)
        return
    lines = (
        (pick(one, chosen, flat_row(one) | one | one["fields"]) for one in found())
        if chosen
        else found()
    )
    write_answer(lines, records_table(found(), shapes, chosen, typed=form == "xlsx"), form, output)
