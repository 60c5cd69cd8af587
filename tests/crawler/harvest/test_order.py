"""Later news wins, by the store's sequence: never by the clock, or by who publishes last."""

from datetime import timedelta

from tests.support.nights import clock_off_by, on_sqlite
from tests.support.shop import CATEGORIES, expected, found, make_product

PLANTERS = CATEGORIES["Planters"].path


def change_planters(shop):
    """A new price, a new product and a withdrawn one."""
    dearer, *_, withdrawn = shop.listed_in("Planters")
    shop.change(dearer, price=dearer.price + 1)
    shop.remove(withdrawn)
    shop.add(make_product(19))


def sites_file(nights):
    file = nights.folder / "sites.toml"
    arguments = 'arguments = {site = "shop"}'
    file.write_text(f'[sites.shop]\nstart = "{nights.server.url}"\nevery = "1d"\n{arguments}\n')
    return file


def test_reextracting_turns_nothing_back(nights):
    first = nights.last()
    change_planters(nights.shop)
    nights.harvest(PLANTERS)
    newest = nights.read("changes", "--after", 0)
    for words in ((), ("--harvest", first["_id"]), ()):
        assert nights.run("reextract", *words).status == 0
        assert found(nights.read("export")) == expected(nights.shop)
        assert nights.read("changes", "--after", 0) == newest


@on_sqlite
def test_reextracting_old_pages_doubles_no_product_that_was_since_renamed_and_moved(nights):
    nights.harvest(PLANTERS)
    product = nights.shop.listed_in("Planters")[-1]
    for change in ({"name": "Heron Trough"}, {"slug": "heron", "categories": ("Kettles",)}):
        product = nights.shop.change(product, **change)
        nights.harvest()
    newest = nights.read("changes", "--after", 0)
    assert nights.run("reextract").status == 0
    assert nights.read("changes", "--after", 0) == newest


def test_a_slow_harvest_does_not_undo_a_quick_later_one(nights):
    with nights.overtaken("/trade/") as slow:
        change_planters(nights.shop)
        nights.harvest(PLANTERS)
    assert slow.result().status == 0
    assert found(nights.read("export")) == expected(nights.shop)


def test_a_slow_harvest_wins_with_the_pages_that_it_fetched_later(nights):
    product = nights.shop.listed_in("Planters")[-1]
    with nights.overtaken(product.path):
        nights.harvest(PLANTERS)
        nights.shop.change(product, price=product.price + 1)
    assert nights.prices()[product.sku] == str(product.price + 1)


def test_accepting_a_held_harvest_does_not_undo_a_later_one(nights):
    shop = nights.shop
    for product in [one for one in shop.products if "Planters" not in one.categories]:
        shop.change(product, price=product.price * 3, regular_price=None)
    nights.harvest()
    held = nights.last()
    change_planters(shop)
    nights.harvest(PLANTERS)
    assert (held["state"], nights.accept(held).status) == ("held", 0)
    assert found(nights.read("export")) == expected(shop)


@on_sqlite
def test_reextracting_is_no_visit(nights):
    before = nights.read("export")
    with clock_off_by(timedelta(hours=23)):
        nights.run("reextract")
    assert nights.read("export") == before
    with clock_off_by(timedelta(hours=24)):
        assert "it has been due" in nights.run("run", sites_file(nights), "--dry-run").stdout


def test_a_clock_that_is_behind_loses_no_harvest(nights):
    nights.harvest()
    change_planters(nights.shop)
    with clock_off_by(timedelta(days=-3)):
        assert found(nights.harvest().records) == expected(nights.shop)
    assert len(nights.changes()) == 3
    assert found(nights.read("export")) == expected(nights.shop)


def test_a_clock_that_was_a_year_ahead_stops_nothing(nights):
    with clock_off_by(timedelta(days=365)):
        nights.harvest()
    assert "it is due" in nights.run("run", sites_file(nights), "--dry-run").stdout
    change_planters(nights.shop)
    assert found(nights.harvest().records) == expected(nights.shop)
    assert "it is next due" in nights.run("run", sites_file(nights), "--dry-run").stdout


@on_sqlite
def test_changes_are_shown_of_each_category_of_a_host(nights):
    dearer = [nights.shop.listed_in(name)[-1] for name in ("Kettles", "Planters")]
    for product in dearer:
        nights.shop.change(product, price=product.price + 1)
        nights.harvest(CATEGORIES[product.categories[0]].path)
    changed = [one["title"] for one in nights.read("changes") if one["change"] == "changed"]
    assert changed == [product.name for product in dearer]
