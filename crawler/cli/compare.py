"""`logicaldoc compare`: one site's products beside the other sites' offers."""

from collections.abc import Iterator
from pathlib import Path

import click

from crawler.answers.comparison import Comparison, compare, disagreements, judge
from crawler.answers.tables import comparison_table, disagreements_table
from crawler.cli.options import output_options, store_option
from crawler.cli.output import Row, chosen_format, print_rows, write_answers
from crawler.errors import UsageError

Pair = tuple[str, str] | None
DIFFERENCES_SHOWN = ("name", "term", "ours", "theirs", "site")


@click.command("compare")
@store_option
@click.option("--site", metavar="NAME", help="The site whose products are compared.")
@click.option("--against", metavar="SITE", multiple=True, help="Only with this other site.")
@click.option("--variants", is_flag=True, help="A row for each variant of our products.")
@click.option("--differences", is_flag=True, help="Where two readings of one shop disagree.")
@click.option("--confirm", nargs=2, metavar="ID ID", help="These two products are the same.")
@click.option("--reject", nargs=2, metavar="ID ID", help="These two products are not the same.")
@click.option("--undo", nargs=2, metavar="ID ID", help="Take back a --confirm or --reject.")
@output_options
def command(
    location: str | None,
    site: str | None,
    against: tuple[str, ...],
    variants: bool,
    differences: bool,
    confirm: Pair,
    reject: Pair,
    undo: Pair,
    form: str | None,
    output: Path | None,
) -> None:
    """Put the other sites' offers beside each product, with the lowest price and our rank."""
    verdicts = {"Confirmed": (confirm, True), "Rejected": (reject, False), "Undid": (undo, None)}
    for word, (pair, same) in verdicts.items():
        if pair:
            judge(location, *pair, same)
            click.echo(f"{word} the match of {pair[0]} and {pair[1]}.")
    if confirm or reject or undo:
        return
    if site is None:
        raise UsageError("Give --site: the name under which your own catalogue is stored.")
    form = chosen_format(form, output)
    if differences:
        found = disagreements(location, site=site, against=against)
        write_answers(found, disagreements_table, form, output, DIFFERENCES_SHOWN, "They agree.")
        return
    rows = compare(location, site=site, against=against, variants=variants)
    if form == "table":
        print_rows((line for row in rows for line in _lines(row)), form, empty="No products.")
    else:
        write_answers(rows, comparison_table, form, output)


def _lines(row: Comparison) -> Iterator[Row]:
    """Our product, and under it each offer."""
    yield {
        "product": _words(row.name or row.sku, row.variant),
        "price": _words(row.price, row.currency),
        "rank": f"{row.rank} of {row.ranked}" if row.rank else None,
        "match": None if row.offers else "no offers",
        "_id": row.id,
    }
    for offer in row.offers:
        was = f"(was {offer.previous_price})" if offer.previous_price is not None else None
        stock = offer.availability if offer.availability != "InStock" else None
        yield {
            "product": _words(f"└ {offer.site}:", offer.name, offer.variant),
            "price": _words(offer.price, offer.currency, was, stock),
            "rank": offer.note and f"none: {offer.note}",
            "match": f"{offer.confidence:.0%} {offer.reason}",
            "_id": offer.id,
        }


def _words(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part is not None)
