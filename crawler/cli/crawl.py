"""`logicaldoc crawl`: `scrapy crawl logicaldoc`, from any folder."""

import gc
import os

import click

from crawler.cli.options import store_option
from crawler.store.location import settings_for

Words = tuple[str, ...]


@click.command("crawl")
@click.argument("url", required=False)
@click.option("--urls", metavar="FILE", help="Instead of URL: a text, CSV or xlsx list of pages.")
@store_option
@click.option(
    "--schema",
    "schemas",
    metavar="SCHEMA",
    multiple=True,
    help="product, person, any, or a file. Repeat it for several.  [default: product]",
)
@click.option(
    "-a",
    "arguments",
    metavar="NAME=VALUE",
    multiple=True,
    help="An argument: scope, max_pages, refresh, follow, deny, render, site, locale, currency "
    "or harvest.",
)
@click.option("-s", "--set", "settings", metavar="NAME=VALUE", multiple=True, help="A setting.")
@click.option(
    "-O",
    "overwritten",
    metavar="FILE",
    multiple=True,
    help="Also write the records to FILE: .jsonl, .json or .csv.",
)
@click.option("-o", "appended", metavar="FILE", multiple=True, help="As -O, but append.")
def command(
    url: str | None,
    urls: str | None,
    location: str | None,
    schemas: Words,
    arguments: Words,
    settings: Words,
    overwritten: Words,
    appended: Words,
) -> None:
    """Harvest the page at URL, and all that lies beneath it, into the store.

    Exits 0 when complete, 1 on failure, 2 on wrong usage, and 3 when the result is stored but is
    not to be trusted as whole.
    """
    # Imports leave no garbage. The command turns the collector on again when the spider opens.
    gc.disable()
    from scrapy.cmdline import execute

    chosen = [f"schema={','.join(schemas)}"] if schemas else []
    store = {} if location is None else settings_for(location)
    options = {
        "-a": [f"start={url or ''}", f"urls={urls or ''}", *chosen, *arguments],
        "--set": ["STATS_DUMP=0", *(f"{name}={one}" for name, one in store.items()), *settings],
        "--overwrite-output": overwritten,
        "--output": appended,
    }
    words = [f"{flag}={value}" for flag, values in options.items() for value in values]
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    execute(["scrapy", "crawl", "logicaldoc", *words])
