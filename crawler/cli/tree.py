"""`logicaldoc tree`: a page's logical structure, or the joined tree of a stored document."""

import sys
from collections.abc import Iterator

import click

from crawler.answers.selection import Selection, select
from crawler.cli.options import selection_options
from crawler.errors import UsageError
from crawler.export.text import printable
from crawler.fetching import load_page
from crawler.fetching.documents import joined_trees
from extraction.site.trees import Branch
from extraction.structure.drawing import draw
from extraction.structure.node import Node
from extraction.structure.writing import as_json, as_markdown


@click.command()
@click.argument("target", metavar="[FILE|URL]", required=False)
@selection_options
@click.option("--render", is_flag=True, help="Load the page in a browser first.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"], case_sensitive=False),
    default="text",
    help="Markdown and JSON leave out the site's menus, and give each part's source.",
)
def command(
    target: str | None,
    location: str | None,
    site: str | None,
    harvest: str | None,
    render: bool,
    form: str,
) -> None:
    """Print the logical structure of a page, or the joined tree of a harvested document.

    With --store, --site or --harvest, URL names a stored page, and its tree is joined with those
    of the pages beneath it in its document. Without a URL, every document is printed.
    """
    if target and not (location or site or harvest):
        page = load_page(target, render=render).analyze()
        _print(page.tree if form == "text" else page.own_tree, form)
        return
    if render:
        raise UsageError("--render loads a page from a URL, and cannot be used with a store.")
    with select(location, site, harvest) as selection:
        printed = 0
        for printed, tree in enumerate(_documents(selection, target), start=1):
            print(end="\n" * (printed > 1 and form != "json"))
            _print(tree, form)
    if not printed:
        lack = (
            f"no page {target}; `logicaldoc pages` lists them" if target else "no harvested pages"
        )
        raise UsageError(f"The store has {lack}.")


def _print(tree: Node | Branch, form: str) -> None:
    if form == "json":
        # One line a document.
        sys.stdout.writelines(map(printable, as_json(tree.walk())))
        print()
        return
    for line in draw(tree) if form == "text" else as_markdown(tree.walk()):
        print(printable(line.expandtabs()))


def _documents(selection: Selection, url: str | None) -> Iterator[Branch]:
    for harvest in selection.latest():
        yield from joined_trees(selection.store, harvest, url)
