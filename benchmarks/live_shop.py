"""A real shop system, django-oscar, harvested over loopback and compared with its own database.

The shop is installed with pip into a temporary environment, and filled by `oscar_shop.py`.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from tests.support.commands import Result, logicaldoc
from tests.support.services import Service
from tests.support.trials import Place

Product = dict[str, Any]
PACKAGES = ("django-oscar==4.2.1", "sorl-thumbnail", "whoosh")
SCRIPT = Path(__file__).with_name("oscar_shop.py").resolve()
OFFER_TERMS = ("price", "availability")
TERMS = ("name", *OFFER_TERMS, "currency", "stock_quantity", "gtin", "description", "material")
# Any other request is wasted: a review form, the basket, a login, a wish list or another order.
USEFUL_REQUESTS = {
    "listing": r"/(catalogue/(category/[^?]+)?(\?page=\d+)?)?",
    "product": r"/catalogue/[\w-]+_\d+/",
    "other page": r"/(terms|delivery|offers)/",
    "robots.txt, sitemap or style": r"/robots\.txt|/sitemap\.xml|/static/.+\.css",
}


class Shop(Service):
    def __init__(self, python: Path) -> None:
        super().__init__()
        self.script = [python, SCRIPT, self.folder]
        self.url = f"http://127.0.0.1:{self.port}"
        self._logged = 0

    def command(self) -> list[object]:
        return [*self.script, "serve", self.port]

    def start(self) -> None:
        self.run("fill")
        super().start()

    def run(self, step: str) -> bytes:
        return subprocess.run([*self.script, step], check=True, stdout=subprocess.PIPE).stdout

    def products(self) -> list[Product]:
        return json.loads(self.run("dump"))

    def new_requests(self) -> list[str]:
        targets = re.findall(r'"[A-Z]+ (\S+) HTTP', (self.folder / "log").read_text())
        new, self._logged = targets[self._logged :], len(targets)
        return new


def install(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    return folder / "bin/python"


def kind_of(target: str) -> str:
    kinds = (kind for kind, form in USEFUL_REQUESTS.items() if re.fullmatch(form, target))
    return next(kinds, "wasted")


def verdicts(product: Product, fields: dict[str, Any]) -> list[tuple[str, bool]]:
    """Whether each value is right. A value that the shop does not have must be absent."""
    found = [(term, fields.get(term) == product[term]) for term in TERMS]
    # The shop shows its partner's codes nowhere, so any other code would be made up.
    found.append(("sku", fields.get("sku") in (None, product["gtin"])))
    found.append(("not called a net price", fields.get("tax_included") is not False))
    found.append(("image", urlsplit(fields.get("image", "")).path in product["images"]))
    found.append(("category", fields.get("category") in [way[-1] for way in product["categories"]]))
    sizes = {urlsplit(one.get("url", "")).path: one for one in fields.get("variants", [])}
    # The shop links to no size that is sold out.
    offered = [one for one in product["variants"] if one["availability"] == "InStock"]
    for size in offered:
        read = sizes.get(size["path"], {})
        found.append(("variant", all(read.get(term) == size[term] for term in OFFER_TERMS)))
    found.append(("no other variants", sizes.keys() <= {one["path"] for one in offered}))
    return found


def compare(products: list[Product], records: list[dict[str, Any]]) -> None:
    read = {urlsplit(record["url"]).path: record["fields"] for record in records}
    found = [product for product in products if product["path"] in read]
    click.echo(f"  products: {len(found)} of {len(products)}, in {len(records)} records")
    right, asked = Counter[str](), Counter[str]()
    for product in found:
        for term, is_right in verdicts(product, read[product["path"]]):
            right[term] += is_right
            asked[term] += 1
    for term, count in asked.items():
        click.echo(f"  {term}: {right[term]} of {count}")


def harvest(shop: Shop, place: Place, path: str, products: list[Product], **options: str) -> Result:
    result = place.crawl(shop.url + path, **options)
    if result.status:
        raise click.ClickException(f"The harvest failed.\n{result.output}")
    compare(products, result.records)
    kinds = Counter({"wasted": 0, **Counter(map(kind_of, shop.new_requests()))})
    click.echo(f"  requests: {kinds.total()}, {dict(kinds)}")
    click.echo(f"  doubts: {place.harvests()[0].doubts or 'none'}")
    return result


def moves(before: list[Product], after: list[Product], term: str) -> set[tuple[str, str, str]]:
    pairs = zip(before, after, strict=True)
    return {(new["path"], old[term], new[term]) for old, new in pairs if old[term] != new[term]}


def with_variants(products: list[Product]) -> list[Product]:
    return [one for product in products for one in (product, *product["variants"])]


def compare_moves(before: list[Product], after: list[Product], store: str) -> None:
    prices, stock = set(), set()
    for row in logicaldoc("prices", "--store", store).lines:
        prices.add((urlsplit(row["url"]).path, row["old_price"], row["price"]))
    for row in logicaldoc("changes", "--store", store).lines:
        if row["change"] == "changed" and "availability" in row["after"]:
            old, new = row["before"].get("availability"), row["after"]["availability"]
            stock.add((urlsplit(row["url"]).path, old, new))
    for name, told, true in (
        ("price moves", prices, moves(with_variants(before), with_variants(after), "price")),
        ("stock changes", stock, moves(before, after, "availability")),
    ):
        click.echo(f"  {name}: {len(told & true)} of {len(true)}, and {len(told - true)} false")


@click.command()
def main() -> None:
    """Harvest the shop, one category, every page of the site, and the shop after some changes."""
    with tempfile.TemporaryDirectory() as folder, Shop(install(Path(folder, "venv"))) as shop:
        products, place = shop.products(), Place(folder)
        click.echo("From the home page")
        harvest(shop, place, "/", products)
        click.echo("From one category")
        clothes = [one for one in products if one["categories"][0][0] == "Clothing"]
        harvest(shop, Place(folder), "/catalogue/category/clothing_6/", clothes)
        click.echo("With scope=site")
        harvest(shop, Place(folder), "/", products, scope="site")
        click.echo("After new prices and stock")
        shop.run("change")
        changed = shop.products()
        result = harvest(shop, place, "/", changed)
        compare_moves(products, changed, result.store)


if __name__ == "__main__":
    main()
