"""One harvest's process. Its options come through stdin, where `ps` cannot show their secrets."""

import json
import os
import sys

from scrapy.cmdline import execute

if __name__ == "__main__":
    os.environ["SCRAPY_SETTINGS_MODULE"] = "crawler.settings"
    execute(["scrapy", "crawl", "logicaldoc", *json.load(sys.stdin)])
