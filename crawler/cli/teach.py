"""`logicaldoc teach`: one correction mends a record and all of its template."""

from collections.abc import Sequence
from dataclasses import asdict

import click
from scrapy.settings import Settings

from crawler.analysis.lessons import lessons_of
from crawler.answers.selection import Selection, select
from crawler.cli.options import store_option
from crawler.cli.output import print_rows
from crawler.configuration import own_settings
from crawler.errors import Status, UsageError
from crawler.harvest.policy import Policy
from crawler.teaching import Correction, Teacher


@click.command("teach")
@click.argument("record", metavar="[ID]", required=False)
@click.argument("pairs", metavar="[TERM=VALUE]...", nargs=-1)
@store_option
@click.option("--not-a-record", is_flag=True, help="Remove the thing, and its like.")
@click.option("--a-record", metavar="URL", help="Make a record of this page, and of its like.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and keep nothing.")
@click.option("--list", "lists", is_flag=True, help="List the lessons.")
@click.option("--forget", metavar="LESSON", help="Undo a lesson, by the number that --list shows.")
@click.option("--site", metavar="NAME", help="With --list or --a-record, only this site.")
@click.option("--format", "form", type=click.Choice(["table", "jsonl"]), help="For lists.")
def command(
    record: str | None,
    pairs: tuple[str, ...],
    location: str | None,
    not_a_record: bool,
    a_record: str | None,
    dry_run: bool,
    lists: bool,
    forget: str | None,
    site: str | None,
    form: str | None,
) -> None:
    """Correct a record, and with it every record of its template, now and in later harvests.

    The value must stand on the record's page. TERM= says that the record has no such value.
    """
    if sum(map(bool, (record, a_record, lists, forget))) != 1:
        raise UsageError(
            "Give a record's id with TERM=VALUE, or --a-record URL, --list or --forget LESSON."
        )
    values = _values(pairs, not_a_record) if record else {}
    settings = Settings(own_settings())
    with select(location, site) as selection:
        if lists:
            print_rows(_lessons(selection), form, empty="No lessons.")
            return
        teacher = Teacher(selection.store, settings)
        if record:
            correction = teacher.correction(record, values)
        elif a_record:
            correction = teacher.adding(a_record, selection.sites())
        else:
            correction = teacher.forgetting(forget or "", selection.sites())
        if dry_run:
            _show_differences(teacher, correction, form)
            return
        harvests = teacher.keep(correction, Policy.from_settings(settings))
    published = [one for one in harvests if one.state == "published"]
    changed = sum(
        one.counts.get(kind, 0) for one in published for kind in ("changed", "new", "back")
    )
    gone = sum(one.counts.get("gone", 0) for one in published)
    click.echo(f"{_records(changed)} changed" + (f", and {gone:,} removed." if gone else "."))
    for doubt in (doubt for one in published for doubt in one.doubts):
        if doubt.kind == "pipelines":
            click.echo(doubt.message, err=True)
    for held in (one for one in harvests if one.state == "held"):
        click.echo(f"The harvest {held.id} is held; `logicaldoc harvests` says why.", err=True)
        click.get_current_context().exit(int(Status.PARTIAL))


def _values(pairs: Sequence[str], not_a_record: bool) -> dict[str | None, str]:
    if bool(pairs) == not_a_record:
        raise UsageError("Give either TERM=VALUE, such as price=232.00, or --not-a-record.")
    values: dict[str | None, str] = {None: ""} if not_a_record else {}
    for pair in pairs:
        term, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"A correction is given as TERM=VALUE, not as {pair!r}.")
        values[term.strip()] = value.strip()
    return values


def _lessons(selection: Selection) -> list[dict[str, object]]:
    return [
        {"lesson": key, "site": site, "said": one.said, "record": one.record, "url": one.url}
        for site in selection.sites()
        for key, one in lessons_of(selection.store, site).items()
    ]


def _show_differences(teacher: Teacher, correction: Correction, form: str | None) -> None:
    found = list(teacher.differences(correction))
    print_rows(map(asdict, found), form, empty="")
    count = len({(one.url, one.name) for one in found})
    click.echo(f"{_records(count)} would change. Nothing was kept.", err=True)


def _records(count: int) -> str:
    return f"{count:,} record" + "s" * (count != 1)
