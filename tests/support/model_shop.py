"""The demo shop with a past: it changes by chance, and remembers all that it has shown."""

import gzip
import re
from dataclasses import replace
from decimal import Decimal

from tests.support.server import Reply, Request, redirect
from tests.support.shop import CATEGORIES, Shop, make_product

SIZE = 12
PENNY = Decimal("0.01")
PAGER = re.compile(r'(?s)<nav class="pager">.*?</nav>')
NOTICE = "<html><title>Whoops</title><h1>Whoops</h1><p>We are having a nap.</p></html>"
FAREWELLS = (
    Reply(status=404),
    Reply(status=410),
    Reply("<html><title>Not found</title><h1>Page not found</h1></html>"),
    redirect("/"),
    redirect("/kitchen/kettles/", 302),
)


class ModelShop(Shop):
    def __init__(self, chance):
        super().__init__(SIZE, per_page=2)
        self._chance = chance
        self._made = SIZE
        self._withdrawn = []
        self._moved = {}
        # By code, each price that a thing has had, the oldest first; and by name, its code.
        self.prices, self.codes = {}, {}
        # By code, each of its other values that was ever shown, as a term with a text.
        self.shown = {}
        # How the address of a withdrawn product answers.
        self._farewell = chance.choice(FAREWELLS)
        self._remember()

    @property
    def goods(self):
        return [*self.products, *self.trade_lines]

    def __call__(self, request):
        path = request.path.removesuffix("/specifications")
        target = next((one for one in self.products if one.sku == self._moved.get(path)), None)
        if target and target.path != path:
            return redirect(request.path.replace(path, target.path))
        reply = super().__call__(request)
        return self._farewell if reply.status == 404 and path.startswith("/p/") else reply

    def move_on(self):
        """Make one change, and give its name."""
        steps = {
            self._reprice: 6,
            self._sell_out: 2,
            self._put_on_sale: 1,
            self._stock_a_new_one: 2,
            self._withdraw: 2,
            self._bring_back: 1,
            self._move: 1,
            self._rename: 1,
            self._recategorise: 1,
            self._change_the_table: 2,
            self._reprice_a_category: 0.5,
            self._redesign: 0.3,
        }
        [step] = self._chance.choices(list(steps), list(steps.values()))
        product = self._chance.choice(self.products)
        step(product)
        self._remember()
        return f"{step.__name__.strip('_')} {product.sku}"

    def _remember(self):
        for thing in self.goods:
            self.codes[thing.name] = thing.sku
            prices = self.prices.setdefault(thing.sku, [])
            if str(thing.price) not in prices[-1:]:
                prices.append(str(thing.price))
        for one in self.products:
            self.shown.setdefault(one.sku, set()).update(
                [("url", one.path), ("brand", one.brand), ("description", one.description)],
                [("availability", availability_of(one)), ("regular_price", str(one.regular_price))],
                [(term, name) for name in one.categories for term in ("category", "categories")],
            )

    def _near(self, thing, factor=1):
        """A price that the thing never had, so that each tells its own age."""
        price = (Decimal(thing.price) * factor * self._chance.randint(90, 110) / 100).quantize(
            PENNY
        )
        while str(price) in self.prices[thing.sku]:
            price += PENNY
        return price

    def _reprice(self, product):
        self.change(product, price=self._near(product), regular_price=None)

    def _reprice_a_category(self, product):
        factor = Decimal(2) if product.price < 80 else Decimal("0.5")
        for one in self.listed_in(product.categories[0]):
            self.change(one, price=self._near(one, factor), regular_price=None)

    def _put_on_sale(self, product):
        price = self._near(product, Decimal("0.6"))
        self.change(product, price=price, regular_price=product.price)

    def _sell_out(self, product):
        self.change(product, in_stock=not product.in_stock)

    def _stock_a_new_one(self, _):
        if len(self.products) < SIZE + 3:
            self.add(make_product(self._made))
            self._made += 1

    def _withdraw(self, product):
        if len(self.products) > SIZE - 3:
            self.remove(product)
            self._withdrawn.append(product)

    def _bring_back(self, _):
        if self._withdrawn:
            self.add(self._withdrawn.pop())

    def _move(self, product):
        self._moved[product.path] = product.sku
        self.change(product, slug=f"{product.slug.split('--')[0]}--{len(self._moved)}")

    def _rename(self, product):
        self.change(product, name=f"{product.name.split(' Mk ')[0]} Mk {len(self.codes)}")

    def _recategorise(self, product):
        self.change(product, categories=(self._chance.choice(list(CATEGORIES)),))

    def _change_the_table(self, _):
        lines = list(self.trade_lines)
        line = lines.pop(self._chance.randrange(len(lines)))
        if self._chance.random() < 0.6:
            lines.append(replace(line, price=str(self._near(line))))
        else:
            number = len(self.codes)
            lines.append(replace(line, name=f"Case of tins no. {number}", sku=f"TR-9{number}"))
        self.trade_lines = tuple(lines)

    def _redesign(self, _):
        self.design = "table" if self.design == "cards" else "cards"


def availability_of(product):
    return "InStock" if product.in_stock else "OutOfStock"


def faults_of(shop, chance):
    """By name, functions that answer a request in the shop's stead, and wrongly."""
    other, share = chance.choice(list(shop.targets())), chance.uniform(0.3, 0.95)

    def part(request):
        body = shop(request).body or ""
        return body[: int(len(body) * share)]

    def shifted(request):
        again = Shop(0, per_page=shop.per_page)
        again.design, again.trade_lines = shop.design, shop.trade_lines
        again.add(*reversed(shop.products))
        return (shop if request.path.startswith("/p/") else again)(request)

    def without_pager(request):
        reply = shop(request)
        return replace(reply, body=PAGER.sub("<button>Load more</button>", reply.body or ""))

    def cut_gzip(request):
        packed = gzip.compress(part(request).encode(), 0)[:-8]
        return Reply(packed, headers={"Content-Encoding": "gzip", "ETag": '"whole"'})

    def always(reply):
        return lambda request: reply

    return {
        **{str(status): always(Reply(status=status)) for status in (403, 404, 500)},
        "json": always(Reply("{}", headers={"Content-Type": "application/json"})),
        "text": always(Reply("no healthy upstream", headers={"Content-Type": "text/plain"})),
        "empty": always(Reply("")),
        "notice": always(Reply(NOTICE)),
        "hang up": always(Reply(hang_up=True)),
        "302": always(redirect("/", 302)),
        "301": always(redirect("/")),
        f"302 to {other}": always(redirect(other, 302)),
        f"the page of {other}": lambda request: shop(Request(other)),
        "broken off": lambda request: part(request) + "<b>Fatal error</b>",
        "cut gzip": cut_gzip,
        "shifted": shifted,
        "load more": without_pager,
    }
