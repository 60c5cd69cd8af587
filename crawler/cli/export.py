"""`logicaldoc export`: the stored records, as JSON Lines, CSV or xlsx."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from crawler.cli.options import Selection, format_option, select, selection_options
from crawler.cli.output import json_line, print_records
from crawler.errors import UsageError
from crawler.export.files import replacing
from crawler.export.sheets import write_csv, write_xlsx
from crawler.export.text import printable
from crawler.store.models import Json
from extraction.identity import Shape

SUFFIXES = {".jsonl": "jsonl", ".jl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".xlsx": "xlsx"}


@click.command("export")
@selection_options
@click.option("--gone", is_flag=True, help="The records that are gone, instead of the active ones.")
@format_option("table", "jsonl", "csv", "xlsx")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file, in the format that its suffix names.",
)
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    gone: bool,
    form: str | None,
    output: Path | None,
) -> None:
    """Write out the stored records."""
    form = _chosen_format(form, output)
    with (
        select(location, site, harvest) as selection,
        selection.store.publications.steady(selection.sites()),
    ):
        records = _records(selection, "gone" if gone else "active")
        if form in ("csv", "xlsx"):
            if output is None and sys.stdout.isatty():
                records = map(_for_terminal, records)
            write = write_csv if form == "csv" else write_xlsx
            with replacing(output) if output else nullcontext(sys.stdout.buffer) as file:
                write(records, _shapes(selection), file)
        elif output:
            with replacing(output) as file:
                file.writelines(map(json_line, records))
        else:
            print_records(records, form)


def _chosen_format(form: str | None, output: Path | None) -> str | None:
    if output is None:
        if form == "xlsx" and sys.stdout.isatty():
            raise UsageError("A workbook cannot be shown on a terminal: name a file with -o.")
        return form
    form = form or SUFFIXES.get(output.suffix.lower())
    if form in (None, "table"):
        raise UsageError(
            f"Give --format jsonl, csv or xlsx for {output}, or one of those suffixes."
        )
    return form


def _records(selection: Selection, status: str) -> Iterator[Json]:
    records, harvest = selection.store.records, selection.harvest
    if harvest is None:
        return (one for site in selection.sites() for one in records.of_site(site, status))
    if harvest.pruned:
        raise UsageError(f"The harvest {harvest.id} has been pruned; KEEP_PAGES keeps more.")
    found = records.of_harvest(harvest, found=status == "active")
    return (one for one in found if one.get("status", status) == status)


def _shapes(selection: Selection) -> list[Shape]:
    """The newest shape of each schema."""
    shapes: dict[str, Shape] = {}
    for harvest in selection.store.harvests.find(site=selection.site):
        shapes = harvest.shapes_by_name() | shapes
    return list(shapes.values())


def _for_terminal(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _for_terminal(one) for name, one in value.items()}
    if isinstance(value, list):
        return [_for_terminal(one) for one in value]
    return printable(value) if isinstance(value, str) else value
