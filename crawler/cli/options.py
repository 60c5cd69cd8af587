"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from crawler.store import DEFAULT_PATH

Command = TypeVar("Command", bound=Callable[..., Any])

store_option = click.option(
    "--store",
    "location",
    metavar="STORE",
    help=f"A MongoDB URI or a file.  [default: $MONGO_URI, $SQLITE_PATH or {DEFAULT_PATH}]",
)
site_option = click.option("--site", metavar="SITE", help="Only this site.")
since_option = click.option(
    "--since", metavar="TIME", help="All from this date or time (UTC), or of a span: 24h, 7d."
)


def selection_options(command: Command) -> Command:
    """--store, --site and --harvest, passed as `location`, `site` and `harvest`."""
    harvest = click.option("--harvest", metavar="ID", help="Only this harvest, by id or name.")
    return store_option(site_option(harvest(command)))


def format_option(*formats: str) -> Callable[[Command], Command]:
    """--format, passed as `form`: None unless given."""
    return click.option(
        "--format",
        "form",
        type=click.Choice(formats or ("table", "jsonl")),
        help="[default: table on a terminal, else jsonl]",
    )


def output_options(command: Command) -> Command:
    """--format and -o, passed as `form` and `output`."""
    output = click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Write to this file, in the format that its suffix names.",
    )
    return format_option("table", "jsonl", "csv", "xlsx")(output(command))
