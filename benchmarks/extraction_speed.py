"""`extraction.extract` beside trafilatura, in CPU time on saved product pages, each seen once."""

import gc
import gzip
import json
import time
from decimal import Decimal
from pathlib import Path

import click
import trafilatura

import extraction

WARM_UP = "<h1>Mug</h1><p>$9.00</p><p>In stock</p><button>Add to basket</button>"
LEAST_SHARE_RIGHT = 0.9


@click.command()
@click.option(
    "--corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default="../shared/corpus/products",
    show_default=True,
)
def main(corpus: Path) -> None:
    """Time both on each page in turn, and check our prices against the labels."""
    cases = [json.loads(line) for line in (corpus / "cases.jsonl").read_text("utf-8").splitlines()]
    # Both import their data on first use, which is no part of a page's cost.
    extraction.extract(WARM_UP)
    trafilatura.extract(WARM_UP)
    ours = theirs = 0.0
    right = 0
    for case in cases:
        html = gzip.decompress((corpus / case["page"]).read_bytes())
        began = time.process_time()
        records = extraction.extract(html, case["url"])
        gc.collect(0)  # Freeing our page is our cost.
        between = time.process_time()
        trafilatura.extract(html, url=case["url"])
        ours += between - began
        theirs += time.process_time() - between
        price = records[0].fields.get("price") if records else None
        accepted = [Decimal(label) for label in case["records"][0]["price"]]
        right += Decimal(price) in accepted if price else not accepted
    click.echo(
        f"logicaldoc   {1000 * ours / len(cases):6.1f} ms a page, {right}/{len(cases)} prices right"
    )
    click.echo(f"trafilatura  {1000 * theirs / len(cases):6.1f} ms a page")
    click.echo(f"ratio        {ours / theirs:6.2f}")
    if right < LEAST_SHARE_RIGHT * len(cases):
        raise click.ClickException("Too many prices are wrong for the time to count.")


if __name__ == "__main__":
    main()
