"""`logicaldoc changes`: what is new, changed, gone and back."""

from collections.abc import Iterator
from datetime import UTC, datetime

import click

from crawler.cli.options import Selection, format_option, select, selection_options
from crawler.cli.output import Row, print_rows
from crawler.errors import UsageError
from crawler.export.text import cell_text
from crawler.store.models import Json

LONGEST_VALUE = 60
LARGEST_NUMBER = 2**63 - 1


@click.command("changes")
@selection_options
@click.option("--since", metavar="TIME", help="All changes from this ISO 8601 date or time (UTC).")
@click.option(
    "--after",
    metavar="SEQ",
    type=click.IntRange(0, LARGEST_NUMBER),
    help="All changes after the one with this `seq`. Polling with it misses none.",
)
@format_option()
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    since: str | None,
    after: int | None,
    form: str | None,
) -> None:
    """Show the changes of each site's last harvest, or all since a time."""
    moment = None if since is None else _time(since)
    with select(location, site, harvest) as selection:
        print_rows(_changes(selection, moment, after), form, _cells, "No changes.")


def _changes(selection: Selection, since: datetime | None, after: int | None) -> Iterator[Json]:
    find = selection.store.changes.find
    if since is None and after is None:
        last = selection.latest(("published", "held", "failed"))
        return (change for harvest in last for change in find(harvest=harvest.id))
    harvest = selection.harvest.id if selection.harvest else None
    return find(since=since, after=after or 0, site=selection.site, harvest=harvest)


def _time(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(
            f"--since takes a date or a time such as 2026-01-05T02:00:00Z, not {text!r}."
        ) from None


def summary(change: Row) -> str:
    """In a line: each value before and after, or the price of what came or went."""
    before, after = change["before"] or {}, change["after"] or {}
    if change["change"] != "changed":
        values = after or before
        return " ".join(str(values[term]) for term in ("price", "currency") if term in values)
    return "; ".join(_step(term, before.get(term), after.get(term)) for term in before | after)


def _step(term: str, before: object, after: object) -> str:
    if isinstance(before, list) and isinstance(after, list) and term == "attributes":
        return f"{_short(_only_in(before, after))} → {_short(_only_in(after, before))}"
    return f"{term}: {_short(before)} → {_short(after)}"


def _only_in(attributes: list[Json], others: list[Json]) -> Json:
    return {pair["name"]: pair["value"] for pair in attributes if pair not in others}


def _short(value: object) -> str:
    text = cell_text(value) or "(none)"
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 1] + "…"


def _cells(change: Row) -> Row:
    return {
        "change": change["change"],
        "record": change["title"],
        "values": summary(change),
        "at": change["at"],
        "_id": change["_id"],
    }
