"""Stores as release 0.1.0 wrote them. The saved ones are never made again."""

import gzip
import sqlite3
from contextlib import closing

from bson import json_util
from pymongo import MongoClient

from crawler.store import is_mongo
from tests.support.commands import ROOT

SAVED = ROOT / "tests/crawler/store/format-1"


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
