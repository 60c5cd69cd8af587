"""`logicaldoc harvests`: past and running harvests, and accepting one that was held."""

import os

import click
import msgspec

from crawler.answers.selection import select
from crawler.cli.options import format_option, selection_options, store_option
from crawler.cli.output import Row, print_rows, wants_table
from crawler.export.text import printable
from crawler.extensions.progress import Progress
from crawler.harvest.outcome import account_of, describe, tally
from crawler.harvest.policy import Policy
from crawler.store import Store
from crawler.store.models import UNFINISHED, Harvest, Json
from crawler.store.records import time_text
from extraction.doubts import Doubt


@click.group("harvests", invoke_without_command=True)
@selection_options
@format_option()
@click.pass_context
def command(
    context: click.Context,
    location: str | None,
    site: str | None,
    harvest: str | None,
    form: str | None,
) -> None:
    """List harvests with their outcome and counts, the oldest first."""
    if context.invoked_subcommand:
        context.obj = location
        return
    with select(location, site, harvest) as selection:
        store = selection.store
        found = [selection.harvest] if selection.harvest else list(store.harvests.find(site=site))
        rows = [_row(store, one) for one in reversed(found)]
    print_rows(rows, form, _cells, "No harvests.")
    if wants_table(form):
        newest = {row["start"]: row for row in rows}
        for row in newest.values():
            for line in _notes(row, with_losses=harvest is not None):
                click.echo(printable(f"{row['_id']}: {line}"))


@command.command("accept")
@click.argument("harvest", metavar="ID")
@store_option
@click.pass_obj
def accept_command(outer_location: str | None, harvest: str, location: str | None) -> None:
    """Publish a harvest that was held."""
    from crawler.harvest.publishing import accept

    # This command is not told the harvest's own settings, so it must not prune by the defaults.
    policy = Policy(keep_pages=0, keep_harvests=0, webhook_url=os.environ.get("WEBHOOK_URL", ""))
    with select(location or outer_location, harvest=harvest) as selection:
        [held] = selection.latest()
        counts = accept(selection.store, held, policy).counts
    records = f"{counts['records']} record{'s' * (counts['records'] != 1)}"
    click.echo(f"Published {held.id}: {records}; {tally(counts) or 'no changes'}.")


def _row(store: Store, harvest: Harvest) -> Json:
    row: Json = describe(harvest) | {"workers": []}
    if harvest.state in UNFINISHED:
        row["workers"] = [
            {"host": w.host, "pid": w.pid, "since": time_text(w.since), "progress": w.progress}
            for w in store.workers.live(harvest.id)
        ]
        row["state"] = harvest.state if row["workers"] else "interrupted"
        row["outcome"] = None
        pages = store.pages.count(harvest, "read")
        row["counts"] = {
            **row["counts"],
            "pages": pages,
            "lost": store.pages.count(harvest, "lost"),
        }
    return row


def _cells(row: Row) -> Row:
    return {
        "_id": row["_id"],
        "site": row["site"],
        "outcome": row["outcome"] or row["state"],
        **{name: row["counts"].get(name) for name in ("pages", "lost", "records")},
        "doubts": len(row["doubts"]) or None,
        "changes": tally(row["counts"]) if row["state"] == "published" else "",
    }


def _notes(row: Row, with_losses: bool) -> list[str]:
    notes = account_of(row["reasons"], msgspec.convert(row["doubts"], list[Doubt]))
    if row["state"] == "interrupted":
        notes.append("It was interrupted; the same command resumes it.")
    for worker in row["workers"]:
        progress = msgspec.convert(worker["progress"], Progress)
        notes.append(
            f"worker {worker['pid']} on {worker['host']} since {worker['since']}: {progress}"
        )
    return notes + [f"lost {loss['url']}: {loss['cause']}" for loss in row["lost"] if with_losses]
