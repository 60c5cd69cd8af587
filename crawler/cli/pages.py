"""`logicaldoc pages`: the pages in a harvest's scope, and why each link was followed or left."""

from collections.abc import Iterable, Iterator

import click

from crawler.answers.selection import Selection, select
from crawler.cli.options import format_option, selection_options
from crawler.cli.output import Row, print_rows, wants_table
from crawler.store.models import Harvest

LINK_KEYS = ("url", "kind", "follow", "reason")


@click.command("pages")
@selection_options
@format_option()
@click.option(
    "--why", is_flag=True, help="Also say what placed each page, and what became of its links."
)
def command(
    location: str | None, site: str | None, harvest: str | None, form: str | None, why: bool
) -> None:
    """List the pages in scope of each site's last harvest, with their parents and documents."""
    with select(location, site, harvest) as selection:
        rows = (row for one in selection.latest() for row in _pages(selection, one, why))
        print_rows(_link_rows(rows) if why and wants_table(form) else rows, form, empty="No pages.")


def _pages(selection: Selection, harvest: Harvest, why: bool) -> Iterator[Row]:
    pages = selection.store.pages
    # A link may be wanted when it is found, and given up when its turn comes.
    given_up = (
        {page.url: page.cause for page in pages.scan(harvest, state="left", heavy=())}
        if why
        else {}
    )
    for page in pages.scan(harvest, heavy=("reasons",) if why else ()):
        if page.place is None:
            continue
        row = {
            "url": page.url,
            "parent": page.place.parent,
            "document": page.place.document,
            "kind": page.kind,
            "title": page.title,
        }
        if not why:
            yield row
            continue
        links = [dict(zip(LINK_KEYS, link, strict=True)) for link in page.reasons.get("links", ())]
        for link in links:
            if link["url"] in given_up:
                link.update(follow=False, reason=given_up[link["url"]])
        yield {**row, "reason": page.place.reason, "links": links}


def _link_rows(pages: Iterable[Row]) -> Iterator[Row]:
    """For a table: each page with its parent, and beneath it a row for each of its links."""
    for page in pages:
        kind = "parent" if page["parent"] else ""
        yield {
            "page": page["url"],
            "link": page["parent"],
            "kind": kind,
            "choice": "",
            "reason": page["reason"],
        }
        for link in page["links"]:
            choice = "followed" if link["follow"] else "left"
            yield {
                "link": link["url"],
                "kind": link["kind"],
                "choice": choice,
                "reason": link["reason"],
            }
