"""A harvest from end to end, as its user sees it."""

import csv
import json
import os
import pty
import subprocess
from collections import Counter

from tests.support.commands import TOOLS, crawl, environment, fast_and_local, logicaldoc
from tests.support.server import Reply, serve
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place, timeless


class Shouting:
    def process_item(self, item):
        return {"name": item["fields"]["name"].upper()}


def test_a_shop_is_harvested_with_each_page_and_sheet_fetched_once(tmp_path, location):
    shop, place = Shop(12), Place.like(location, tmp_path)
    with serve(shop) as server:
        result = place.crawl(server.url)
    assert result.status == 0
    assert found(result.records) == expected(shop)
    assert timeless(result.records) == place.records()
    assert set(Counter(server.targets).values()) == {1}
    assert any(target.endswith(".css") for target in server.targets)
    assert server.requests[0].headers["User-Agent"].startswith("logicaldoc/")
    assert f"1 document, {len(result.records)} records" in result.stderr
    assert "logicaldoc export --store" in result.stderr.splitlines()[-1]


def test_the_command_works_in_any_folder_and_writes_each_kind_of_feed(tmp_path):
    shop = Shop(6)
    shop.change(shop.products[0], name="=1+1 Kettle")
    with serve(shop) as server:
        feeds = ("-O", "all.json", "-O", "all.csv")
        result = logicaldoc("crawl", server.url, *feeds, *fast_and_local(), cwd=tmp_path)
    assert result.status == 0
    assert found(json.loads((tmp_path / "all.json").read_text())) == expected(shop)
    with (tmp_path / "all.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert sorted(row["price"] for row in rows) == sorted(price for *_, price in expected(shop))
    assert "'=1+1 Kettle" in [row["name"] for row in rows]
    assert any(row["min_quantity"] for row in rows)
    assert found(logicaldoc("export", cwd=tmp_path).lines) == expected(shop)


def test_a_users_pipeline_gets_only_finished_records(tmp_path):
    shop = Shop(3, trade=False)
    pipelines = json.dumps({"tests.crawler.spiders.test_harvest.Shouting": 100})
    with serve(shop) as server:
        result = crawl(server.url, tmp_path, settings={"ITEM_PIPELINES": pipelines})
    names = sorted(record["name"] for record in result.records)
    assert names == sorted(product.name.upper() for product in shop.products)


def test_a_feed_that_fails_is_a_failure_but_the_records_are_stored(tmp_path):
    shop = Shop(12)
    with serve(shop) as server:
        result = crawl(server.url, tmp_path, feed="/dev/full:jsonl")
    assert result.status == 1
    assert "their feed is not" in result.stderr
    assert "Traceback" not in result.stderr
    assert found(logicaldoc("export", "--store", result.store).lines) == expected(shop)


def test_a_spent_budget_gives_what_was_read_and_status_3(tmp_path):
    with serve(Shop(30)) as server:
        result = crawl(server.url, tmp_path, max_pages=12)
    assert result.status == 3
    assert len(server.page_requests) == 12
    assert result.records
    assert "max_pages" in result.stderr


def test_a_budget_that_is_just_enough_is_not_spent(tmp_path):
    pages = {"/": '<h1>Notes</h1><a href="/a">On apples</a>', "/a": "<h1>On apples</h1>"}
    with serve(pages) as server:
        result = crawl(server.url, tmp_path, max_pages=2)
    assert (result.status, len(server.page_requests), result.records) == (0, 2, [])


def test_lost_pages_are_named_and_tolerated_unless_one_is_a_listing(tmp_path):
    shop = Shop(12, trade=False)
    settings = {"RETRY_TIMES": 0, "LOST_TOLERANCE": 0.2, "LIMIT_NESTING": 100}
    with serve(shop) as server:
        server.answer(shop.products[0].path, Reply(status=500))
        server.answer(shop.products[1].path, "<div>" * 200)
        server.answer(shop.products[2].path, Reply(status=404))
        tolerated = Place(tmp_path).crawl(server.url, settings=settings)
        server.answer(next(shop.targets(shop.products[3].categories[0])), Reply(hang_up=True))
        partial = Place(tmp_path).crawl(server.url, settings=settings)
    assert tolerated.status == 0
    assert len(tolerated.records) == len(shop.products)
    assert "Lost 2 pages" in tolerated.stderr
    assert f"{shop.products[0].path}: the server answered 500" in tolerated.stderr
    assert "LIMIT_NESTING" in tolerated.stderr
    assert partial.status == 3
    assert "1 listing was lost" in partial.stderr


def test_a_terminal_shows_live_progress_and_no_stats(tmp_path):
    ours, theirs = pty.openpty()
    with serve(Shop(3)) as server:
        command = [TOOLS / "logicaldoc", "crawl", server.url, *fast_and_local()]
        env = environment({"TERM": "xterm"})
        with subprocess.Popen(command, cwd=tmp_path, env=env, stderr=theirs) as process:
            os.close(theirs)
            shown = b"".join(iter(lambda: _read(ours), b"")).decode()
    os.close(ours)
    assert process.returncode == 0
    assert "pages read, 0 lost" in shown
    assert "\x1b[" in shown
    assert "is complete" in shown
    assert "downloader/" not in shown


def _read(terminal):
    try:
        return os.read(terminal, 4096)
    except OSError:
        return b""
