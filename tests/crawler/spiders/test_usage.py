"""Bad input gives one sentence, the right status, no traceback, and loses nothing."""

import sqlite3

import pytest

from tests.support.commands import crawl, logicaldoc
from tests.support.server import Reply, serve
from tests.support.services import free_port
from tests.support.shop import Shop


def sentence(result):
    """The one line of a failure, after any log lines."""
    assert "Traceback" not in result.output
    (line,) = [line for line in result.stderr.splitlines() if not line[:4].isdigit()]
    return line


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"schema": "prodcut"}, "product"),
        ({"settings": {"CONCURRENT_REQUESTS": "many"}}, "CONCURRENT_REQUESTS"),
        ({"settings": {"REDIS_URL": "redis://127.0.0.1:1"}, "harvest": "n"}, "MONGO_URI"),
        ({"settings": {"LOG_FILE": "/dev/null/log"}}, "log file"),
        ({"feed": "records.unknown"}, "unknown"),
    ],
)
def test_wrong_usage_is_refused_before_any_request(tmp_path, options, named):
    with serve(Shop(2)) as server:
        result = crawl(server.url, tmp_path, **options)
    assert result.status == 2
    assert named in sentence(result)
    assert server.requests == []
    assert list(tmp_path.iterdir()) == []


def test_a_missing_start_says_how_to_give_one(tmp_path):
    result = crawl(None, tmp_path)
    assert result.status == 2
    assert "-a start=URL" in sentence(result)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Reply(status=404), "404"),
        (Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}), "not HTML"),
        (Reply(b"\x89PNG\r\n\x1a\n\0\0"), "not HTML"),
        (Reply("\n"), "it is empty"),
        (Reply("<title>Maintenance</title><h1>Down for maintenance</h1>"), "maintenance"),
    ],
)
def test_a_start_page_that_cannot_be_read_leaves_the_last_feed(tmp_path, answer, cause):
    (tmp_path / "records.jsonl").write_text('{"kept": true}\n')
    with serve({"/": answer}) as server:
        result = crawl(server.url, tmp_path)
    assert result.status == 1
    assert cause in sentence(result)
    assert result.records == [{"kept": True}]
    (harvest,) = logicaldoc("harvests", "--store", result.store).lines
    assert harvest["outcome"] == "failed"


def test_a_file_that_is_not_our_store_is_left_untouched(tmp_path):
    with sqlite3.connect(tmp_path / "store.db") as other:
        other.execute("CREATE TABLE recipes (name)")
    before = (tmp_path / "store.db").read_bytes()
    with serve(Shop(2)) as server:
        result = crawl(server.url, tmp_path)
    assert (result.status, server.requests) == (1, [])
    assert "store.db" in sentence(result)
    assert (tmp_path / "store.db").read_bytes() == before


def test_an_unreachable_mongodb_from_the_environment_is_named_without_its_password(tmp_path):
    uri = f"mongodb://jo:hunter2@127.0.0.1:{free_port()}/?serverSelectionTimeoutMS=100"
    with serve(Shop(2)) as server:
        result = crawl(server.url, tmp_path, env={"MONGO_URI": uri})
    assert result.status == 1
    assert "127.0.0.1" in sentence(result)
    assert "hunter2" not in result.output


def test_a_password_is_sent_but_reaches_neither_the_log_nor_the_store(tmp_path):
    settings = {"LOG_LEVEL": "DEBUG", "HTTPAUTH_PASS": "hunter2", "HTTPAUTH_DOMAIN": "127.0.0.1"}
    with serve(Shop(2)) as server:
        result = crawl(server.url.replace("//", "//jo:hunter2@"), tmp_path, settings=settings)
    assert result.status == 0
    assert all("Authorization" in request.headers for request in server.page_requests)
    assert "Crawled (200)" in result.stderr
    assert "hunter2" not in result.output
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.iterdir())
