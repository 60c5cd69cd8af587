"""An output is whole and right, or the last one stays."""

import csv
import json
import os
import socket
import threading
import time
from codecs import BOM_UTF8
from collections import Counter

import pytest

from crawler.batching import BATCH
from crawler.errors import UsageError
from crawler.harvest import webhook
from tests.support.commands import ROOT, crawl
from tests.support.dying import dying_in
from tests.support.nights import Nights, on_sqlite
from tests.support.server import serve
from tests.support.shop import Shop


def to_csv(nights, **options):
    path = nights.folder / "feed.csv"
    nights.harvest(settings={"FEEDS": {str(path): options}})
    return path


def test_an_export_completes_a_publication_that_was_killed(mongo_uri, tmp_path):
    # More than one batch, so that the kill leaves records of both nights.
    count = BATCH + 10

    def price_list(price):
        rows = "".join(f"<tr><td>Bolt M{number}<td>£{price}" for number in range(count))
        return f"<h1>Prices</h1><table><tr><th>Product<th>Price{rows}</table>"

    with serve({"/": price_list("10.00")}) as server:
        nights = Nights(server, mongo_uri, tmp_path)
        nights.harvest()
        server.answer("/", price_list("11.00"))
        settings = nights.store_settings | dying_in("crawler.store.changes:Changes.append")
        assert crawl(server.url, tmp_path, site="shop", settings=settings).status == -9
    exported = nights.run("export")
    assert Counter(one["fields"]["price"] for one in exported.lines) == {"11.00": count}
    assert exported.stderr == ""
    assert (nights.last()["state"], len(nights.changes())) == ("published", count)


@pytest.mark.parametrize(
    ("scheme", "cause"), [("nosuch", "Unknown feed storage scheme: nosuch"), ("s3", "boto3")]
)
def test_a_feed_that_cannot_be_set_up_is_refused_before_any_request(tmp_path, scheme, cause):
    # The library is missing, whatever this machine has installed.
    (tmp_path / "boto3.py").write_text("raise ImportError")
    env = {"PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}"}
    feeds = {f"{scheme}://bucket/a": {"format": "csv"}, f"{tmp_path}/b": {"format": "csv"}}
    with serve(Shop(1)) as server:
        result = crawl(server.url, tmp_path, settings={"FEEDS": json.dumps(feeds)}, env=env)
    assert (result.status, server.requests) == (2, [])
    assert cause in result.stderr
    assert "Error: The feeds cannot be set up: " in result.stderr


@pytest.fixture
def lamps(tmp_path):
    shop = Shop(2, trade=False)
    shop.change(shop.products[0], name="Lämp;=1+1;Deluxe")
    with serve(shop) as server:
        yield Nights(server, tmp_path / "store.db", tmp_path)


def test_a_csv_feed_is_added_to_under_one_header(lamps):
    to_csv(lamps, fields=["sku", "name"])
    to_csv(lamps)
    text = to_csv(lamps).read_text("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert sorted(row["sku"] for row in rows) == ["CW-1001"] * 3 + ["KT-1001"] * 3
    assert [bool(row["price"]) for row in rows] == [False] * 2 + [True] * 4
    assert text.startswith("sku,name,_id,")


def test_a_csv_feed_has_no_formula_where_cells_are_parted_at_semicolons(lamps):
    lines = to_csv(lamps).read_text("utf-8-sig").splitlines()
    cells = [cell for row in csv.reader(lines, delimiter=";") for cell in row]
    assert [cell for cell in cells if "1+1" in cell] == ["'=1+1"]


def test_a_csv_feed_has_one_byte_order_mark_however_often_it_is_added_to(lamps):
    for _ in range(2):
        data = to_csv(lamps).read_bytes()
        assert (data.startswith(BOM_UTF8), data.count(BOM_UTF8)) == (True, 1)


@on_sqlite
def test_a_chosen_encoding_gets_no_byte_order_mark(nights):
    assert to_csv(nights, encoding="utf-8").read_bytes().startswith(b"_id,")


def test_a_json_feed_is_not_added_to(tmp_path):
    feed = tmp_path / "feed.json"
    feed.write_text("[]")
    with serve(Shop(1)) as server, pytest.raises(UsageError, match="json cannot be added to"):
        nights = Nights(server, tmp_path / "store.db", tmp_path)
        nights.harvest(settings={"FEEDS": {str(feed): {"format": "json"}}})
    assert feed.read_text() == "[]"


def test_a_webhook_that_drips_its_answer_is_given_up(monkeypatch, caplog):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(webhook, "TIMEOUT_SECONDS", 0.3)
    monkeypatch.setattr(webhook, "PAUSES_SECONDS", (0,))
    given_up = threading.Event()

    def drip():
        with listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not given_up.is_set():
                connection.sendall(b".")
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        webhook.notify(f"http://127.0.0.1:{listener.getsockname()[1]}/", {})
        given_up.set()
    assert "it did not answer in 0.3 seconds" in caplog.text
