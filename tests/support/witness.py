"""A user's slow item pipeline, which notes in a file which process saw which record."""

import asyncio
import os
from pathlib import Path


def witnessed(path, seconds=0.0):
    """The settings for it."""
    pipelines = '{"tests.support.witness.Witness": 50}'
    return {"ITEM_PIPELINES": pipelines, "WITNESS_FILE": path, "WITNESS_SECONDS": seconds}


def sightings(path):
    """Pairs of a process's id and a record's name."""
    return [tuple(line.split(" ", 1)) for line in Path(path).read_text().splitlines()]


class Witness:
    @classmethod
    def from_crawler(cls, crawler):
        witness = cls()
        witness.settings = crawler.settings
        return witness

    async def process_item(self, item):
        await asyncio.sleep(self.settings.getfloat("WITNESS_SECONDS"))
        with Path(self.settings["WITNESS_FILE"]).open("a") as log:
            log.write(f"{os.getpid()} {item['fields']['name']}\n")
        return item
