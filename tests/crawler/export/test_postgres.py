"""`logicaldoc export --to`, against a real server."""

from decimal import Decimal

import pytest

from tests.support.asking import run, sizes
from tests.support.commands import logicaldoc
from tests.support.harvesting import goods, night, product
from tests.support.server import serve

psycopg = pytest.importorskip("psycopg")

HOSTILE = "Mug'); DROP TABLE products; --\t\\N\0"


def ask(uri, query):
    with psycopg.connect(uri) as connection:
        found = connection.execute(query)
        return found.fetchall() if found.description else None


def test_tables_are_made_and_only_what_changed_is_sent(store, location, postgres_uri):
    def sent():
        result = run(location, "export", "--to", postgres_uri)
        assert result.exit_code == 0, result.output
        return [int(word) for word in result.stdout.split() if word.isdigit()]

    mug = product("mug", {"Note": HOSTILE}, name=HOSTILE, stock_quantity=3, tax_included=True)
    tee = product("tee", variants=sizes(S="18.00", L="20.00"))
    night(store, {"all": [mug, tee, *goods(6)]})
    assert (sent(), sent()) == ([8, 2, 10], [0, 0, 0])
    query = "SELECT name, price, stock_quantity, tax_included, rest->'attributes'->0->>'value'"
    text = HOSTILE.replace("\0", "\ufffd")
    assert ask(postgres_uri, f"{query} FROM products WHERE sku = 'MUG'") == [
        (text, Decimal("10.00"), 3, True, text)
    ]

    tee = product("tee", variants=sizes(L="24.00"))
    night(store, {"all": [mug, tee, *goods(5)]}, broken={"/p/item-5": "dead"})
    assert sent() == [2, 1, 1]
    assert ask(postgres_uri, "SELECT sku FROM products WHERE status = 'gone'") == [("ITEM-5",)]
    assert ask(postgres_uri, "SELECT size, price, status FROM variants ORDER BY price") == [
        ("S", 18, "gone"),
        ("L", 24, "active"),
    ]
    moves = "SELECT size, old_price, p.price, p.currency FROM prices p JOIN variants USING (_id)"
    assert ask(postgres_uri, f"{moves} WHERE old_price > 0") == [("L", 20, 24, "GBP")]


def test_an_export_that_is_cut_off_leaves_the_old_state(store, location, postgres_uri):
    night(store, {"all": goods(2)})
    run(location, "export", "--to", postgres_uri)
    night(store, {"all": goods(2, price="11.00")})
    # The connection dies once the products have been written.
    ask(
        postgres_uri,
        """CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS
        'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(5); END';
        CREATE TRIGGER die BEFORE INSERT ON prices EXECUTE FUNCTION die()""",
    )
    result = run(location, "export", "--to", postgres_uri)
    assert (result.exit_code, "was left as it was" in result.stderr) == (1, True)
    assert ask(postgres_uri, "SELECT DISTINCT price FROM products") == [(10,)]


def test_anothers_table_is_left_alone_and_no_password_is_shown(store, location, postgres_uri):
    night(store, {"all": goods(1)})
    ask(postgres_uri, "CREATE TABLE prices (mine text)")
    assert "did not make" in run(location, "export", "--to", postgres_uri).stderr
    assert ask(postgres_uri, "SELECT to_regclass('products')") == [(None,)]
    for uri in (postgres_uri.replace("tester", "who:secret"), f"{postgres_uri}?password=secret&x"):
        result = run(location, "export", "--to", uri)
        assert (result.exit_code > 0, "secret" in result.output) == (True, False)


def test_a_sites_file_exports_after_each_harvest_and_ends_with_the_status(postgres_uri, tmp_path):
    page = "<h1>Kettle Pro</h1><p>Price: £55.00</p><button>Add to basket</button>"
    with serve({"/": page}) as server:
        sites = f"""
            store = "store.db"
            export = "{postgres_uri}"
            settings.AUTOTHROTTLE_ENABLED = false
            sites.good = {{ start = "{server.url}", every = "1d", arguments.site = "good" }}
            [sites.unsent]
            start = "{server.url}"
            every = "1d"
            arguments.site = "unsent"
            export = "{postgres_uri}_none"
        """
        (tmp_path / "sites.toml").write_text(sites)
        result = logicaldoc("run", tmp_path / "sites.toml")
    assert ask(postgres_uri, "SELECT site, price FROM products") == [("good", 55)]
    table = result.stdout.partition("attention")[2]
    assert result.status == 1
    assert table.index("unsent") < table.index("stored, but not exported") < table.index("good")
