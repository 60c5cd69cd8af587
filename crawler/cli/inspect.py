"""`logicaldoc inspect`: what was seen on a page, and why."""

import os
import re
from pathlib import Path

import click

from crawler.answers.selection import select
from crawler.cli.options import selection_options
from crawler.errors import UsageError
from crawler.export.files import replacing
from crawler.fetching import load_page
from crawler.web.inspector.sights import Sight
from crawler.web.inspector.stored import rivals_of, sights_of
from crawler.web.inspector.writing import inspector_html
from extraction.schemas import BUILT_IN, load_schema
from extraction.values.context import Options

RECORD_ID = re.compile(r"[0-9a-f]{12,}(-\d+)?")


@click.command()
@click.argument("target", metavar="FILE|URL|ID")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The HTML file to write.",
)
@click.option("--schema", help="product, person, any, or a schema file.  [default: product]")
@click.option("--render", is_flag=True, help="Load the page in a browser first.")
@selection_options
def command(
    target: str,
    output: Path,
    schema: str | None,
    render: bool,
    location: str | None,
    site: str | None,
    harvest: str | None,
) -> None:
    """Write a page that shows a page's areas, tree, links and records, with their evidence.

    ID is that of a stored record, which is shown on the stored pages that it was read from.
    """
    if os.path.realpath(target) == os.path.realpath(output):
        raise UsageError(f"{output} is the page itself: name another file with -o.")
    could_be_id = location or site or harvest or RECORD_ID.fullmatch(target)
    if could_be_id and "/" not in target and not Path(target).exists():
        html = _of_record(target, schema, location, site, harvest)
    else:
        html = _of_page(target, schema or "product", render)
    with replacing(output) as file:
        file.write(html.encode(errors="replace"))
    click.echo(f"Wrote {output}; open it in a browser.", err=True)


def _of_page(target: str, schema_name: str, render: bool) -> str:
    schema = load_schema(schema_name)
    sight = Sight(load_page(target, render=render), Options(explain=True))
    records = [
        (record.to_dict(), [(sight, rival) for rival in record.rivals])
        for record in sight.page.records(schema)
    ]
    return inspector_html(sight.view.layout.document.title or "Page", [sight], records)


def _of_record(
    record_id: str, schema: str | None, location: str | None, site: str | None, harvest: str | None
) -> str:
    with select(location, site, harvest) as selection:
        record = selection.store.records.get(record_id)
        if record is None or selection.site not in (None, record["site"]):
            raise UsageError(f"There is neither a file nor a stored record called {record_id}.")
        sights = sights_of(selection.store, record)
    schema = schema or (record["schema"] if record["schema"] in BUILT_IN else None)
    if schema is None:
        click.echo("Give --schema with its file to see the candidates that lost too.", err=True)
    rivals = rivals_of(record, sights, load_schema(schema)) if schema else []
    return inspector_html(f"Record {record_id}", sights, [(record, rivals)])
