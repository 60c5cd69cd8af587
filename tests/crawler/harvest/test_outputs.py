"""An output is whole and right, or the last one stays."""

import csv
import socket
import threading
import time

import pytest

from crawler.errors import UsageError
from crawler.harvest import webhook
from tests.support.commands import crawl
from tests.support.dying import dying_in
from tests.support.nights import Nights, on_sqlite
from tests.support.server import serve
from tests.support.shop import Shop, expected, found


def to_csv(nights, **options):
    path = nights.folder / "feed.csv"
    nights.harvest(settings={"FEEDS": {str(path): options}})
    return path


@pytest.mark.parametrize("location", ["mongo"], indirect=True)
def test_an_export_completes_a_publication_that_was_killed(nights, tmp_path):
    for product in nights.shop.products:
        nights.shop.change(product, price=product.price + 1)
    settings = nights.store_settings | dying_in("crawler.store.changes:Changes.append")
    assert crawl(nights.server.url, tmp_path, site="shop", settings=settings).status == -9
    exported = nights.run("export")
    assert (exported.stderr, found(exported.lines)) == ("", expected(nights.shop))
    assert (nights.last()["state"], len(nights.changes())) == ("published", 16)


def test_a_feed_that_cannot_be_set_up_is_refused_before_any_request(tmp_path):
    with serve(Shop(1)) as server:
        feeds = f'{{"nosuch://bucket/a": {{"format": "csv"}}, "{tmp_path}/b": {{"format": "csv"}}}}'
        result = crawl(server.url, tmp_path, settings={"FEEDS": feeds})
    assert (result.status, server.requests) == (2, [])
    assert "Unknown feed storage scheme: nosuch" in result.stderr
    assert "Error: The feeds cannot be set up: " in result.stderr


@on_sqlite
def test_a_csv_feed_is_added_to_under_one_header_and_suits_a_spreadsheet(location, tmp_path):
    shop = Shop(2, trade=False)
    shop.change(shop.products[0], name="Lämp;=1+1;Deluxe")
    with serve(shop) as server:
        nights = Nights(server, location, tmp_path)
        to_csv(nights, fields=["sku", "name"])
        to_csv(nights)
        text = to_csv(nights).read_bytes().decode()
    assert (text.startswith("\ufeffsku,name,_id,"), text.count("\ufeff")) == (True, 1)
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert sorted(row["sku"] for row in rows) == ["CW-1001"] * 3 + ["KT-1001"] * 3
    assert [bool(row["price"]) for row in rows] == [False] * 2 + [True] * 4
    cells = [cell for row in csv.reader(text.splitlines(), delimiter=";") for cell in row]
    assert ("'=1+1" in cells, any(cell.startswith("=") for cell in cells)) == (True, False)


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
