"""The report of a large harvest: the time to write it, and to open, search and sort it."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from playwright.sync_api import expect, sync_playwright

from crawler.store import open_store
from crawler.web.report.writing import write_report
from tests.support.harvesting import night, product

ATTRIBUTES = {"Capacity": "1.5 l", "Colour": "Slate", "Material": "Steel", "Guarantee": "2 years"}
PATIENCE_MS = 60_000


@contextmanager
def timed(step: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    click.echo(f"{step:7}{time.perf_counter() - began:6.2f} s")


def write(folder: Path, count: int) -> Path:
    pots = [product(f"pot-{n}", ATTRIBUTES, price=f"{count - n}.50") for n in range(count)]
    path = folder / "report.html"
    with open_store(folder / "store.db") as store, path.open("wb") as file:
        harvest = night(store, {"kitchen": pots}, per_page=100)
        with timed("write"):
            write_report(store, [harvest], file)
    click.echo(f"size   {path.stat().st_size / 1e6:6.0f} MB")
    return path


@click.command()
@click.option("--records", type=click.IntRange(min=100), default=50_000, show_default=True)
def main(records: int) -> None:
    """Time each step until Chromium shows the right rows."""
    if not (chromium := shutil.which("chromium")):
        raise click.ClickException("This needs `chromium` on the PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = write(Path(folder), records)
        page = driver.chromium.launch(executable_path=chromium).new_page()
        names = page.locator("#records td:nth-child(1)")
        with timed("open"):
            page.goto(path.as_uri(), timeout=PATIENCE_MS)
            expect(page.locator("#records footer span")).to_contain_text(f"of {records:,}")
        with timed("sort"):
            page.locator("#records th", has_text="price").click()
            expect(names.first).to_have_text(f"Pot-{records - 1}")
        with timed("search"):
            page.fill("#records input", f"pot-{records - 2}")
            expect(names).to_have_text([f"Pot-{records - 2}"])


if __name__ == "__main__":
    main()
