"""`logicaldoc history`: one record's values over time."""

from collections.abc import Iterable, Iterator

import click

from crawler.answers.changes import summary
from crawler.answers.selection import select
from crawler.cli.options import format_option, selection_options
from crawler.cli.output import Row, print_rows
from crawler.errors import UsageError
from crawler.store.models import Json
from crawler.store.values import ATTRIBUTES


@click.command("history")
@click.argument("record", metavar="ID")
@selection_options
@format_option()
def command(
    record: str, location: str | None, site: str | None, harvest: str | None, form: str | None
) -> None:
    """Show one record's values over time, the oldest first."""
    with select(location, site, harvest) as selection:
        stored = selection.store.records.get(record)
        if stored is None or selection.site not in (None, stored["site"]):
            owner = f"The site {selection.site}" if selection.site else "The store"
            raise UsageError(
                f"{owner} has no record {record!r}; `logicaldoc export` shows the ids."
            )
        steps = _replay(selection.store.changes.find(record=record))
        if chosen := selection.harvest:
            steps = (step for step in steps if step["harvest"] == chosen.id)
        print_rows(steps, form, _cells, "No changes.")


def _replay(changes: Iterable[Json]) -> Iterator[Json]:
    """Each change, with all the fields as they stood after it."""
    values: Json = {}
    for change in changes:
        if change["change"] == "changed":
            kept = {term: one for term, one in values.items() if term not in change["before"]}
            values = kept | change["after"]
        elif change["change"] != "gone":
            values = change["after"] or {}
        yield {
            **change,
            "fields": {term: one for term, one in values.items() if term != ATTRIBUTES},
        }


def _cells(step: Row) -> Row:
    return {
        "at": step["at"],
        "change": step["change"],
        "record": step["title"],
        "values": summary(step["change"], step["before"], step["after"]),
    }
