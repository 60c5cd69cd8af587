"""Real servers and a real browser, each started once and only if a test asks for it."""

from contextlib import closing

import pytest

from tests.support.services import Mongo, Postgres, Valkey, find_chromium


@pytest.fixture(scope="session")
def mongo():
    """A shared server. A test that stops one starts its own."""
    with Mongo() as server:
        yield server


@pytest.fixture(scope="session")
def valkey():
    with Valkey() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_uri(postgres):
    """The shared server's URI. Its tables are dropped after the test."""
    psycopg = pytest.importorskip("psycopg")
    yield postgres.url
    with psycopg.connect(postgres.url) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


@pytest.fixture
def mongo_uri(mongo):
    """The shared server's URI. The test's databases are dropped after it."""
    from pymongo import MongoClient

    yield mongo.url
    with MongoClient(mongo.url) as client:
        for name in set(client.list_database_names()) - {"admin", "config", "local"}:
            client.drop_database(name)


@pytest.fixture
def redis_url(valkey):
    """The shared server's URL. It is emptied after the test."""
    from redis import Redis

    yield valkey.url
    with closing(Redis.from_url(valkey.url)) as client:
        client.flushall()


@pytest.fixture(params=["sqlite", "mongo"])
def location(request, tmp_path):
    """Where to make a store, as `--store` takes it. The test runs once on each kind."""
    if request.param == "mongo":
        return request.getfixturevalue("mongo_uri")
    return str(tmp_path / "store.db")


@pytest.fixture(scope="session")
def chromium():
    """The browser's path."""
    return find_chromium() or pytest.skip("no Chromium on the PATH")


@pytest.fixture
def store(location):
    """An open, empty store of each kind."""
    from crawler.store import open_store

    with open_store(location) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser(chromium):
    """Chromium, to open the pages that we write. While it lives, its thread runs no other loop."""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)
