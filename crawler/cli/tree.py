"""`logicaldoc tree`: a page's logical structure, or the joined tree of a stored document."""

from collections.abc import Iterator

import click

from crawler.answers.selection import Selection, select
from crawler.cli.options import selection_options
from crawler.errors import UsageError
from crawler.export.text import printable
from crawler.fetching import load_page
from crawler.fetching.documents import joined_trees
from extraction.structure.drawing import draw


@click.command()
@click.argument("target", metavar="[FILE|URL]", required=False)
@selection_options
@click.option("--render", is_flag=True, help="Load the page in a browser first.")
def command(
    target: str | None, location: str | None, site: str | None, harvest: str | None, render: bool
) -> None:
    """Print the logical structure of a page, or the joined tree of a harvested document.

    With --store, --site or --harvest, URL names a stored page, and its tree is joined with those
    of the pages beneath it in its document. Without a URL, every document is printed.
    """
    if target and not (location or site or harvest):
        lines = draw(load_page(target, render=render).analyze().tree)
    elif render:
        raise UsageError("--render loads a page from a URL, and cannot be used with a store.")
    else:
        lines = _stored_lines(target, location, site, harvest)
    for line in lines:
        print(printable(line))


def _stored_lines(
    url: str | None, location: str | None, site: str | None, harvest: str | None
) -> Iterator[str]:
    with select(location, site, harvest) as selection:
        printed = 0
        for printed, lines in enumerate(_documents(selection, url), start=1):
            yield from [""] * (printed > 1)
            yield from lines
    if not printed:
        lack = f"no page {url}; `logicaldoc pages` lists them" if url else "no harvested pages"
        raise UsageError(f"The store has {lack}.")


def _documents(selection: Selection, url: str | None) -> Iterator[Iterator[str]]:
    for harvest in selection.latest():
        yield from map(draw, joined_trees(selection.store, harvest, url))
