"""Stores as release 0.1.0 wrote them. The saved ones are never made again."""

import gzip
import sqlite3
import time
from contextlib import closing

from bson import json_util
from pymongo import MongoClient

from crawler.store import is_mongo
from tests.support.commands import ROOT
from tests.support.server import serve

SAVED = ROOT / "tests/crawler/store/format-1"
# The stored addresses have it.
PORT = 20741


def restore(location, sqlite_dump, mongo_dump):
    path = SAVED / (mongo_dump if is_mongo(location) else sqlite_dump)
    text = (
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    ).decode()
    if is_mongo(location):
        with MongoClient(location) as client:
            for line in text.splitlines():
                collection, document = json_util.loads(line)
                client.logicaldoc[collection].insert_one(document)
    else:
        with closing(sqlite3.connect(location)) as database:
            database.executescript(text)


def on_the_port():
    """A test in another process may have it just now."""
    for _ in range(600):
        try:
            return serve({}, port=PORT)
        except OSError:
            time.sleep(0.2)
    return serve({}, port=PORT)
