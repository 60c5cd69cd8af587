"""A Scrapy extension that has its process killed at a chosen step.

crawl(url, folder, settings=dying_in("crawler.store.changes:Changes.append"))
"""

import json
import os
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path
from pkgutil import resolve_name


def dying_in(method, call=1, beside=(), token=""):
    """In that call of the method, counting from 1. `beside` names other extensions.

    Of the processes that are given one `token`, a file, only that which removes it dies.
    """
    extensions = dict.fromkeys(("tests.support.dying.Dying", *beside), 0)
    death = {"DYING_IN": method, "DYING_CALL": call, "DYING_TOKEN": token}
    return {"EXTENSIONS": json.dumps(extensions), **death}


class Dying:
    @classmethod
    def from_crawler(cls, crawler):
        path, _, name = crawler.settings["DYING_IN"].rpartition(".")
        owner, calls, last = resolve_name(path), count(1), crawler.settings.getint("DYING_CALL")
        method = getattr(owner, name)

        def mortal(*arguments, **keywords):
            if next(calls) == last:
                with suppress(FileNotFoundError):
                    if token := crawler.settings["DYING_TOKEN"]:
                        Path(token).unlink()
                    os.kill(os.getpid(), signal.SIGKILL)
            return method(*arguments, **keywords)

        setattr(owner, name, mortal)
        return cls()
