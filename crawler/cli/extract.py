"""`logicaldoc extract`: one page's records."""

import sys
from dataclasses import asdict

import click

from crawler.cli.options import format_option
from crawler.cli.output import print_records
from crawler.errors import UsageError
from crawler.export.text import printable
from extraction.blocks.obstacles import find_obstacle
from extraction.errors import ExtractionError
from extraction.schemas import load_schema
from extraction.values.context import Options


@click.command()
@click.argument("target", metavar="FILE|URL")
@click.option(
    "--schema",
    "schema_name",
    default="product",
    show_default=True,
    help="product, person, any, or the path of a schema file.",
)
@click.option("--explain", is_flag=True, help="Say for each term what matched and what nearly did.")
@click.option("--render", is_flag=True, help="Load the page in a browser first.")
@click.option("--url", help="The address that a saved page came from, for its links and overrides.")
@click.option("--locale", help="How the page writes numbers and dates, such as de-CH.")
@click.option("--currency", help="What a bare $ or number means, such as CAD.")
@format_option()
def command(
    target: str,
    schema_name: str,
    explain: bool,
    render: bool,
    url: str | None,
    locale: str | None,
    currency: str | None,
    form: str | None,
) -> None:
    """Print the records of one page."""
    schema = load_schema(schema_name)
    try:
        Options(locale, currency)
    except ExtractionError as error:
        raise UsageError(str(error)) from None

    from crawler.fetching import load_page

    fetched = load_page(target, render=render)
    is_file = fetched.url is None
    fetched.url = url or fetched.url
    page = fetched.analyze(locale=locale, currency=currency, explain=explain)
    records = page.records(schema)
    if not explain:
        print_records((record.to_dict() for record in records), form)
    elif form == "jsonl":
        rows = ({**one.to_dict(), "rivals": list(map(asdict, one.rivals))} for one in records)
        print_records(rows, form)
    else:
        for line in page.explain(schema):
            print(printable(line))
    warnings = list(page.warnings)
    # A download has warned of this itself.
    if is_file and (obstacle := find_obstacle(page.view)):
        warnings.append(f"{target}: {obstacle.reason}.")
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
