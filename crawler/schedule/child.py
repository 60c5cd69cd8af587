"""One harvest's process. Its options come through stdin, where `ps` cannot show their secrets.

Given the name of a file, it writes there the id of each harvest that ends.
"""

import json
import os
import sys
from pathlib import Path

from pydispatch import dispatcher
from scrapy import Spider, signals
from scrapy.cmdline import execute


def note_harvest(spider: Spider) -> None:
    if context := getattr(spider, "context", None):
        with Path(sys.argv[1]).open("a") as file:
            print(context.writer.harvest.id, file=file)


if __name__ == "__main__":
    if sys.argv[1:]:
        # From whichever crawlers the command makes.
        dispatcher.connect(note_harvest, signals.spider_closed)
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    execute(["scrapy", "crawl", "logicaldoc", *json.load(sys.stdin)])
