"""A Scrapy extension that has its process killed at a chosen step.

crawl(url, folder, settings=dying_in("crawler.store.changes:Changes.append"))
"""

import os
import signal
from pkgutil import resolve_name


def dying_in(method):
    return {"EXTENSIONS": '{"tests.support.dying.Dying": 0}', "DYING_IN": method}


class Dying:
    @classmethod
    def from_crawler(cls, crawler):
        owner, _, name = crawler.settings["DYING_IN"].rpartition(".")
        setattr(resolve_name(owner), name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
        return cls()
