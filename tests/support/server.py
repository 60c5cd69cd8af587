"""A loopback server that serves what a test gives it, and misbehaves on demand.

with serve({"/": "<a href=/a>A</a>", "/a": Reply(status=500)}) as server:
    server.answer("/", Reply(status=503, headers={"Retry-After": "1"}), times=2)
    ...
    assert server.targets.count("/a") == 1

A page is text, bytes, a `Reply`, or a function from the `Request` to one of those (None: 404).
`Reply(delay=5)` is slow, `Reply(hang_up=True)` drops the connection, and a Content-Length header
above the body's size cuts the answer short. A Last-Modified or ETag header is honoured with 304;
`etags=True` gives every page one.
"""

import threading
from collections.abc import Mapping
from math import inf

from demo.server import NOT_FOUND, Reply, Request, Server, redirect

__all__ = ["Reply", "Request", "redirect", "serve"]

NOT_PAGES = (".css", "/robots.txt", "/sitemap.xml")


class ScriptedServer(Server):
    def __init__(self, pages, **options):
        super().__init__(self._reply, **options)
        self.pages = pages
        self._scripted = {}
        self._logged = threading.Condition()

    def answer(self, target, page, times=inf):
        """Give `page` instead of the usual at this target (path and query), so many times."""
        self._scripted[target] = (page, times)

    def recover(self):
        """Give the usual pages again."""
        self._scripted.clear()

    @property
    def targets(self):
        """The path and query of each request, in order."""
        return [request.target for request in self.requests]

    @property
    def page_requests(self):
        """The requests, less those for stylesheets, robots.txt and the sitemap."""
        return [request for request in self.requests if not request.path.endswith(NOT_PAGES)]

    def wait_for(self, condition, timeout=120):
        """Block until `condition(requests)` holds."""
        with self._logged:
            assert self._logged.wait_for(lambda: condition(self.requests), timeout), self.targets

    def _reply(self, request):
        with self._logged:
            self._logged.notify_all()
            page, times = self._scripted.get(request.target, (None, 0))
            if times:
                self._scripted[request.target] = (page, times - 1)
        if not times:
            page = self.pages
        if isinstance(page, Mapping):
            page = page.get(request.target, page.get(request.path))
        if callable(page):
            page = page(request)
        if page is None:
            return NOT_FOUND
        return page if isinstance(page, Reply) else Reply(page)


def serve(pages, *, port=0, etags=False, delay=0.0):
    """A server to open with `with`. `pages` is a dict by target or path, a function, or a Shop."""
    return ScriptedServer(pages, port=port, etags=etags, delay=delay)
