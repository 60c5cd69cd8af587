"""The shop as a site: its addresses, and the page at each."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from http import HTTPStatus
from math import ceil
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from demo.catalogue import (
    CATEGORIES,
    COLOURS,
    TRADE_LINES,
    Category,
    Product,
    make_product,
)
from demo.server import Reply, Request

FOLDER = Path(__file__).parent
DEPARTMENTS = {f"/{one.department.lower()}/": one.department for one in CATEGORIES.values()}
LISTINGS = {category.path: category for category in CATEGORIES.values()}
NOTES = {"/about": "About us", "/delivery": "Delivery and returns"}
PAGER_WINDOW = 2
FEATURED = 4
ROBOTS = "User-agent: *\nDisallow: /basket\n"

TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters["pounds"] = lambda amount: f"£{amount}"
TEMPLATES.globals.update(departments=DEPARTMENTS, categories=CATEGORIES.values(), notes=NOTES)


class Shop:
    """A site for `Server`. Its goods and its design may be changed between harvests."""

    def __init__(self, size: int = 40, *, seed: int = 0, per_page: int = 8, trade: bool = True):
        self.per_page = per_page
        self.trade_lines = TRADE_LINES if trade else ()
        self.design: Literal["cards", "table"] = "cards"
        self._stock([make_product(number, seed) for number in range(size)])

    def change(self, product: Product, **changes: Any) -> Product:
        """Give the product new values, such as `price`, `name`, `slug` or `categories`."""
        changed = replace(product, **changes)
        self._stock([changed if one.slug == product.slug else one for one in self.products])
        return changed

    def remove(self, *products: Product) -> None:
        slugs = {product.slug for product in products}
        self._stock([one for one in self.products if one.slug not in slugs])

    def add(self, *products: Product) -> None:
        self._stock([*self.products, *products])

    def listed_in(self, category: str) -> list[Product]:
        return self._listed[category]

    def targets(self, category: str | None = None) -> Iterator[str]:
        """The address of each page that a harvest needs: of the whole shop, or of one category."""
        if category is None:
            yield from ("/", *DEPARTMENTS, *(["/trade/"] if self.trade_lines else []))
        for name in [category] if category else CATEGORIES:
            pages = range(1, self._page_count(name) + 1)
            yield from (_page_target(CATEGORIES[name], page) for page in pages)
        for product in self._listed[category] if category else self.products:
            yield product.path
            if product.has_specification_page:
                yield product.specification_path

    def __call__(self, request: Request) -> Reply:
        body = self._page(request) or _file(request.path)
        return Reply(body) if body else Reply(self._render("missing"), HTTPStatus.NOT_FOUND)

    def _stock(self, products: list[Product]) -> None:
        self.products = products
        self._by_path = {product.path: product for product in products}
        self._listed = {
            name: [one for one in products if name in one.categories] for name in CATEGORIES
        }

    def _page(self, request: Request) -> str | None:
        path = request.path
        if path == "/":
            return self._render("home", featured=self.products[:FEATURED])
        if path in DEPARTMENTS:
            return self._render("department", department=DEPARTMENTS[path])
        if path in LISTINGS:
            return self._listing(LISTINGS[path], request.query.get("page", "1"))
        if path == "/trade/" and self.trade_lines:
            return self._render("trade")
        if path in NOTES:
            return self._render("note", title=NOTES[path])
        if path.startswith("/basket"):
            return self._render("basket")
        return self._product_page(path)

    def _listing(self, category: Category, asked: str) -> str | None:
        last = self._page_count(category.name)
        if not asked.isdecimal() or not 1 <= (page := int(asked)) <= last:
            return None
        near = range(max(1, page - PAGER_WINDOW), min(last, page + PAGER_WINDOW) + 1)
        listed = self._listed[category.name]
        return self._render(
            "listing",
            category=category,
            products=listed[(page - 1) * self.per_page : page * self.per_page],
            total=len(listed),
            page=page,
            pager={number: _page_target(category, number) for number in sorted({1, *near, last})},
        )

    def _product_page(self, path: str) -> str | None:
        product = self._by_path.get(path.removesuffix("/specifications"))
        if product is None or not (path == product.path or product.has_specification_page):
            return None
        others = self.products[-FEATURED - 1 :]
        return self._render(
            "product" if path == product.path else "specifications",
            product=product,
            category=CATEGORIES[product.categories[0]],
            also_bought=[one for one in others if one is not product][:FEATURED],
        )

    def _page_count(self, category: str) -> int:
        return max(1, ceil(len(self._listed[category]) / self.per_page))

    def _render(self, template: str, **values: Any) -> str:
        return TEMPLATES.get_template(f"{template}.html").render(
            design=self.design, trade_lines=self.trade_lines, **values
        )


def shop_of(pages: int, per_page: int = 24) -> Shop:
    """A shop of about this many pages."""
    sample = Shop(1000, per_page=per_page)
    pages_a_product = sum(1 for _ in sample.targets()) / len(sample.products)
    return Shop(round(pages / pages_a_product), per_page=per_page)


def _page_target(category: Category, page: int) -> str:
    return category.path if page == 1 else f"{category.path}?page={page}"


def _file(path: str) -> str | None:
    return _files().get(path)


@cache
def _files() -> dict[str, str]:
    """Everything that is not a page, by its address."""
    files = {f"/static/{one.name}": one.read_text("utf-8") for one in FOLDER.glob("static/*.css")}
    for drawing in FOLDER.glob("static/*.svg"):
        for colour, paint in COLOURS.items():
            painted = drawing.read_text("utf-8").replace("currentColor", paint)
            files[f"/images/{drawing.stem}-{colour.lower()}.svg"] = painted
    return {**files, "/robots.txt": ROBOTS}
